//! Reading a text file all at once, for the formats that cannot be read a chunk at a time.

use super::BAD_TEXT_BYTES;
use crate::sets::Set;
use engine::base::limits::MAX_TABLE_BYTES;
use engine::base::problem::Problem;
use engine::base::source::{BAD_TEXT, Source, find_bad_text};
use engine::files::{cannot, check_size};
use engine::tables::ENCODING_HELP;
use std::io::Read;

pub(crate) fn read_whole_text(set: &Set) -> Result<Source, Problem> {
    check_size(&*set.files, &set.path, &set.name, MAX_TABLE_BYTES)?;
    let mut bytes = Vec::new();
    set.open_text()
        .and_then(|mut reader| reader.read_to_end(&mut bytes))
        .map_err(|error| cannot("read", &set.name, &error))?;
    let source = Source::new(&set.name, String::from_utf8_lossy(&bytes));
    match find_bad_text(&source.text) {
        Some(at) => Err(source.problem(at..at + BAD_TEXT_BYTES, BAD_TEXT).help(ENCODING_HELP)),
        None => Ok(source),
    }
}
