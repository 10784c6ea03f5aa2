//! What a path given for output leads to.

use super::files::real_path;
use std::path::{Component, Path, PathBuf, Prefix};

/// Linux follows a chain of this many links at most.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
pub(crate) enum OutputTarget {
    StandardOutput,
    /// A device or a pipe, such as `/dev/null`, which holds nothing to lose.
    Device,
    /// A file that others write to as well, and that is only added to: one that the shell opened, such as
    /// `/dev/fd/3`, or the summary of a GitHub Actions step.
    SharedFile,
    /// An ordinary file, which may not exist yet.
    File,
}

impl OutputTarget {
    pub fn of(path: &Path) -> Self {
        if path == Path::new("-") || (cfg!(unix) && path == Path::new("/dev/stdout")) {
            Self::StandardOutput
        } else if is_device(path) {
            Self::Device
        } else if is_open_descriptor(path) || is_step_summary(path) {
            Self::SharedFile
        } else {
            Self::File
        }
    }
}

fn is_device(path: &Path) -> bool {
    is_windows_device(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Windows turns a name such as `NUL` into `\\.\NUL` when it makes the path absolute.
fn is_windows_device(path: &Path) -> bool {
    let Ok(absolute) = std::path::absolute(path) else { return false };
    match absolute.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    }
}

fn is_open_descriptor(path: &Path) -> bool {
    cfg!(unix) && ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

fn is_step_summary(path: &Path) -> bool {
    std::env::var_os("GITHUB_STEP_SUMMARY").is_some_and(|summary| path == Path::new(&summary))
}

/// The file that a write to this path would reach. Unlike `real_path`, this also follows a link to a file that does not exist yet.
pub(crate) fn link_target(path: &Path) -> PathBuf {
    let mut target = real_path(path);
    for _ in 0..MOST_LINKS {
        let Ok(next) = target.read_link() else { break };
        target.pop();
        target = real_path(&target.join(next));
    }
    target
}
