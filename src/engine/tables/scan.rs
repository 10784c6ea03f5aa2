//! Finding where a record of delimited text ends and where its cells lie, and checking its quotes.
//!
//! The csv crate cannot be trusted with this. It reads `"1"2` as 12, and lets an unclosed quote swallow the rest of
//! the file.

use super::lines::line_end;
use crate::base::limits::MAX_RECORD_BYTES;
use memchr::{memchr, memchr3};
use std::ops::Range;

/// What [`scan_record`] found. `end` is the offset of the record's line end, and `next` is that of the next record.
pub enum Scan {
    Record {
        end: usize,
        next: usize,
    },
    /// The quote at the offset `quote` is at fault, so the record is cut off at the end of its first line.
    Broken {
        quote: usize,
        end: usize,
        next: usize,
    },
    /// More of the file is needed to tell.
    Unfinished,
}

/// Finds the end of the record at `start`, and calls `on_cell` with the span of each cell, quotes included.
///
/// `is_complete` says that the file ends where `bytes` does. The scan is then never `Unfinished`.
pub fn scan_record(
    bytes: &[u8],
    start: usize,
    separator: u8,
    is_complete: bool,
    on_cell: &mut dyn FnMut(Range<usize>),
) -> Scan {
    let find_line_end = |from| line_end(bytes, from).or(is_complete.then_some((bytes.len(), bytes.len())));
    let broken_at = |quote| match find_line_end(start) {
        Some((end, next)) => Scan::Broken { quote, end, next },
        None => Scan::Unfinished,
    };
    let skip_spaces = |from: usize| from + bytes[from..].iter().take_while(|byte| **byte == b' ').count();

    let mut cell_start = start;
    loop {
        let first_byte = skip_spaces(cell_start);
        let cell_end = if bytes.get(first_byte) == Some(&b'"') {
            // Each round goes from one quote to just after the next. If a quote follows at once, the two are a doubled
            // quote inside the cell, and there is another round.
            let mut position = first_byte;
            while bytes.get(position) == Some(&b'"') {
                match memchr(b'"', &bytes[position + 1..]) {
                    Some(length) if position + length - start < MAX_RECORD_BYTES => position += length + 2,
                    None if !is_complete && bytes.len() - start <= MAX_RECORD_BYTES => {
                        return Scan::Unfinished;
                    }
                    _ => return broken_at(first_byte),
                }
            }
            on_cell(first_byte..position);
            skip_spaces(position)
        } else {
            let length = memchr3(separator, b'\n', b'\r', &bytes[cell_start..]);
            let end = length.map_or(bytes.len(), |length| cell_start + length);
            on_cell(cell_start..end);
            end
        };
        match bytes.get(cell_end) {
            Some(byte) if *byte == separator => cell_start = cell_end + 1,
            Some(b'\n' | b'\r') | None => {
                return find_line_end(cell_end)
                    .map_or(Scan::Unfinished, |(end, next)| Scan::Record { end, next });
            }
            // Text follows the closing quote.
            Some(_) => return broken_at(first_byte),
        }
    }
}

/// As [`scan_record`] for a complete text, returning the spans of the cells too.
pub(super) fn scan_cells(text: &str, start: usize, separator: u8) -> (Scan, Vec<Range<usize>>) {
    let is_complete = true;
    let mut spans = Vec::new();
    let scan = scan_record(text.as_bytes(), start, separator, is_complete, &mut |span| spans.push(span));
    (scan, spans)
}

/// Where a column lies in a record's text. For a column that the record lacks, that is an empty span at its end.
pub fn cell_span(record: &str, separator: u8, column: usize) -> Range<usize> {
    let (_, spans) = scan_cells(record, 0, separator);
    spans.get(column).cloned().unwrap_or(record.len()..record.len())
}
