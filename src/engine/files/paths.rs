//! Paths as text.

use std::path::Path;

/// A path as reports show it, with `/` between its parts on every system.
pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows puts `\\?\` in front of a real path, which nobody would type.
    match text.strip_prefix("//?/") {
        Some(rest) if cfg!(windows) => {
            rest.strip_prefix("UNC/").map_or(rest.to_owned(), |share| format!("//{share}"))
        }
        _ => text,
    }
}

/// The file's extension in lower case, or an empty text if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
