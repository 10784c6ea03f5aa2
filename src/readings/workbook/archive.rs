//! Opening a workbook within the limit on its size.

use crate::set::Set;
use engine::base::limits::{MIB, WORKBOOK_BYTES};
use engine::base::problem::Problem;
use engine::files::OpenFile;
use engine::files::cannot;
use std::io::{BufReader, Cursor, Read};

pub(super) type Archive = zip::ZipArchive<Cursor<Vec<u8>>>;

pub(super) fn damaged(set: &Set, cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("this workbook cannot be read: {cause}"))
        .in_file(&set.name)
        .help("save it again, or as .csv")
}

fn locked(set: &Set) -> Problem {
    Problem::new("this workbook is protected by a password")
        .in_file(&set.name)
        .help("save a copy with no password")
}

pub(super) fn too_large(set: &Set) -> Problem {
    Problem::new(format!("this workbook is past the limit of {} MiB unpacked", WORKBOOK_BYTES / MIB))
        .in_file(&set.name)
        .help("save it as .csv")
}

/// A zip file describes each entry twice. Some programs let the two differ, as in their dates, which spreadsheets
/// accept and the zip crate refuses. So the entries are copied, still packed, into an archive that agrees with itself.
fn repacked(mut archive: zip::ZipArchive<BufReader<Box<dyn OpenFile>>>) -> zip::result::ZipResult<Archive> {
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        copy.raw_copy_file(archive.by_index_raw(index)?)?;
    }
    zip::ZipArchive::new(copy.finish()?)
}

/// Unpacks to nowhere, since the sizes that an archive states may be false.
pub(super) fn open_within_limit(set: &Set) -> Result<Archive, Problem> {
    let open = || set.files.open(&set.path).map_err(|error| cannot("read", &set.name, &error));
    let stored = zip::ZipArchive::new(BufReader::new(open()?)).map_err(|error| {
        // An xlsx with a password is no zip file.
        match open().map(calamine::open_workbook_from_rs::<calamine::Xlsx<_>, _>) {
            Ok(Err(calamine::XlsxError::Password)) => locked(set),
            _ => damaged(set, error),
        }
    })?;
    let packed_sizes =
        (0..stored.len()).filter_map(|index| Some(stored.by_index_data(index).ok()?.compressed_size()));
    if packed_sizes.fold(0, u64::saturating_add) > WORKBOOK_BYTES as u64 {
        return Err(too_large(set));
    }
    if stored.has_duplicate_names() {
        return Err(damaged(set, "two of its parts have the same name"));
    }
    let mut archive = repacked(stored).map_err(|error| damaged(set, error))?;
    let mut room = WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(set, error))?;
        if entry.size() > room {
            return Err(too_large(set));
        }
        let size = std::io::copy(&mut entry.take(room + 1), &mut std::io::sink())
            .map_err(|error| damaged(set, error))?;
        room = room.checked_sub(size).ok_or_else(|| too_large(set))?;
    }
    let manifest =
        archive.by_name("META-INF/manifest.xml").ok().and_then(|entry| std::io::read_to_string(entry).ok());
    if manifest.is_some_and(|text| text.contains(":encryption-data")) {
        Err(locked(set))
    } else {
        Ok(archive)
    }
}
