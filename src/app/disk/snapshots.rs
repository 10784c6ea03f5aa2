//! Writing and removing snapshots.

use super::busy::retry_while_busy;
use super::staging::{Staged, Staging};
use engine::base::names::caseless;
use engine::base::problem::{Problem, Problems};
use engine::files::cannot;
use gate::snapshot;
use project::check::SnapshotUpdate;
use rayon::prelude::*;
use std::collections::HashSet;
use std::io::Write;

/// Returns the updates that were made, and notes those that failed in `failures`. An error means that none was made.
pub(crate) fn apply_updates<'a>(
    updates: &[&'a SnapshotUpdate],
    failures: &mut Problems,
) -> Result<Vec<&'a SnapshotUpdate>, Problem> {
    let updates = in_safe_order(updates);
    // Every file is staged first, so that a full disk changes no snapshot.
    let staging = Staging::default();
    let staged_files: Vec<_> = updates.par_iter().map(|update| stage(update, &staging)).collect();
    let staged_files = staged_files.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut done = Vec::new();
    for (update, staged) in updates.into_iter().zip(staged_files) {
        let outcome = match staged {
            Some(staged) => staged.replace().map_err(|error| cannot("write", &update.name, &error)),
            // After a failure no old snapshot is removed, since the one that takes its place may be missing.
            None if failures.has_errors() => continue,
            None => remove(update),
        };
        match outcome {
            Ok(()) => done.push(update),
            Err(problem) => failures.push(problem),
        }
    }
    Ok(done)
}

/// Removals go last. But some systems take names that differ only in case or accents for one file, so the removal of
/// such a name must go before the write.
fn in_safe_order<'a>(updates: &[&'a SnapshotUpdate]) -> Vec<&'a SnapshotUpdate> {
    let (writes, removals): (Vec<&SnapshotUpdate>, Vec<&SnapshotUpdate>) =
        updates.iter().partition(|update| update.lines.is_some());
    let written_names: HashSet<String> = writes.iter().map(|update| caseless(&update.name)).collect();
    let (early_removals, late_removals): (Vec<_>, Vec<_>) =
        removals.into_iter().partition(|update| written_names.contains(&caseless(&update.name)));
    [early_removals, writes, late_removals].concat()
}

/// Writes the new snapshot under a hidden name. A removal has nothing to stage.
fn stage<'a>(update: &SnapshotUpdate, staging: &'a Staging) -> Result<Option<Staged<'a>>, Problem> {
    let Some(lines) = &update.lines else { return Ok(None) };
    // The file is staged in the top folder. If the suite's name has only changed case, its old folder must go first.
    staging
        .stage_unsynced_in(&update.snapshots_folder, &update.path, |file| {
            file.write_all(snapshot::render(lines).as_bytes())
        })
        .map(Some)
        .map_err(|error| cannot("write", &update.name, &error))
}

/// Removes the snapshot, and the folders that this leaves empty.
fn remove(update: &SnapshotUpdate) -> Result<(), Problem> {
    retry_while_busy(|| std::fs::remove_file(&update.path))
        .map_err(|error| cannot("remove", &update.name, &error))?;
    for folder in update.path.ancestors().skip(1) {
        // Removing a folder fails if it still holds something.
        if folder == update.snapshots_folder || std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}
