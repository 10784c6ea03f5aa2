//! Delimited text as a grid, for a file that may hold more than one plain table.

use crate::formats::grid::GridRow;
use crate::formats::shared::Chunks;
use crate::sets::Set;
use engine::base::limits::MAX_TABLE_BYTES;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::files::check_size;
use engine::tables::{Record, Records, TableHeader, lines};

/// A quick test for the usual file: it starts with a header that has no gap, and every later row has a number.
pub(super) fn is_plain_table(head: &str, heading: &TableHeader) -> bool {
    let has_number = |line: &str| line.bytes().any(|byte| byte.is_ascii_digit());
    heading.start == 0
        && heading.names.iter().all(|name| !trim(name).is_empty())
        && lines(head[heading.end..].trim_end(), 1).all(|(_, line)| has_number(line))
}

/// The rows of the whole file. They are all held at once, so its size is limited.
pub(super) fn all_rows(set: &Set, separator: u8) -> Result<Vec<GridRow<'static>>, Problem> {
    check_size(&*set.files, &set.path, &set.name, MAX_TABLE_BYTES).map_err(|problem| {
        problem.help("the limit is for reading a range, a grid or one table of several; save the table as a file by itself")
    })?;
    rows_of(set, separator)?.collect()
}

/// The rows that hold anything, read a chunk at a time.
pub(crate) fn rows_of(
    set: &Set,
    separator: u8,
) -> Result<impl Iterator<Item = Result<GridRow<'static>, Problem>> + use<>, Problem> {
    let mut chunks = Chunks::open(set)?;
    chunks.separator = Some(separator);
    let mut splitter = RowSplitter { separator, number: 0, follows_gap: false };
    Ok(chunks.flat_map(move |chunk| match chunk {
        Ok(chunk) => splitter.split(&chunk.text(), chunk.first_line).into_iter().map(Ok).collect(),
        Err(problem) => vec![Err(problem)],
    }))
}

/// The rows of a file's first chunk.
pub(crate) fn first_rows_as_grid(head: &str, separator: u8) -> Vec<GridRow<'static>> {
    RowSplitter { separator, number: 0, follows_gap: false }.split(head, 1)
}

struct RowSplitter {
    separator: u8,
    /// That of the last row so far.
    number: u64,
    follows_gap: bool,
}

impl RowSplitter {
    fn split(&mut self, text: &str, first_line: u64) -> Vec<GridRow<'static>> {
        let mut rows = Vec::new();
        let mut records = Records::new(text, 0, first_line, self.separator);
        while let Some(record) = records.next_record() {
            self.number += 1;
            let row = match &record.cells {
                Ok(cells) if record.swallows_rows(cells, self.separator, cells.len()) => {
                    records.resume_inside(&record);
                    GridRow::unreadable(record.line, Record::swallowed_rows_problem())
                }
                Ok(cells) => GridRow {
                    written_width: Some(cells.len()),
                    ..GridRow::of_texts(record.line, cells.iter().map(|cell| cell.to_string()))
                },
                Err((problem, span)) => {
                    GridRow::unreadable(record.line, problem.clone().quoting(record.text, span.clone()))
                }
            };
            if row.cells.is_empty() && row.problem.is_none() {
                self.follows_gap = true;
            } else {
                rows.push(GridRow {
                    number: self.number,
                    follows_gap: std::mem::take(&mut self.follows_gap),
                    ..row
                });
            }
        }
        rows
    }
}
