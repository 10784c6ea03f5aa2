//! Files that exist only in memory.

use super::system::{Entry, FileKind, FileSystem, Metadata, OpenFile, ScratchFile};
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// The contents of some files, by absolute path. The working folder is `/`, and there are no links. A folder exists
/// when some file is in it.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl<P: AsRef<Path>, C: AsRef<[u8]>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let stored = |(path, contents): (P, C)| (absolute_path(path.as_ref()), contents.as_ref().into());
        Self(files.into_iter().map(stored).collect())
    }
}

impl MemoryFiles {
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: Arc<[u8]>) {
        self.0.insert(absolute_path(path.as_ref()), contents);
    }
}

/// The path starting from `/`, with `.` and `..` resolved.
fn absolute_path(path: &Path) -> PathBuf {
    let mut absolute = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = absolute.pop(),
            _ => absolute.push(component),
        }
    }
    absolute
}

impl FileSystem for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        match self.0.get(&absolute_path(path)) {
            Some(contents) => Ok(Box::new(Cursor::new(contents.clone()))),
            None if self.is_folder(path) => Err(io::ErrorKind::IsADirectory.into()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let path = absolute_path(path);
        if let Some(contents) = self.0.get(&path) {
            return Ok(Metadata { kind: FileKind::File, bytes: contents.len() as u64 });
        }
        let is_root = path.parent().is_none();
        if is_root || self.0.keys().any(|file| file.starts_with(&path)) {
            return Ok(Metadata { kind: FileKind::Folder, bytes: 0 });
        }
        Err(io::ErrorKind::NotFound.into())
    }

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if self.metadata(folder)?.kind != FileKind::Folder {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let absolute = absolute_path(folder);
        let mut entries = Vec::new();
        for relative in self.0.keys().filter_map(|file| file.strip_prefix(&absolute).ok()) {
            let mut names = relative.iter();
            let path = folder.join(names.next().unwrap_or_default());
            let kind = if names.next().is_some() { FileKind::Folder } else { FileKind::File };
            entries.push(Entry { path, kind });
        }
        entries.dedup();
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        absolute_path(path)
    }

    fn rereadable(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| path.to_owned())
    }

    fn scratch_file(&self) -> Box<dyn ScratchFile> {
        Box::new(Cursor::new(Vec::new()))
    }
}
