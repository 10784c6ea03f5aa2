//! Looking at a file's first rows, with no schema.

use super::chunks::Chunks;
use super::header::{IsKnown, find_heading};
use super::preview::Preview;
use super::set::{CHUNK_BYTES, Format, Set};
use super::{json, pasted, workbook};
use engine::base::problem::{Problem, Problems};
use engine::tables::Records;

pub fn preview(set: &Set, is_known: IsKnown) -> Result<Preview, Problems> {
    match set.format {
        Format::Xlsx | Format::Ods => workbook::preview(set, is_known),
        Format::Json | Format::JsonLines => json::preview(set),
        Format::Pasted => Ok(pasted::preview(set, is_known)?),
        Format::Delimited | Format::Log => Ok(of_text(set, is_known)?),
    }
}

fn of_text(set: &Set, is_known: IsKnown) -> Result<Preview, Problem> {
    let mut chunks = Chunks::open(set)?;
    let head = String::from_utf8_lossy(chunks.head()?);
    if pasted::is_pasted(&head, is_known) {
        return pasted::preview(set, is_known);
    }
    let heading = find_heading(&head, is_known, &set.name)?;
    let (mut records, mut rows) =
        (Records::new(&head, heading.end, heading.next_line, heading.separator), Vec::new());
    // The last record of a full chunk may be cut short.
    let is_whole = |position: usize| head.len() < CHUNK_BYTES || position < head.len();
    while let Some(record) = records.next_record()
        && rows.len() < Preview::ROWS
        && is_whole(records.position)
    {
        rows.extend(record.cells.map(|cells| cells.into_iter().map(String::from).collect()));
    }
    Ok(Preview { names: heading.names, rows, separator: Some(heading.separator) })
}
