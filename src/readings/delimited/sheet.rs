//! Reading the rows of one file, a record at a time.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::chunks::Chunks;
use crate::decimal_commas::{CellStart, file_has_decimal_comma};
use crate::layout::{Layout, above_header};
use crate::piece::Piece;
use crate::row_kind::{RowCells, RowKind, is_untouched};
use crate::rows::RowReader;
use crate::set::Set;
use crate::statistics::Statistic;
use crate::summaries::{Summaries, SummaryFinder, find_summaries};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::counted;
use engine::columns::Row;
use engine::schema::Raw;
use engine::tables::{Heading, Record, Records, cell_span};

/// Everything needed to read any chunk of one file.
#[derive(Clone)]
pub(super) struct Sheet {
    pub set: Arc<Set>,
    pub reader: RowReader,
    pub heading: Heading,
    pub layout: Layout,
    pub whole_file: Arc<WholeFile>,
}

/// What takes the whole file to tell. Each is worked out when the first chunk needs it, which in most files none does.
#[derive(Default)]
pub(super) struct WholeFile {
    summaries: OnceLock<Summaries>,
    has_decimal_comma: OnceLock<bool>,
}

impl Sheet {
    fn sorted<'a>(&self, cells: &'a [Cow<str>]) -> RowCells<'a> {
        self.layout.sort(cells.iter().map(|cell| Raw::text(cell)).enumerate())
    }

    pub fn refuse_readings_above(&self, head: &str, problems: &mut Problems) {
        let mut titles = Records::new(&head[..self.heading.start], 0, 1, self.heading.separator);
        while let Some(record) = titles.next_record() {
            if record
                .cells
                .is_ok_and(|cells| self.reader.is_reading(&self.kind_of(&cells, &self.sorted(&cells), None)))
            {
                let problem = above_header().at(self.set.place().at(record.line));
                problems.push(problem.quoting(record.text, 0..record.text.len()));
            }
        }
    }

    fn kind_of(&self, cells: &[Cow<str>], sorted: &RowCells, summary: Option<Statistic>) -> RowKind {
        let kind = self.reader.kind_of(sorted, summary);
        let is_remark = |column| {
            self.layout.slot_of(column).is_some_and(|slot| self.reader.remark_slots().contains(&slot))
        };
        let is_prepared =
            |cell: &Cow<str>| is_untouched(&Raw::text(cell)) || cell.trim().parse::<u64>().is_ok();
        match kind {
            _ if self.heading.fits(cells, &is_remark) => kind,
            RowKind::Summary(_) => kind,
            // A row that was only numbered ahead may stop short.
            RowKind::Template if cells.len() < self.heading.names.len() && cells.iter().all(is_prepared) => {
                kind
            }
            _ => RowKind::Faulty(vec![(None, self.misfit(cells))]),
        }
    }

    /// The record's readings. Whatever else it holds is noted in the piece.
    pub fn rows(&self, record: &Record, piece: &mut Piece) -> Vec<Row> {
        let locate =
            |problem: Problem, span| problem.at(self.set.place().at(record.line)).quoting(record.text, span);
        let span_of = |column| cell_span(record.text, self.heading.separator, column);
        match &record.cells {
            Ok(cells) => {
                let sorted = self.sorted(cells);
                let summary =
                    if self.reader.may_be_summary(&sorted) { self.summary_at(record.line) } else { None };
                piece.settle(record.line, self.kind_of(cells, &sorted, summary), |spot, problem| {
                    locate(problem, self.layout.column_of(spot).map_or(0..record.text.len(), span_of))
                })
            }
            Err((problem, span)) => {
                piece.problems.push(locate(problem.clone(), span.clone()));
                Vec::new()
            }
        }
    }

    fn misfit(&self, cells: &[Cow<str>]) -> Problem {
        let (width, separator) =
            (self.heading.names.len(), char::from(self.heading.separator).escape_default());
        let help = if cells.len() > width {
            format!("put a cell that holds `{separator}` in quotes")
        } else {
            format!("an empty cell still needs its `{separator}`")
        };
        Problem::new(format!("this row has {}, and the header has {width}", counted(cells.len(), "cell")))
            .help(help)
    }

    /// The chunks below the header.
    pub fn body(&self, mut chunks: Chunks) -> Chunks {
        chunks.skip_to_line(self.heading.next_line);
        chunks.separator = Some(self.heading.separator);
        chunks
    }

    /// The sheet that reads this text's points as the rest of the file demands.
    pub fn for_text(&self, text: &str) -> Cow<'_, Self> {
        let start =
            if self.heading.separator == b',' { CellStart::Quote } else { CellStart::QuoteOrSeparator };
        let search = || file_has_decimal_comma(&self.set, start);
        let has_point = memchr::memchr(b'.', text.as_bytes()).is_some();
        if !has_point || !self.whole_file.has_decimal_comma.get_or_init(search) {
            return Cow::Borrowed(self);
        }
        let mut sheet = self.clone();
        sheet.reader.style.has_decimal_comma = true;
        Cow::Owned(sheet)
    }

    fn summary_at(&self, line: u64) -> Option<Statistic> {
        let search = || find_summaries(|finder| self.show_rows(finder));
        self.whole_file.summaries.get_or_init(search).get(&line).copied()
    }

    /// Whatever cannot be read is left to the chunk that holds it to report.
    fn show_rows(&self, finder: &mut SummaryFinder) {
        let Ok(mut chunks) = Chunks::open(&self.set) else { return };
        if chunks.head().is_err() {
            return;
        }
        for chunk in self.body(chunks).flatten() {
            let text = chunk.text();
            let sheet = self.for_text(&text);
            let mut records = Records::new(&text, 0, chunk.first_line, self.heading.separator);
            while let Some(record) = records.next_record() {
                if let Ok(cells) = &record.cells {
                    finder.take(record.line, sheet.reader.figures(&self.sorted(cells)));
                }
            }
        }
    }
}
