//! `--save`, which writes a formula and, beside it, its tables.

use super::output::Console;
use super::overwriting::OutputKind;
use crate::disk::sink::Sink;
use crate::disk::staging::Staging;
use engine::base::problem::{Problem, Problems};
use engine::files::slashed;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Refuses, before the search, to save over a file that must be kept.
pub(super) fn reserve(console: &Console, formula: Option<&Path>) -> Result<(), Problem> {
    formula.map_or(Ok(()), |path| console.guard.reserve(OutputKind::Formula, path))
}

/// Writes all the files or none, and returns their names. A failure only goes to `problems`, so that the
/// search's result is still shown.
pub(super) fn save(console: &Console, files: &[(PathBuf, String)], problems: &mut Problems) -> Vec<String> {
    match problems.keep(write_all(console, files)) {
        Some(()) => files.iter().map(|(path, _)| slashed(path)).collect(),
        None => Vec::new(),
    }
}

fn write_all(console: &Console, files: &[(PathBuf, String)]) -> Result<(), Problem> {
    let kind = OutputKind::Formula;
    let staging = Staging::default();
    let mut approved = Vec::new();
    for (path, text) in files {
        let bytes = text.as_bytes();
        match Sink::at(path) {
            Sink::File => {
                approved.push(console.guard.stage(&staging, kind, path, |file| file.write_all(bytes))?)
            }
            _ => console.write_as(kind, Some(path), |out, _| out.write_all(bytes))?,
        }
    }
    approved.into_iter().try_for_each(|file| file.put_in_place())
}
