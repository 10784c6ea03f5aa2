//! Lists the files below a folder, following links.

use engine::base::problem::Problems;
use engine::files::{Entry, Fence, FileKind, Files, cannot, with_slashes};
use std::io;
use std::path::{Path, PathBuf};

/// Whether this is a hidden file, a lock file, a backup, or something that an archiver left behind.
pub(super) fn is_clutter(entry: &Entry) -> bool {
    let name = entry.name();
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || name == "__MACOSX"
}

/// Every file below the folder that is not clutter. With a fence, a link that leads outside it is a problem.
pub(super) fn files_under(
    files: &Files,
    folder: &Path,
    fence: Option<&Fence>,
    problems: &mut Problems,
) -> Vec<PathBuf> {
    let mut search = FileSearch { files, fence, problems, open_folders: Vec::new(), found: Vec::new() };
    if files.exists(folder) {
        // The folder itself, or a folder above it, may be a link.
        search.visit(folder, FileKind::Link);
    }
    search.found
}

struct FileSearch<'a> {
    files: &'a Files,
    /// Where links may lead. There is no fence for a folder that the command line names.
    fence: Option<&'a Fence>,
    problems: &'a mut Problems,
    /// The real paths of the folders that the search is now inside.
    open_folders: Vec<PathBuf>,
    found: Vec<PathBuf>,
}

impl FileSearch<'_> {
    /// The path as messages show it.
    fn name(&self, path: &Path) -> String {
        self.fence.map_or_else(|| with_slashes(path), |fence| fence.shown_path(path))
    }

    fn visit(&mut self, path: &Path, kind: FileKind) {
        if let Err(error) = self.try_visit(path, kind) {
            self.problems.push(cannot("read", &self.name(path), &error));
        }
    }

    fn try_visit(&mut self, path: &Path, kind: FileKind) -> io::Result<()> {
        match kind {
            FileKind::File => self.found.push(path.to_owned()),
            FileKind::Folder => self.enter(path)?,
            FileKind::Link => self.follow(path)?,
            FileKind::Other => {}
        }
        Ok(())
    }

    fn follow(&mut self, link: &Path) -> io::Result<()> {
        let target = self.files.metadata(link)?;
        match self.fence.map(|fence| fence.real_path_inside(link)) {
            Some(Err(problem)) => self.problems.push(problem.in_file(self.name(link))),
            _ => self.visit(link, target.kind),
        }
        Ok(())
    }

    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        let real_path = self.files.real_path(folder);
        if self.open_folders.contains(&real_path) {
            return Err(io::Error::other("it is a link back to a folder that contains it"));
        }
        let entries = self.files.list(folder)?;
        self.open_folders.push(real_path);
        for entry in entries.iter().filter(|entry| !is_clutter(entry)) {
            self.visit(&entry.path, entry.kind);
        }
        self.open_folders.pop();
        Ok(())
    }
}
