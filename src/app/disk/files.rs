//! The disk, as the other crates see it.

use engine::base::limits::MIB;
use engine::files::{Entry, FileKind, FileSystem, Files, Metadata, OpenFile, ScratchFile};
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use tempfile::{NamedTempFile, SpooledTempFile, TempPath};

#[derive(Debug, Default)]
pub(crate) struct Disk {
    /// Copies of what came through pipes, which can be read only once. They are deleted when this is dropped.
    pipe_copies: Mutex<Vec<TempPath>>,
}

impl Disk {
    pub fn shared() -> Files {
        Arc::new(Self::default())
    }
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Other
    }
}

impl FileSystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(File::open(path)?))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = path.metadata()?;
        Ok(Metadata { kind: kind_of(metadata.file_type()), bytes: metadata.len() })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            entries.push(Entry { path: entry.path(), kind: kind_of(entry.file_type()?) });
        }
        entries.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        real_path(path)
    }

    fn rereadable(&self, path: &Path) -> io::Result<PathBuf> {
        if path.metadata()?.is_file() {
            return Ok(path.to_owned());
        }
        let mut copy = NamedTempFile::new()?;
        io::copy(&mut File::open(path)?, &mut copy)?;
        let copy_path = copy.path().to_owned();
        self.pipe_copies.lock().unwrap_or_else(PoisonError::into_inner).push(copy.into_temp_path());
        Ok(copy_path)
    }

    /// The file stays in memory until it grows past 1 MiB.
    fn scratch_file(&self) -> Box<dyn ScratchFile> {
        Box::new(SpooledTempFile::new(MIB))
    }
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

/// Replacing a file needs only its folder to be writable, so the file's read-only mark is checked here.
pub(crate) fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}
