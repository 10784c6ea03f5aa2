//! Writing files so that a failure keeps the old state. Each is written whole under a hidden name, and
//! then renamed. A command with several files stages them all before it renames the first.

use super::busy::retry_while_busy;
use super::files::Disk;
use engine::files::{FileKind, descendants};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

const HIDDEN_PREFIX: &str = ".theorycheck-";
const HIDDEN_SUFFIX_LENGTH: usize = 6;

/// The hidden files of this run, for an interrupt to remove.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn locked(paths: &Mutex<BTreeSet<PathBuf>>) -> MutexGuard<'_, BTreeSet<PathBuf>> {
    paths.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stages files. When dropped, it removes the folders that it made and that stayed empty.
#[derive(Default)]
pub(crate) struct Staging {
    new_folders: Mutex<BTreeSet<PathBuf>>,
}

/// A complete file under its hidden name. It is removed if it is dropped before being put in place.
///
/// It is closed and holds no lock: Windows forbids writing under a shared lock and reading under an
/// exclusive one, and `accept` may stage more files than a process can keep open.
pub(crate) struct Staged<'a> {
    hidden: TempPath,
    target: PathBuf,
    /// This makes the file go before the `Staging` does, which could not otherwise remove its folder.
    staging: PhantomData<&'a Staging>,
}

impl Staging {
    /// Stages whatever `fill` writes beside `target`, and waits until it is on the disk.
    pub fn stage(
        &self,
        target: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<Staged<'_>> {
        // Some disks report that they are full only when the file is synced.
        self.stage_unsynced_in(folder_of(target), target, |file| fill(file).and_then(|()| sync(file)))
    }

    /// Stages a file that can be made again if it is lost, and so does not wait until it is on the disk. `folder` must be
    /// on the same disk as `target`.
    pub fn stage_unsynced_in(
        &self,
        folder: &Path,
        target: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<Staged<'_>> {
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        locked(&self.new_folders).extend(missing.map(Path::to_owned));
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(HIDDEN_PREFIX).rand_bytes(HIDDEN_SUFFIX_LENGTH);
        let mut unfinished = locked(&UNFINISHED);
        // The file is opened here, since tempfile's own files are private to their owner.
        let (opened, hidden) = builder.make_in(folder, |path| File::create_new(path))?.into_parts();
        unfinished.insert(hidden.to_path_buf());
        drop(unfinished);
        let staged = Staged { hidden, target: target.to_owned(), staging: PhantomData };
        // This is declared after `staged`, so that a failure closes the file before removing it.
        let mut file = opened;
        if cfg!(unix)
            && let Ok(existing) = target.metadata()
        {
            file.set_permissions(existing.permissions())?;
        }
        fill(&mut file)?;
        Ok(staged)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Inner folders go first. Removing one that holds a file fails, as it should.
        for folder in locked(&self.new_folders).iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Staged<'_> {
    /// Where the contents can be read until they are put in place.
    pub fn path(&self) -> &Path {
        &self.hidden
    }

    /// Puts the file in place, over any that is there.
    pub fn replace(mut self) -> io::Result<()> {
        fs::create_dir_all(folder_of(&self.target))?;
        retry_while_busy(|| fs::rename(&self.hidden, &self.target))?;
        self.hidden.disable_cleanup(true);
        Ok(())
    }

    /// Puts the file in place, and fails if one is there.
    pub fn create(self) -> io::Result<()> {
        // Not every disk can check and rename in one step. Two steps are safe, since callers hold the project's lock.
        if self.target.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.replace()
    }
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS `sync_all` asks for a kind of sync that network drives refuse.
        #[cfg(unix)]
        Err(_) if cfg!(target_os = "macos") => Ok(rustix::fs::fsync(file)?),
        outcome => outcome,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Ends the process, leaving no hidden file behind.
pub(crate) fn discard_all_and_exit(code: i32) -> ! {
    // The lock is held to the end, so that no other thread stages another file.
    let unfinished = locked(&UNFINISHED);
    for path in unfinished.iter() {
        // This fails for a file that has already been put in place.
        let _ = fs::remove_file(path);
    }
    std::process::exit(code)
}

/// Removes what a killed run had staged in this folder or below. The caller holds the project's lock, so
/// no living run is using these files. One that cannot be removed is harmless, and is left.
pub(crate) fn remove_leftover_files(folder: &Path) {
    for entry in descendants(&Disk::default(), folder, &|_| false).into_iter().flatten() {
        let is_staged = is_hidden_name(&entry.name());
        if entry.kind == FileKind::File && is_staged {
            let _ = fs::remove_file(entry.path);
        }
    }
}

fn is_hidden_name(name: &str) -> bool {
    name.strip_prefix(HIDDEN_PREFIX).is_some_and(|suffix| suffix.len() == HIDDEN_SUFFIX_LENGTH)
}
