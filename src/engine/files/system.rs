//! The interface to files. It writes only temporary ones. A command that changes a file gets the contents back, and
//! stores them itself.

use std::fmt::Debug;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type Files = Arc<dyn FileSystem>;

pub trait FileSystem: Debug + Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    /// Follows links, so the kind is never [`FileKind::Link`].
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Whether the path itself is a link, even one that leads nowhere.
    fn is_link(&self, path: &Path) -> bool;

    /// What the folder holds, sorted by name. Links are not followed.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// The absolute path, with links followed as far as it exists, so that two paths to one file compare equal.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// A path at which the file can be read more than once. For a pipe, that is a temporary copy.
    fn rereadable(&self, path: &Path) -> io::Result<PathBuf>;

    /// An empty, nameless file for results that may be too long to hold in memory.
    fn scratch_file(&self) -> Box<dyn ScratchFile>;

    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == FileKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == FileKind::Folder)
    }

    /// The file's size in bytes, or 0 if it is not there.
    fn size(&self, path: &Path) -> u64 {
        self.metadata(path).map_or(0, |metadata| metadata.bytes)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub trait OpenFile: Read + Seek + Send {}

impl<T: Read + Seek + Send> OpenFile for T {}

pub trait ScratchFile: OpenFile + Write + Debug {}

impl<T: OpenFile + Write + Debug> ScratchFile for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: FileKind,
    pub bytes: u64,
}

/// One item in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub path: PathBuf,
    pub kind: FileKind,
}

impl Entry {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Everything below the folder, in order. An entry that `is_skipped` picks is left out, with whatever it holds.
///
/// Links are listed and not followed. A folder that cannot be listed gives an error in place of its contents.
pub fn descendants(
    files: &dyn FileSystem,
    folder: &Path,
    is_skipped: &dyn Fn(&Entry) -> bool,
) -> Vec<io::Result<Entry>> {
    let entries = match files.list(folder) {
        Ok(entries) => entries,
        Err(error) => return vec![Err(error)],
    };
    let mut found = Vec::new();
    for entry in entries.into_iter().filter(|entry| !is_skipped(entry)) {
        found.push(Ok(entry.clone()));
        if entry.kind == FileKind::Folder {
            found.extend(descendants(files, &entry.path, is_skipped));
        }
    }
    found
}
