//! Records of delimited text. The csv crate unquotes them, after a check of the quoting, since it
//! reads `"1"2` as 12 and lets an unclosed quote swallow the rest of the file.

use super::lines::{count_lines, line_end};
use crate::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use crate::base::names::trim;
use crate::base::problem::Problem;
use crate::base::source::{BAD_TEXT, find_bad_text};
use memchr::{memchr, memchr3};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

pub const ENCODING_HELP: &str = "save the file as UTF-8, or name its encoding with --encoding or the set's `encoding`, such as windows-1252";

pub enum Scan {
    Record {
        end: usize,
        next: usize,
    },
    /// The quote at this offset is at fault, so the record is cut off at the end of its first line.
    Broken {
        quote: usize,
        end: usize,
        next: usize,
    },
    /// More of the file is needed to tell.
    Unfinished,
}

/// Finds the end of the record at `start`, and tells `cell` where each cell lies, quotes included.
pub fn scan_record(
    bytes: &[u8],
    start: usize,
    separator: u8,
    is_whole: bool,
    cell: &mut dyn FnMut(Range<usize>),
) -> Scan {
    let ending = |from| line_end(bytes, from).or(is_whole.then_some((bytes.len(), bytes.len())));
    let broken =
        |quote| ending(start).map_or(Scan::Unfinished, |(end, next)| Scan::Broken { quote, end, next });
    let after_spaces = |from: usize| from + bytes[from..].iter().take_while(|byte| **byte == b' ').count();
    let mut from = start;
    loop {
        let open = after_spaces(from);
        let end = if bytes.get(open) == Some(&b'"') {
            let mut close = open;
            while bytes.get(close) == Some(&b'"') {
                match memchr(b'"', &bytes[close + 1..]) {
                    Some(offset) if close + offset - start < RECORD_BYTES => close += offset + 2,
                    None if !is_whole && bytes.len() - start <= RECORD_BYTES => return Scan::Unfinished,
                    _ => return broken(open),
                }
            }
            cell(open..close);
            after_spaces(close)
        } else {
            let end =
                memchr3(separator, b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |offset| from + offset);
            cell(from..end);
            end
        };
        match bytes.get(end) {
            Some(byte) if *byte == separator => from = end + 1,
            Some(b'\n' | b'\r') | None => {
                return ending(end).map_or(Scan::Unfinished, |(end, next)| Scan::Record { end, next });
            }
            Some(_) => return broken(open),
        }
    }
}

/// Where a column lies in a record's text.
pub fn cell_span(record: &str, separator: u8, column: usize) -> Range<usize> {
    let mut spans = Vec::new();
    scan_record(record.as_bytes(), 0, separator, true, &mut |span| spans.push(span));
    spans.get(column).cloned().unwrap_or(record.len()..record.len())
}

pub struct Record<'a> {
    pub line: u64,
    pub start: usize,
    pub text: &'a str,
    /// Or what is wrong, and where in the text.
    pub cells: Result<Vec<Cow<'a, str>>, (Problem, Range<usize>)>,
}

impl Record<'_> {
    /// Whether two stray quotes, such as ditto marks, have paired up and made rows into one cell.
    pub fn swallows_rows(&self, cells: &[Cow<str>], separator: u8, width: usize) -> bool {
        let separator = char::from(separator);
        let is_row = |line: &str| {
            let mut cells = line.split(separator);
            width > 1 && cells.clone().count() == width && cells.any(|cell| trim(cell).parse::<f64>().is_ok())
        };
        let is_ditto = |cell: &Cow<str>| {
            let cell = cell.trim_matches(' ');
            cell.contains(['\n', '\r'])
                && cell.starts_with([separator, '\n', '\r'])
                && cell.contains(separator)
                && cell.ends_with([separator, '\n', '\r'])
        };
        self.text.contains(['\n', '\r'])
            && (cells.iter().any(is_ditto)
                || self.text.split(['\n', '\r']).filter(|line| is_row(line)).count() > 1)
    }

    pub fn swallowed_rows() -> Problem {
        Problem::new("a quote on this line pairs with one further down, which would make the rows between them one cell")
            .help("remove the stray quotes; write a value out in place of a ditto mark")
    }
}

pub struct Records<'a> {
    text: &'a str,
    pub position: usize,
    pub line: u64,
    separator: u8,
    /// Made at the first quote, since that takes longer than reading a small file.
    unquoter: Option<csv::Reader<VecDeque<u8>>>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, position: usize, line: u64, separator: u8) -> Self {
        Self { text, position, line, separator, unquoter: None }
    }

    /// Goes back to the second line of a record that should not have had one.
    pub fn resume_inside(&mut self, record: &Record) {
        self.position =
            line_end(self.text.as_bytes(), record.start).map_or(self.text.len(), |(_, next)| next);
        self.line = record.line + 1;
    }

    fn unquote(&mut self, spans: &[Range<usize>]) -> Option<Vec<Cow<'a, str>>> {
        let reader = self.unquoter.get_or_insert_with(|| {
            csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(self.separator)
                .from_reader(VecDeque::new())
        });
        // A leading empty cell keeps the crate from taking the first for a byte-order mark.
        for span in spans {
            reader.get_mut().push_back(self.separator);
            reader.get_mut().extend(self.text[span.clone()].as_bytes());
        }
        reader.get_mut().push_back(b'\n');
        let mut record = csv::StringRecord::new();
        reader.read_record(&mut record).ok()?;
        Some(record.iter().skip(1).map(|cell| cell.to_owned().into()).collect())
    }

    pub fn next_record(&mut self) -> Option<Record<'a>> {
        let (start, line, bytes) = (self.position, self.line, self.text.as_bytes());
        if start >= bytes.len() {
            return None;
        }
        let mut spans = Vec::new();
        let (end, next, stray) =
            match scan_record(bytes, start, self.separator, true, &mut |span| spans.push(span)) {
                Scan::Record { end, next } => (end, next, None),
                Scan::Broken { quote, end, next } => (end, next, Some(quote.min(end) - start)),
                Scan::Unfinished => return None,
            };
        let text = &self.text[start..end];
        (self.position, self.line) = (next, line + 1 + count_lines(text.as_bytes()));
        let stray_quote = |at: usize| {
            let problem =
                Problem::new("a stray quote: it is never closed, or text follows the quote that closes it");
            (problem.help("remove it, or put the whole cell in quotes and double those inside"), at..at + 1)
        };
        let cells = if text.len() > RECORD_BYTES {
            Err((Problem::new(RECORD_TOO_LONG), 0..1))
        } else if let Some(at) = find_bad_text(text) {
            Err((Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + 3))
        } else if let Some(at) = stray {
            Err(stray_quote(at))
        } else if text.contains('"') {
            self.unquote(&spans).ok_or_else(|| stray_quote(0))
        } else {
            Ok(spans.into_iter().map(|span| self.text[span].into()).collect())
        };
        Some(Record { line, start, text, cells })
    }
}
