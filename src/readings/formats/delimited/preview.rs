//! Looking at a delimited file's first rows, with no schema.

use crate::formats::pasted;
use crate::formats::shared::Chunks;
use crate::headers::{IsKnownName, find_heading};
use crate::preview::Preview;
use crate::sets::{CHUNK_BYTES, Set};
use engine::base::problem::Problem;
use engine::tables::Records;

pub(crate) fn preview(set: &Set, is_known: IsKnownName) -> Result<Preview, Problem> {
    let mut chunks = Chunks::open(set)?;
    let head = String::from_utf8_lossy(chunks.head()?);
    if pasted::is_pasted(&head, is_known) {
        return pasted::preview(set, is_known);
    }
    let heading = find_heading(&head, is_known, &set.name)?;
    let mut rows = Vec::new();
    let mut records = Records::new(&head, heading.end, heading.next_line, heading.separator);
    while let Some(record) = records.next_record() {
        let may_be_cut_short = head.len() >= CHUNK_BYTES && records.position >= head.len();
        if rows.len() >= Preview::MOST_ROWS || may_be_cut_short {
            break;
        }
        if let Ok(cells) = record.cells {
            rows.push(cells.into_iter().map(String::from).collect());
        }
    }
    Ok(Preview { names: heading.names, rows, separator: Some(heading.separator) })
}
