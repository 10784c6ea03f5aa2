//! Reading, editing and copying the files of a test's folder.

use super::Folder;
use std::path::Path;

/// The top of the repository, which is also the bundled project.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Folder {
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first `from` in the file, which must have one.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path(name)).unwrap();
    }

    /// The project in this folder, in a new one.
    pub fn copy(&self) -> Self {
        Self::copy_of(&self.path(""))
    }

    /// The project in `source`, in a new folder. Its docs and examples come too, but no code.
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
