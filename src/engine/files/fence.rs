//! Keeping a stranger's config or formula from reading files outside its project.

use super::memory::MemoryFiles;
use super::paths::with_slashes;
use super::system::Files;
use super::text::read_source;
use crate::base::problem::Problem;
use crate::base::source::Source;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folders whose files a config or a formula is allowed to read.
#[derive(Clone, Debug)]
pub struct Fence {
    pub files: Files,
    /// Real paths. The first is the root.
    folders: Vec<PathBuf>,
}

impl Fence {
    /// Allows one folder, which becomes the root.
    pub fn around(files: &Files, folder: &Path) -> Self {
        Self { files: files.clone(), folders: vec![files.real_path(folder)] }
    }

    /// Allows only these files, which are held in memory. Each is given as a name and its contents.
    pub fn around_texts(texts: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        let files: Files = Arc::new(MemoryFiles::from_iter(texts));
        Self::around(&files, Path::new("."))
    }

    /// Allows one more folder.
    pub fn with_folder(mut self, folder: &Path) -> Self {
        self.folders.push(self.files.real_path(folder));
        self
    }

    /// The folder that the paths in messages start from.
    pub fn root(&self) -> &Path {
        &self.folders[0]
    }

    /// The file's real path, with links followed. It is a problem if that lies outside the allowed folders.
    pub fn real_path_inside(&self, path: &Path) -> Result<PathBuf, Problem> {
        let real = self.files.real_path(path);
        if self.folders.iter().any(|folder| real.starts_with(folder)) {
            return Ok(real);
        }
        Err(Problem::new(format!("`{}` leads outside the project", self.shown_path(path)))
            .help("copy the file into the project's folder; a link to a file outside it is not enough"))
    }

    /// The path as messages show it.
    pub fn shown_path(&self, path: &Path) -> String {
        with_slashes(path.strip_prefix(self.root()).unwrap_or(path))
    }

    /// Reads a file of at most `limit` bytes whose path is `written` in a formula. The path starts from the formula's
    /// folder, or from the working folder if the formula is in no file.
    pub fn read_beside(&self, formula: &Source, written: &str, limit: usize) -> Result<Source, Problem> {
        let folder = formula.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
        let path = self.real_path_inside(&folder.join(written))?;
        if !self.files.is_file(&path) {
            let problem = Problem::new(format!("there is no file `{written}`"));
            return Err(problem.help("write the path starting from the folder that this formula is in"));
        }
        read_source(&*self.files, &path, &self.shown_path(&path), limit)
    }
}
