//! Writing and removing snapshots.

use super::busy::retry_while_busy;
use super::staging::{Staged, Staging};
use engine::base::problem::Problem;
use engine::files::cannot;
use gate::snapshot;
use project::check::Update;
use std::io::Write;

/// Writes the new snapshot under a hidden name. A removal has nothing to stage.
pub(crate) fn stage<'a>(update: &Update, staging: &'a Staging) -> Result<Option<Staged<'a>>, Problem> {
    let Some(lines) = &update.lines else { return Ok(None) };
    // Not in the suite's folder, which must be able to go first if the suite's name has only changed case.
    staging
        .stage_in(&update.top, &update.path, |file| file.write_all(snapshot::render(lines).as_bytes()))
        .map(Some)
        .map_err(|error| cannot("write", &update.name, &error))
}

/// Takes what `stage` returned.
pub(crate) fn apply(update: &Update, staged: Option<Staged>) -> Result<(), Problem> {
    if let Some(staged) = staged {
        return staged.replace().map_err(|error| cannot("write", &update.name, &error));
    }
    retry_while_busy(|| std::fs::remove_file(&update.path))
        .map_err(|error| cannot("remove", &update.name, &error))?;
    // Stops at the first folder that still holds something.
    let _ = update
        .path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != update.top)
        .try_for_each(std::fs::remove_dir);
    Ok(())
}
