//! Finding the header of delimited text, and with it the separator.

use super::lines::{lines, next_line_start};
use super::records::Records;
use crate::base::names::{fold_name, trim};
use crate::base::problem::{Place, Problem};
use std::borrow::Cow;
use std::collections::HashSet;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// How far down a header may be, below title rows. Blank rows do not count.
pub const HEADER_SEARCH_ROWS: usize = 60;

/// A cell of this size or more is not taken for a column's name.
const NAME_BYTES_LIMIT: usize = 1000;

/// How many different known names a row holds. The header is the first row with the most.
pub fn header_score<'a>(names: impl Iterator<Item = &'a str>, is_known: &dyn Fn(&str) -> bool) -> usize {
    let known_names = names.filter(|name| !is_blank(name) && name.len() < NAME_BYTES_LIMIT && is_known(name));
    known_names.map(fold_name).collect::<HashSet<_>>().len()
}

fn is_blank(cell: &str) -> bool {
    trim(cell).is_empty()
}

/// The row that names a file's columns.
#[derive(Clone, Debug)]
pub struct TableHeader {
    pub separator: u8,
    pub names: Vec<String>,
    pub line: u64,
    /// The line on which the next row starts. A quoted name may hold line breaks.
    pub next_line: u64,
    /// The byte offset of the header in the text.
    pub start: usize,
    /// The byte offset of the next row.
    pub end: usize,
}

impl TableHeader {
    /// Finds the first row with the most known names, trying each separator. If no row has a known name, it finds the
    /// first with the most cells.
    pub fn find(text: &str, is_known: &dyn Fn(&str) -> bool, file: &str) -> Result<Self, Problem> {
        let mut search = HeaderSearch { text, is_known, file, best: None, first_fault: None };
        if let Some(separator) = declared_separator(text) {
            search.try_separator(separator, next_line_start(text, 0), 2);
        } else {
            for separator in SEPARATORS {
                // A comma is always tried, since a file with one column has no separator in it.
                if separator == b',' || memchr::memchr(separator, text.as_bytes()).is_some() {
                    search.try_separator(separator, 0, 1);
                }
            }
        }
        search.finish()
    }

    /// Whether each cell of a row is sure to be under its name. Any cells past the last name must be blank. A short
    /// row may lack only the columns that have no name or that `may_be_missing`.
    pub fn fits(&self, cells: &[Cow<str>], may_be_missing: &dyn Fn(usize) -> bool) -> bool {
        let mut spare_cells = cells.iter().skip(self.names.len());
        let mut missing_columns = cells.len()..self.names.len();
        spare_cells.all(|cell| is_blank(cell))
            && missing_columns.all(|column| is_blank(&self.names[column]) || may_be_missing(column))
    }
}

/// The separator that Excel's `sep=;` names, if that is the first line.
fn declared_separator(text: &str) -> Option<u8> {
    const PREFIX: &[u8] = b"sep=";
    let (_, first_line) = lines(text, 1).next()?;
    let (prefix, rest) = first_line.trim_start_matches('"').as_bytes().split_at_checked(PREFIX.len())?;
    let separator = *rest.first()?;
    (prefix.eq_ignore_ascii_case(PREFIX) && separator.is_ascii() && separator != b'"').then_some(separator)
}

/// How much a row looks like the header. Scores compare field by field, and the greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    known_names: usize,
    /// This counts only for a row with no known name, and is 0 for any other.
    width: usize,
}

struct Candidate {
    score: Score,
    header: TableHeader,
}

struct HeaderSearch<'a> {
    text: &'a str,
    is_known: &'a dyn Fn(&str) -> bool,
    file: &'a str,
    best: Option<Candidate>,
    /// The first row found that could not be split into cells.
    first_fault: Option<Problem>,
}

impl HeaderSearch<'_> {
    /// Scores the first rows, from the one at this offset and line, as this separator splits them.
    fn try_separator(&mut self, separator: u8, offset: usize, line: u64) {
        let mut records = Records::new(self.text, offset, line, separator);
        let mut rows_searched = 0;
        let mut has_clear_header = false;
        while rows_searched < HEADER_SEARCH_ROWS
            && let Some(record) = records.next_record()
        {
            let cells = match record.cells {
                Ok(cells) => cells,
                Err((problem, span)) => {
                    let place = Place::file(self.file).at(record.line);
                    self.first_fault.get_or_insert_with(|| problem.at(place).quoting(record.text, span));
                    rows_searched += 1;
                    continue;
                }
            };
            let filled_cells = cells.iter().filter(|cell| !is_blank(cell)).count();
            if filled_cells == 0 {
                continue;
            }
            rows_searched += 1;
            // A number under a row of names is data, so there is no need to look further.
            if has_clear_header && cells.iter().any(|cell| trim(cell).parse::<f64>().is_ok()) {
                break;
            }
            let score = self.score(&cells, filled_cells);
            has_clear_header |= score.known_names >= 2 && 2 * score.known_names > filled_cells;
            if self.best.as_ref().is_none_or(|best| score > best.score) {
                let header = TableHeader {
                    separator,
                    names: cells.into_iter().map(Cow::into_owned).collect(),
                    line: record.line,
                    next_line: records.line,
                    start: record.start,
                    end: records.position,
                };
                self.best = Some(Candidate { score, header });
            }
        }
    }

    fn score(&self, cells: &[Cow<str>], filled_cells: usize) -> Score {
        let known_names = header_score(cells.iter().map(AsRef::as_ref), self.is_known);
        // The corner of a grid may be blank, and its header is still as wide as its rows.
        let has_blank_corner = cells.first().is_some_and(|cell| is_blank(cell));
        let width = if known_names == 0 { filled_cells + usize::from(has_blank_corner) } else { 0 };
        Score { known_names, width }
    }

    fn finish(self) -> Result<TableHeader, Problem> {
        match (self.best, self.first_fault) {
            // The best row is only a guess, and the broken row above it may be the true header.
            (Some(best), Some(fault))
                if best.score.known_names == 0 && fault.line() <= Some(best.header.line) =>
            {
                Err(fault)
            }
            (Some(best), _) => Ok(best.header),
            (None, Some(fault)) => Err(fault),
            (None, None) => Err(Problem::new("this file is empty")
                .in_file(self.file)
                .help("start it with a row that names the columns")),
        }
    }
}
