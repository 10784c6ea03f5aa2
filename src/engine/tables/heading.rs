//! Finding the header of delimited text, and with it the separator.

use super::lines::{line_end, lines};
use super::records::Records;
use crate::base::names::{fold, trim};
use crate::base::problem::{Place, Problem};
use std::borrow::Cow;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// How far down a header may be, below title rows.
pub const HEADER_SEARCH_ROWS: usize = 60;

/// How many different known names a row holds: the header is the first row with the most.
pub fn header_score<'a>(names: impl Iterator<Item = &'a str>, is_known: &dyn Fn(&str) -> bool) -> usize {
    let known = names.filter(|name| !trim(name).is_empty() && name.len() < 1000 && is_known(name));
    known.map(fold).collect::<std::collections::HashSet<_>>().len()
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub separator: u8,
    pub names: Vec<String>,
    pub line: u64,
    pub next_line: u64,
    /// Where the header starts in the text, and where the row after it does.
    pub start: usize,
    pub end: usize,
}

/// The separator that Excel's `sep=` line names.
fn declared_separator(text: &str) -> Option<u8> {
    let (_, first) = lines(text, 1).next()?;
    let first = first.trim_start_matches('"').as_bytes();
    let separator = *first.get(4)?;
    (first[..4].eq_ignore_ascii_case(b"sep=") && separator.is_ascii() && separator != b'"')
        .then_some(separator)
}

impl Heading {
    /// The first row with the most known names, or with the most cells where none is known.
    pub fn find(text: &str, is_known: &dyn Fn(&str) -> bool, file: &str) -> Result<Self, Problem> {
        let declared = declared_separator(text);
        let after_first_line = line_end(text.as_bytes(), 0).map_or(text.len(), |(_, next)| next);
        let (from, first_line) = if declared.is_some() { (after_first_line, 2) } else { (0, 1) };
        let present =
            SEPARATORS.into_iter().filter(|s| *s == b',' || memchr::memchr(*s, text.as_bytes()).is_some());
        let mut best: Option<((usize, usize), Self)> = None;
        let mut first_fault = None;
        for separator in declared.map_or_else(|| present.collect(), |separator| vec![separator]) {
            let mut records = Records::new(text, from, first_line, separator);
            let mut searched = 0;
            let mut has_header = false;
            while let Some(record) = records.next_record()
                && searched < HEADER_SEARCH_ROWS
            {
                let cells = match record.cells {
                    Ok(cells) => cells,
                    Err((problem, span)) => {
                        let place = Place::file(file).at(record.line);
                        first_fault.get_or_insert_with(|| {
                            (record.line, problem.at(place).quoting(record.text, span))
                        });
                        searched += 1;
                        continue;
                    }
                };
                let filled = cells.iter().filter(|cell| !trim(cell).is_empty()).count();
                searched += usize::from(filled > 0);
                // A number under a row of names is data, so there is no need to look further.
                if has_header && cells.iter().any(|cell| trim(cell).parse::<f64>().is_ok()) {
                    break;
                }
                let known = header_score(cells.iter().map(AsRef::as_ref), is_known);
                // The corner of a grid may be blank.
                let has_blank_corner = cells.first().is_some_and(|cell| trim(cell).is_empty());
                let score = (known, if known == 0 { filled + usize::from(has_blank_corner) } else { 0 });
                has_header |= known >= 2 && 2 * known > filled;
                if filled > 0 && best.as_ref().is_none_or(|(best, _)| score > *best) {
                    let names = cells.into_iter().map(Cow::into_owned).collect();
                    let (line, start) = (record.line, record.start);
                    best = Some((
                        score,
                        Self {
                            separator,
                            names,
                            line,
                            next_line: records.line,
                            start,
                            end: records.position,
                        },
                    ));
                }
            }
        }
        match (best, first_fault) {
            (Some(((0, _), heading)), Some((line, fault))) if line <= heading.line => Err(fault),
            (Some((_, heading)), _) => Ok(heading),
            (None, Some((_, fault))) => Err(fault),
            (None, None) => {
                Err(Problem::new("this file is empty").in_file(file).help("its first row names the columns"))
            }
        }
    }

    /// Whether each cell is sure to be under its name: spare cells are blank, and missing ones may be.
    pub fn fits(&self, cells: &[Cow<str>], may_be_missing: &dyn Fn(usize) -> bool) -> bool {
        cells.iter().skip(self.names.len()).all(|cell| trim(cell).is_empty())
            && (cells.len()..self.names.len())
                .all(|column| trim(&self.names[column]).is_empty() || may_be_missing(column))
    }
}
