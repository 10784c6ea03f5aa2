//! A temporary folder in which to run the real binary.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_theorycheck");

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Splits at spaces, except inside single quotes.
pub fn words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '\'';
        c == ' ' && !is_quoted
    };
    line.split(ends_word).filter(|word| !word.is_empty()).map(|word| word.replace('\'', "")).collect()
}

/// Any program, set up so that theorycheck keeps its receipts out of the developer's own cache.
pub fn program(name: &str, folder: &Path) -> Command {
    let cache = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("cache");
    let mut command = Command::new(name);
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    command.env("XDG_CACHE_HOME", &cache).env("LOCALAPPDATA", &cache);
    command
}

pub fn command(folder: &Path, line: &str) -> Command {
    // `THEORYCHECK` names another build to run, so that a benchmark need not build its own.
    let binary = std::env::var("THEORYCHECK").unwrap_or(BINARY.to_owned());
    let mut command = program(&binary, folder);
    command.args(words(line));
    command
}

pub fn run_in(folder: &Path, line: &str) -> Run {
    Run::of(&mut command(folder, line))
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn run(&self, line: &str) -> Run {
        run_in(self.0.path(), line)
    }
}
