//! Small projects, and ways to look at results.

pub use crate::support::{Folder, Run, run_in};
use serde_json::Value;
use std::path::Path;

pub const CONFIG: &str = r#"format = 1
[suites.hits]
current = "v1"
id = "name"
[suites.hits.inputs]
skill = { type = "choice", values = ["Scratch", "Éclair"], default = "Scratch" }
STR = { type = "int", min = 1, max = 9999, aliases = ["strength"] }
crit = { type = "bool", default = false }
bonus = { type = "number", unit = "%", default = 0 }
[suites.hits.outputs]
damage = {}
"#;
pub const FORMULA: &str = "damage = (4 * STR + 12) * (if crit then 2 else 1) * (1 + bonus / 100)\n";
pub const SET: &str = "fixtures/hits/a.csv";
pub const V1: &str = "formulas/hits/v1.formula";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn hits(set: &str) -> Folder {
    Folder::with(&[("validate.toml", CONFIG), (V1, FORMULA), (SET, set)])
}

impl Folder {
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path(name)).unwrap();
    }

    /// The project's own files of `source`, in a new folder.
    pub fn copy_of(source: &Path) -> Self {
        let copy = Self::with(&[]);
        let entries = ["validate.toml", "formulas", "fixtures", "snapshots", "docs", "examples"]
            .into_iter()
            .flat_map(|part| walkdir::WalkDir::new(source.join(part)));
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            copy.write(
                entry.path().strip_prefix(source).unwrap().to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
        copy
    }
}

impl Run {
    /// On either stream, whatever the wrapping.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            flat(&format!("{} {}", self.out, self.err)).contains(&flat(text)),
            "expected `{text}` in\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).says(text)
    }

    /// Exact, lenient and failed, for each version.
    pub fn scores(&self) -> Vec<[u64; 3]> {
        self.results()
            .iter()
            .map(|result| {
                ["exact", "lenient", "failed"].map(|grade| result["counts"][grade].as_u64().unwrap())
            })
            .collect()
    }

    pub fn results(&self) -> Vec<Value> {
        self.json()["results"].as_array().unwrap().clone()
    }

    pub fn readings(&self) -> Vec<Value> {
        self.results()[0]["readings"].as_array().unwrap().clone()
    }
}

/// What `calc` prints for `y`, on its first line.
#[track_caller]
pub fn value(formula: &str, inputs: &str) -> String {
    let run = Folder::with(&[("f.formula", formula)]).run(&format!("calc -f f.formula {inputs}")).exits(0);
    run.out.lines().find_map(|line| line.strip_prefix("y = ")).unwrap_or_else(|| panic!("{run:?}")).to_owned()
}
