//! Reading the rows of one file, a record at a time.

use crate::base::names::trim;
use crate::base::problem::{Problem, Problems};
use crate::base::wording::counted;
use crate::columns::Row;
use crate::readings::layout::{Layout, above_header};
use crate::readings::rows::RowReader;
use crate::readings::set::Set;
use crate::schema::Raw;
use crate::tables::{Heading, Record, Records, cell_span};
use std::borrow::Cow;
use std::sync::Arc;

/// Everything needed to read any chunk of one file.
pub(super) struct Sheet {
    pub set: Arc<Set>,
    pub reader: RowReader,
    pub heading: Heading,
    pub layout: Layout,
}

impl Sheet {
    pub fn refuse_readings_above(&self, head: &str, problems: &mut Problems) {
        let mut titles = Records::new(&head[..self.heading.start], 0, 1, self.heading.separator);
        while let Some(record) = titles.next() {
            if self.row(&record, &mut Problems::default()).is_some_and(|row| self.reader.is_reading(&row)) {
                let problem = above_header().at(self.set.place().at(record.line));
                problems.push(problem.quoting(record.text, 0..record.text.len()));
            }
        }
    }

    /// None for an empty row, and for one with problems.
    pub fn row(&self, record: &Record, problems: &mut Problems) -> Option<Row> {
        let mut refuse = |problem: Problem, span| {
            problems.push(problem.at(self.set.place().at(record.line)).quoting(record.text, span));
            None
        };
        let span_of = |column| cell_span(record.text, self.heading.separator, column);
        let cells = match &record.cells {
            Ok(cells) => cells,
            Err((problem, span)) => return refuse(problem.clone(), span.clone()),
        };
        let first = cells.iter().position(|cell| !trim(cell).is_empty())?;
        if let Some(problem) = self.reader.refuse_total(&cells[first], self.layout.slot_of(first)) {
            return refuse(problem, span_of(first));
        }
        let is_remark = |column| {
            self.layout.slot_of(column).is_some_and(|slot| self.reader.remark_slots().contains(&slot))
        };
        if !self.heading.fits(cells, &is_remark) {
            return refuse(self.misfit(cells), 0..record.text.len());
        }
        let raw = |slot: usize| {
            self.layout.columns[slot].and_then(|c| cells.get(c)).map_or(Raw::BLANK, |cell| Raw::text(cell))
        };
        match self.reader.read(&raw) {
            Ok(row) => Some(row),
            // Files pasted end to end repeat their header.
            Err(_)
                if cells.iter().map(|cell| trim(cell)).eq(self
                    .heading
                    .names
                    .iter()
                    .map(|name| trim(name))) =>
            {
                None
            }
            Err(faults) => faults.into_iter().fold(None, |_, (slot, problem)| {
                refuse(problem, self.layout.columns[slot].map_or(0..record.text.len(), span_of))
            }),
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
}
