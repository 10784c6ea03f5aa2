//! Opening a workbook's zip archive, within the limit on its size.

use crate::sets::Set;
use engine::base::limits::{MAX_WORKBOOK_BYTES, MIB};
use engine::base::problem::Problem;
use engine::files::{OpenFile, cannot};
use std::io::{BufReader, Cursor, Read};

/// An archive in memory, whose size has been checked.
pub(super) type Archive = zip::ZipArchive<Cursor<Vec<u8>>>;
type StoredArchive = zip::ZipArchive<BufReader<Box<dyn OpenFile>>>;

pub(super) fn open_within_limit(set: &Set) -> Result<Archive, Problem> {
    let stored = open_stored(set)?;
    let packed_sizes =
        (0..stored.len()).filter_map(|index| Some(stored.by_index_data(index).ok()?.compressed_size()));
    if packed_sizes.fold(0, u64::saturating_add) > MAX_WORKBOOK_BYTES as u64 {
        return Err(too_large(set));
    }
    if stored.has_duplicate_names() {
        return Err(damaged(set, "two of the files packed inside it have the same name"));
    }
    let mut archive = repack(stored).map_err(|error| damaged(set, error))?;
    check_unpacked_size(set, &mut archive)?;
    if is_encrypted_ods(&mut archive) {
        return Err(has_password(set));
    }
    Ok(archive)
}

fn open_stored(set: &Set) -> Result<StoredArchive, Problem> {
    let open = || set.files.open(&set.path).map_err(|error| cannot("read", &set.name, &error));
    zip::ZipArchive::new(BufReader::new(open()?)).map_err(|error| {
        // An xlsx with a password is no zip file, but calamine recognises it.
        match open().map(calamine::open_workbook_from_rs::<calamine::Xlsx<_>, _>) {
            Ok(Err(calamine::XlsxError::Password)) => has_password(set),
            _ => damaged(set, error),
        }
    })
}

/// A zip file describes each entry twice. Some programs let the two differ, as in their dates, which spreadsheets
/// accept and the zip crate refuses. So the entries are copied, still packed, into an archive that agrees with itself.
fn repack(mut stored: StoredArchive) -> zip::result::ZipResult<Archive> {
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..stored.len() {
        copy.raw_copy_file(stored.by_index_raw(index)?)?;
    }
    zip::ZipArchive::new(copy.finish()?)
}

/// The sizes that an archive states may be false, so each entry is really unpacked, and its bytes are thrown away.
fn check_unpacked_size(set: &Set, archive: &mut Archive) -> Result<(), Problem> {
    let mut bytes_left = MAX_WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(set, error))?;
        if entry.size() > bytes_left {
            return Err(too_large(set));
        }
        let size = std::io::copy(&mut entry.take(bytes_left + 1), &mut std::io::sink())
            .map_err(|error| damaged(set, error))?;
        bytes_left = bytes_left.checked_sub(size).ok_or_else(|| too_large(set))?;
    }
    Ok(())
}

fn is_encrypted_ods(archive: &mut Archive) -> bool {
    let Ok(manifest) = archive.by_name("META-INF/manifest.xml") else { return false };
    std::io::read_to_string(manifest).is_ok_and(|text| text.contains(":encryption-data"))
}

pub(super) fn damaged(set: &Set, cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("this workbook cannot be read: {cause}"))
        .in_file(&set.name)
        .help("open it in a spreadsheet program and save it again, or save it as .csv")
}

fn has_password(set: &Set) -> Problem {
    Problem::new("this workbook is protected by a password")
        .in_file(&set.name)
        .help("save a copy with no password")
}

pub(super) fn too_large(set: &Set) -> Problem {
    Problem::new(format!("this workbook is over the limit of {} MiB when unzipped", MAX_WORKBOOK_BYTES / MIB))
        .in_file(&set.name)
        .help("save it as .csv")
}
