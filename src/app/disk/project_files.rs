//! Writing the files of a new suite: all of them, or none.

use crate::disk::files::refuse_read_only;
use crate::disk::staging::Staging;
use engine::base::problem::Problem;
use engine::files::cannot;
use project::contribute::ProjectFile;
use std::io::Write;

/// Returns what was done to each file, a line each.
pub(crate) fn write_all(files: &[ProjectFile]) -> Result<Vec<String>, Problem> {
    let staging = Staging::default();
    let mut ready = Vec::new();
    for file in files {
        let staged = refuse_read_only(&file.path)
            .and_then(|()| staging.stage(&file.path, |out| out.write_all(&file.contents)));
        ready.push((file, staged.map_err(|error| cannot("write", &file.name, &error))?));
    }
    // A new file can be taken back and a replaced one cannot, so that one goes last.
    ready.sort_by_key(|(file, _)| !file.is_new);
    let mut created = Vec::new();
    for (file, staged) in ready {
        if let Err(error) = if file.is_new { staged.create() } else { staged.replace() } {
            for path in created {
                let _ = std::fs::remove_file(path);
            }
            return Err(cannot("write", &file.name, &error));
        }
        if file.is_new {
            created.push(&file.path);
        }
    }
    let verb = |file: &ProjectFile| if file.is_new { "wrote" } else { "added a suite to" };
    Ok(files.iter().map(|file| format!("{} {}", verb(file), file.name)).collect())
}
