//! `--save`, which writes a formula and, beside it, its tables.

use super::console::Console;
use super::overwriting::OutputKind;
use crate::disk::output_target::OutputTarget;
use crate::disk::staging::Staging;
use engine::base::problem::{Problem, Problems};
use engine::files::with_slashes;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Refuses, before the search starts, to save over a file that must be kept.
pub(crate) fn reserve_saved_formula(console: &Console, path: Option<&Path>) -> Result<(), Problem> {
    path.map_or(Ok(()), |path| console.guard.reserve(OutputKind::Formula, path))
}

/// Writes all the files or none, and returns the names of those written. `files` has each path with its text. A failure
/// only goes to `problems`, so that the search's result is still shown.
pub(crate) fn save_files(
    console: &Console,
    files: &[(PathBuf, String)],
    problems: &mut Problems,
) -> Vec<String> {
    if let Err(problem) = write_all(console, files) {
        problems.push(problem);
        return Vec::new();
    }
    files.iter().map(|(path, _)| with_slashes(path)).collect()
}

fn write_all(console: &Console, files: &[(PathBuf, String)]) -> Result<(), Problem> {
    let kind = OutputKind::Formula;
    let staging = Staging::default();
    let mut approved = Vec::new();
    for (path, text) in files {
        let bytes = text.as_bytes();
        if OutputTarget::of(path) == OutputTarget::File {
            approved.push(console.guard.stage(&staging, kind, path, |file| file.write_all(bytes))?);
        } else {
            console.write_as(kind, Some(path), |out, _| out.write_all(bytes))?;
        }
    }
    for file in approved {
        file.put_in_place()?;
    }
    Ok(())
}
