//! A project as a zip file.

use crate::changes::ProjectFile;
use engine::base::problem::Problem;
use engine::files::with_slashes;
use std::io::{Cursor, Read, Write};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub fn zip<'a>(files: impl IntoIterator<Item = (&'a String, &'a [u8])>) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Returns `None` if the files hold more than `most_bytes` in all.
pub fn unzip(bytes: &[u8], most_bytes: u64) -> Result<Option<Vec<ProjectFile>>, Problem> {
    read_files(bytes, most_bytes)
        .map_err(|error| Problem::new(format!("this zip file cannot be read: {error}")))
}

fn read_files(bytes: &[u8], mut room: u64) -> ZipResult<Option<Vec<ProjectFile>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        if !entry.is_file() {
            continue;
        }
        let Some(path) = entry.enclosed_name() else { continue };
        let mut bytes = Vec::new();
        // The size that an archive states may be false.
        entry.take(room + 1).read_to_end(&mut bytes)?;
        let Some(room_left) = room.checked_sub(bytes.len() as u64) else { return Ok(None) };
        room = room_left;
        files.push(ProjectFile::new(with_slashes(&path), bytes));
    }
    Ok(Some(files))
}
