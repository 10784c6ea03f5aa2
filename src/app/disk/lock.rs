//! Making runs that change the same folder take turns.

use super::staging::remove_leftover_files;
use project::config::Project;
use std::fs::File;
use std::io;
use std::path::Path;

/// Keeps other runs waiting until it is dropped, or the process ends in any way.
pub(crate) struct FolderLock {
    _handle: File,
}

impl FolderLock {
    /// Waits until no other run holds the folder's lock.
    #[cfg(not(windows))]
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let handle = File::open(folder)?;
        handle.lock()?;
        Ok(Self { _handle: handle })
    }

    /// Waits until no other run holds the folder's lock.
    ///
    /// Windows cannot lock a folder. So this opens a file in it that nobody else may open, and that Windows
    /// deletes when it is closed.
    #[cfg(windows)]
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        use super::busy::retry_while_busy;
        use engine::files::ERROR_SHARING_VIOLATION;
        use std::os::windows::fs::OpenOptionsExt;

        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        loop {
            match retry_while_busy(|| options.open(folder.join(".theorycheck-lock"))) {
                // Another run still holds the lock.
                Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {}
                opened => return opened.map(|handle| Self { _handle: handle }),
            }
        }
    }
}

/// Waits until no other run is changing the project, and then removes the temporary files that a killed
/// run left among the sets and snapshots.
pub(crate) fn lock_project(project: &Project) -> io::Result<FolderLock> {
    let lock = FolderLock::acquire(project.root())?;
    for folder in ["fixtures", "snapshots"] {
        if let Ok(folder) = project.fence.real_path_inside(&project.root().join(folder)) {
            remove_leftover_files(&folder);
        }
    }
    Ok(lock)
}
