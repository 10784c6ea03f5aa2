//! Reading, writing and naming files.

use super::problem::Problem;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

pub(crate) const BAD_TEXT: &str = "this line has bytes that are not text in the file's encoding";
pub(crate) const BAD_TEXT_HELP: &str = "save the file as UTF-8";

/// The file as UTF-8. Bad bytes get through or become U+FFFD, so callers use `find_bad_text`.
pub(crate) fn open_text(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl Read + Send + use<>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(encoding.is_none()).strip_bom(true);
    Ok(decoder.build(File::open(path)?))
}

/// Where lossily decoded text first shows damage. NUL is what UTF-16 without its mark looks like.
pub(crate) fn find_bad_text(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(0, 0xef, bytes).find(|&at| bytes[at] == 0 || text[at..].starts_with('\u{fffd}'))
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| format!("`{label}` is not an encoding; try windows-1252, shift_jis, gbk or utf-16le"))
}

pub(crate) fn cannot(verb: &str, name: &str, error: &io::Error) -> Problem {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Problem::new(format!("cannot {verb} `{name}`: {cause}")).in_file(name)
}

/// A path as reports show it: the same on every system.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The path with links followed as far as it exists, so that paths to one file compare equal.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let mut real = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// The folders that a config or a formula may name files in. The first is where names start from.
#[derive(Clone, Debug)]
pub(crate) struct Fence(Vec<PathBuf>);

impl Fence {
    pub fn around(folder: &Path) -> Self {
        Self(vec![real_path(folder)])
    }

    pub fn and(mut self, folder: &Path) -> Self {
        self.0.push(real_path(folder));
        self
    }

    pub fn root(&self) -> &Path {
        &self.0[0]
    }

    pub fn admit(&self, path: &Path) -> Result<PathBuf, Problem> {
        let real = real_path(path);
        if self.0.iter().any(|folder| real.starts_with(folder)) {
            return Ok(real);
        }
        Err(Problem::new(format!("`{}` leads outside the project", self.name(path)))
            .help("copy the file into the project; links are followed"))
    }

    pub fn name(&self, path: &Path) -> String {
        slashed(path.strip_prefix(self.root()).unwrap_or(path))
    }
}

/// Writes through a hidden file beside the target, so that a reader sees all of it or none.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    staged(path, contents)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Like `write_atomically`, and safe from a power cut too: for readings, which cannot be made again.
pub(crate) fn write_durably(path: &Path, contents: &[u8]) -> io::Result<()> {
    let file = staged(path, contents)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Waits until no other theorycheck is changing files in the folder, and keeps them out until dropped.
pub(crate) fn lock_folder(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // Not the file itself, which is replaced. Windows cannot lock a folder, so there a hidden file stands for it.
    let lock = if cfg!(unix) { File::open(folder) } else { File::create(folder.join(".theorycheck-lock")) }?;
    lock.lock().map(|()| lock)
}

/// Like `write_atomically`, but fails where the file exists.
pub(crate) fn create_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    staged(path, contents)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

fn staged(path: &Path, contents: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made by hand, since tempfile's own files are private to their owner.
    let mut file =
        tempfile::Builder::new().prefix(".theorycheck-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(contents)?;
    Ok(file)
}
