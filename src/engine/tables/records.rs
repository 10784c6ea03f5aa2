//! Splitting delimited text into records and cells. A record is one row, which takes several lines if a quoted cell
//! holds a line break.

use super::lines::{count_lines, next_line_start};
use super::scan::{Scan, scan_cells};
use crate::base::advice::advice;
use crate::base::limits::{MAX_RECORD_BYTES, RECORD_TOO_LONG};
use crate::base::names::trim;
use crate::base::problem::Problem;
use crate::base::source::{BAD_TEXT, bad_text_span, find_bad_text};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

pub const ENCODING_HELP: &str = advice(
    "save the file as UTF-8, or name its encoding with --encoding or the set's `encoding`, such as windows-1252",
    "choose its language or encoding, or save it as CSV UTF-8",
);

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

pub struct Record<'a> {
    /// The line on which the record starts.
    pub line: u64,
    /// The record's byte offset in the whole text.
    pub start: usize,
    pub text: &'a str,
    /// The cells without their quotes, or else a problem and its span in `text`.
    pub cells: Result<Vec<Cow<'a, str>>, (Problem, Range<usize>)>,
}

impl Record<'_> {
    /// Whether two stray quotes, such as ditto marks, have paired up and turned several rows into one cell. `width` is
    /// the number of columns in the header.
    pub fn swallows_rows(&self, cells: &[Cow<str>], separator: u8, width: usize) -> bool {
        if !self.text.contains(LINE_BREAKS) {
            return false;
        }
        let separator = char::from(separator);
        let lines = self.text.split(LINE_BREAKS);
        cells.iter().any(|cell| lies_between_ditto_marks(cell, separator))
            || lines.filter(|line| looks_like_row(line, separator, width)).count() > 1
    }

    /// The problem to report for a record that swallows rows.
    pub fn swallowed_rows_problem() -> Problem {
        Problem::new("a quote mark on this line pairs up with one further down, so all the rows between them would be read as one cell")
            .help("remove the stray quote marks; if one means \"same as above\", type the value in its place")
    }
}

/// Whether the quotes around this cell of several lines seem each to have been meant as a cell by itself.
fn lies_between_ditto_marks(cell: &str, separator: char) -> bool {
    let cell = cell.trim_matches(' ');
    let cell_boundaries = [separator, '\n', '\r'];
    cell.contains(LINE_BREAKS)
        && cell.contains(separator)
        && cell.starts_with(cell_boundaries)
        && cell.ends_with(cell_boundaries)
}

/// Whether the line has a cell for each column, and a number in one of them.
fn looks_like_row(line: &str, separator: char, width: usize) -> bool {
    width > 1
        && line.split(separator).count() == width
        && line.split(separator).any(|cell| trim(cell).parse::<f64>().is_ok())
}

/// Reads the records of a text, one after another.
pub struct Records<'a> {
    text: &'a str,
    /// The byte offset of the next record.
    pub position: usize,
    /// The line of the next record.
    pub line: u64,
    separator: u8,
    /// This is built only when a quote is met, since building it takes longer than reading a small file.
    unquoter: Option<csv::Reader<VecDeque<u8>>>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, position: usize, line: u64, separator: u8) -> Self {
        Self { text, position, line, separator, unquoter: None }
    }

    pub fn next_record(&mut self) -> Option<Record<'a>> {
        let start = self.position;
        let line = self.line;
        if start >= self.text.len() {
            return None;
        }
        let (scan, spans) = scan_cells(self.text, start, self.separator);
        let (end, next, stray_quote) = match scan {
            Scan::Record { end, next } => (end, next, None),
            Scan::Broken { quote, end, next } => (end, next, Some(quote.min(end) - start)),
            Scan::Unfinished => return None,
        };
        let text = &self.text[start..end];
        self.position = next;
        self.line = line + 1 + count_lines(text.as_bytes());

        let cells = if text.len() > MAX_RECORD_BYTES {
            Err((Problem::new(RECORD_TOO_LONG), 0..1))
        } else if let Some(offset) = find_bad_text(text) {
            Err((Problem::new(BAD_TEXT).help(ENCODING_HELP), bad_text_span(offset)))
        } else if let Some(offset) = stray_quote {
            Err(stray_quote_at(offset))
        } else if text.contains('"') {
            self.unquote(&spans).ok_or_else(|| stray_quote_at(0))
        } else {
            Ok(spans.into_iter().map(|span| self.text[span].into()).collect())
        };
        Some(Record { line, start, text, cells })
    }

    /// Goes back to read on from the second line of a record that swallowed rows.
    pub fn resume_inside(&mut self, record: &Record) {
        self.position = next_line_start(self.text, record.start);
        self.line = record.line + 1;
    }

    /// Has the csv crate take the quotes off the cells at these spans.
    fn unquote(&mut self, spans: &[Range<usize>]) -> Option<Vec<Cow<'a, str>>> {
        let reader = self.unquoter.get_or_insert_with(|| {
            csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(self.separator)
                .from_reader(VecDeque::new())
        });
        // An empty cell goes first, so that the crate cannot take the start of a real one for a byte-order mark.
        for span in spans {
            reader.get_mut().push_back(self.separator);
            reader.get_mut().extend(self.text[span.clone()].as_bytes());
        }
        reader.get_mut().push_back(b'\n');
        let mut record = csv::StringRecord::new();
        reader.read_record(&mut record).ok()?;
        Some(record.iter().skip(1).map(|cell| cell.to_owned().into()).collect())
    }
}

fn stray_quote_at(offset: usize) -> (Problem, Range<usize>) {
    let problem = Problem::new("this quote mark is never closed, or more text follows the one that closes it")
        .help("remove it, or put the whole cell in quotes and write each quote inside it twice, as in \"12\"\" blade\"");
    (problem, offset..offset + 1)
}
