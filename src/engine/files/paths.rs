//! Paths as text.

use std::path::Path;

/// A path as reports show it: the same on every system.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts this in front of a real path, and nobody types it.
    match text.strip_prefix("//?/") {
        Some(rest) if cfg!(windows) => {
            rest.strip_prefix("UNC/").map_or(rest.to_owned(), |share| format!("//{share}"))
        }
        _ => text,
    }
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
