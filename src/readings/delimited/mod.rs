//! CSV, TSV and their kin.

mod heading;
mod plain;
mod records;

pub(crate) use heading::Heading;
pub(super) use records::{ENCODING_HELP, Record, Records, Scan, cell_span, scan_record};

use super::chunks::{Chunk, Chunks};
use super::scan::{Job, Jobs, ready};
use super::{Layout, Piece, Row, RowReader, Set};
use crate::base::names::trim;
use crate::base::problem::{Problem, Problems};
use crate::base::wording::counted;
use crate::schema::Raw;
use std::borrow::Cow;
use std::sync::Arc;

/// Everything needed to read any chunk of one file.
struct Sheet {
    set: Arc<Set>,
    reader: RowReader,
    heading: Heading,
    layout: Layout,
}

pub(super) fn jobs(set: Arc<Set>, mut reader: RowReader) -> Result<Jobs, Problems> {
    let mut chunks = Chunks::open(&set)?;
    let head = String::from_utf8_lossy(chunks.head()?);
    let heading = Heading::find(&head, &|name| reader.is_column(name), &set.name)?;
    reader.style.semicolons = heading.separator == b';';

    let mut opening = Piece::new(&set);
    let (layout, objections) = Layout::of(&heading.names, &reader);
    let header = head[heading.start..heading.end].trim_end_matches(['\n', '\r']);
    for (column, problem) in objections {
        let span = column.map_or(0..header.len(), |column| cell_span(header, heading.separator, column));
        opening.problems.push(problem.at(set.place().at(heading.line)).quoting(header, span));
    }
    let Some(layout) = layout else { return Err(opening.problems) };
    let sheet = Arc::new(Sheet { set, reader, heading, layout });
    sheet.refuse_readings_above(&head, &mut opening.problems);

    chunks.skip_to_line(sheet.heading.next_line);
    chunks.separator = Some(sheet.heading.separator);
    let rest = chunks.map(move |chunk| {
        let sheet = sheet.clone();
        Box::new(move || {
            vec![chunk.map_or_else(|problem| Piece::failed(&sheet.set, problem), |chunk| sheet.read(&chunk))]
        }) as Job
    });
    Ok(Box::new(std::iter::once(ready(opening)).chain(rest)))
}

impl Sheet {
    fn refuse_readings_above(&self, head: &str, problems: &mut Problems) {
        let mut titles = Records::new(&head[..self.heading.start], 0, 1, self.heading.separator);
        while let Some(record) = titles.next() {
            if self.row(&record, &mut Problems::default()).is_some_and(|row| self.reader.is_reading(&row)) {
                let problem = super::layout::above_header().at(self.set.place().at(record.line));
                problems.push(problem.quoting(record.text, 0..record.text.len()));
            }
        }
    }

    fn read(&self, chunk: &Chunk) -> Piece {
        let mut piece = Piece::new(&self.set);
        piece.bytes = chunk.bytes.len() as u64;
        let text = chunk.text();
        if plain::read(self, &text, chunk.first_line, &mut piece) {
            return piece;
        }
        let mut records = Records::new(&text, 0, chunk.first_line, self.heading.separator);
        while let Some(mut record) = records.next() {
            let (separator, width) = (self.heading.separator, self.heading.names.len());
            if record.cells.as_ref().is_ok_and(|cells| record.swallows_rows(cells, separator, width)) {
                let quote = record.text.lines().next().and_then(|line| line.rfind('"')).unwrap_or(0);
                record.cells = Err((Record::swallowed_rows(), quote..quote + 1));
                records.resume_inside(&record);
            }
            if let Some(row) = self.row(&record, &mut piece.problems) {
                piece.push(&self.reader.schema, record.line, row);
            }
        }
        piece
    }

    /// None for an empty row, and for one with problems.
    fn row(&self, record: &Record, problems: &mut Problems) -> Option<Row> {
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
