//! Reading the rows of one file, a record at a time.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::problem::{Problem, Problems};
use crate::base::wording::counted;
use crate::columns::Row;
use crate::readings::chunks::{Chunk, Chunks};
use crate::readings::layout::{Layout, above_header};
use crate::readings::piece::Piece;
use crate::readings::row_kind::{RowCells, RowKind, is_untouched};
use crate::readings::rows::RowReader;
use crate::readings::set::Set;
use crate::readings::statistics::Statistic;
use crate::readings::summaries::{Summaries, SummaryFinder, TAIL_ROWS, may_end_in_summary};
use crate::schema::Raw;
use crate::tables::{Heading, Record, Records, cell_span};

/// Everything needed to read any chunk of one file.
pub(super) struct Sheet {
    pub set: Arc<Set>,
    pub reader: RowReader,
    pub heading: Heading,
    pub layout: Layout,
}

impl Sheet {
    fn sorted<'a>(&self, cells: &'a [Cow<str>]) -> RowCells<'a> {
        self.layout.sort(cells.iter().map(|cell| Raw::text(cell)).enumerate())
    }

    pub fn refuse_readings_above(&self, head: &str, problems: &mut Problems) {
        let mut titles = Records::new(&head[..self.heading.start], 0, 1, self.heading.separator);
        while let Some(record) = titles.next() {
            if record.cells.is_ok_and(|cells| self.reader.is_reading(&self.kind_of(&cells, None))) {
                let problem = above_header().at(self.set.place().at(record.line));
                problems.push(problem.quoting(record.text, 0..record.text.len()));
            }
        }
    }

    fn kind_of(&self, cells: &[Cow<str>], summary: Option<Statistic>) -> RowKind {
        let kind = self.reader.kind_of(&self.sorted(cells), summary);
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
    pub fn rows(&self, record: &Record, summary: Option<Statistic>, piece: &mut Piece) -> Vec<Row> {
        let locate =
            |problem: Problem, span| problem.at(self.set.place().at(record.line)).quoting(record.text, span);
        let span_of = |column| cell_span(record.text, self.heading.separator, column);
        match &record.cells {
            Ok(cells) => piece.settle(record.line, self.kind_of(cells, summary), |spot, problem| {
                locate(problem, self.layout.column_of(spot).map_or(0..record.text.len(), span_of))
            }),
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

    /// By line. Only a file's last chunk has any, since each chunk is read without waiting for the others.
    pub fn summaries(&self, chunk: &Chunk) -> Summaries {
        let mut finder = SummaryFinder::new(&self.reader);
        if chunk.is_last && chunk.is_first {
            self.search(chunk, &mut finder);
        } else if chunk.is_last
            && self.may_end_in_summary(&chunk.tail())
            && let Ok(mut chunks) = Chunks::open(&self.set)
            && chunks.head().is_ok()
        {
            for own in self.body(chunks).flatten() {
                self.search(&own, &mut finder);
            }
        }
        finder.summaries().clone()
    }

    fn search(&self, chunk: &Chunk, finder: &mut SummaryFinder) {
        let text = chunk.text();
        let mut records = Records::new(&text, 0, chunk.first_line, self.heading.separator);
        while let Some(record) = records.next() {
            if let Ok(cells) = &record.cells {
                finder.take(record.line, &self.sorted(cells));
            }
        }
    }

    fn may_end_in_summary(&self, tail: &str) -> bool {
        let mut records = Records::new(tail, 0, 1, self.heading.separator);
        let rows: Vec<Vec<Cow<str>>> =
            std::iter::from_fn(|| records.next()).filter_map(|record| record.cells.ok()).collect();
        let last: Vec<RowCells> =
            rows[rows.len().saturating_sub(TAIL_ROWS)..].iter().map(|cells| self.sorted(cells)).collect();
        may_end_in_summary(&self.reader, &last)
    }
}
