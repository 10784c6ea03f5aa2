//! Writing the files of a new suite.

use super::files::refuse_read_only;
use super::staging::Staging;
use engine::base::problem::Problem;
use engine::files::cannot;
use project::contribute::ProjectFile;
use std::io::Write;

pub(crate) fn write_all_or_none(files: &[ProjectFile]) -> Result<(), Problem> {
    let staging = Staging::default();
    let mut staged_files = Vec::new();
    for file in files {
        let cannot_write = |error| cannot("write", &file.name, &error);
        refuse_read_only(&file.path).map_err(cannot_write)?;
        let staged = staging.stage(&file.path, |out| out.write_all(&file.contents)).map_err(cannot_write)?;
        staged_files.push((file, staged));
    }
    // A new file can be taken back and a replaced one cannot, so the new ones go first.
    staged_files.sort_by_key(|(file, _)| !file.is_new);
    let mut created = Vec::new();
    for (file, staged) in staged_files {
        let outcome = if file.is_new { staged.create() } else { staged.replace() };
        if let Err(error) = outcome {
            for path in created {
                let _ = std::fs::remove_file(path);
            }
            return Err(cannot("write", &file.name, &error));
        }
        if file.is_new {
            created.push(&file.path);
        }
    }
    Ok(())
}
