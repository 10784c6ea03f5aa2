//! A CSV file of constants, for a formula's `table` or a config's `lookup`.

use super::header::TableHeader;
use super::records::{Record, Records};
use super::scan::cell_span;
use crate::base::names::{suggestion, trim};
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::{counted, joined};
use crate::number::Number;
use crate::schema::{Cell, Field, NumberStyle, RawCell};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

/// A table's cells as text. They are read as values only when a field is given for their column.
#[derive(Debug)]
pub struct Table {
    pub source: Source,
    pub header: TableHeader,
    /// Every cell's text, end to end and row by row.
    texts: String,
    /// Where each cell's text ends in `texts`.
    text_ends: Vec<usize>,
    /// Where each row lies in the source.
    row_spans: Vec<Range<usize>>,
}

impl Table {
    /// `is_known` tells the names that the header is expected to hold.
    pub fn parse(source: Source, is_known: &dyn Fn(&str) -> bool) -> Result<Self, Problems> {
        let header = TableHeader::find(&source.text, is_known, &source.name)?;
        let mut texts = String::new();
        let mut text_ends = Vec::new();
        let mut row_spans = Vec::new();
        let mut problems = Problems::default();
        let mut records = Records::new(&source.text, header.end, header.next_line, header.separator);
        while let Some(record) = records.next_record() {
            if record.cells.as_ref().is_ok_and(|cells| cells.iter().all(|cell| trim(cell).is_empty())) {
                continue;
            }
            let span = record.start..record.start + record.text.len();
            match checked_cells(&record, &header) {
                Ok(cells) => {
                    for column in 0..header.names.len() {
                        texts.push_str(cells.get(column).map_or("", |cell| trim(cell)));
                        text_ends.push(texts.len());
                    }
                    row_spans.push(span);
                }
                Err(problem) => problems.push(source.locate(span, problem)),
            }
        }
        drop(records);
        problems.into_result(Self { source, header, texts, text_ends, row_spans })
    }

    pub fn row_count(&self) -> usize {
        self.row_spans.len()
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let index = row * self.header.names.len() + column;
        let start = if index == 0 { 0 } else { self.text_ends[index - 1] };
        &self.texts[start..self.text_ends[index]]
    }

    pub fn row_span(&self, row: usize) -> Range<usize> {
        self.row_spans[row].clone()
    }

    /// Whether the header's first cell is the corner of a grid and not a column's name. A corner is blank, or reads
    /// like `attacker \ defender`.
    pub fn has_grid_corner(&self) -> bool {
        self.header
            .names
            .first()
            .is_some_and(|corner| trim(corner).is_empty() || corner.contains(['\\', '/', '→', '↓']))
    }

    /// The one column that has this field's name.
    pub fn column_for(&self, field: &Field) -> Result<usize, Problem> {
        let names = &self.header.names;
        let mut matching = (0..names.len()).filter(|column| field.is_called(&names[*column]));
        let problem = match (matching.next(), matching.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => {
                Problem::new(format!("{} has two columns `{}`", self.source.name, field.name))
            }
            (None, _) => Problem::new(format!("{} has no column `{}`", self.source.name, field.name))
                .maybe_help(suggestion(&field.name, names.iter().map(|name| trim(name)))),
        };
        Err(self.source.locate(self.header.start..self.header.end, problem))
    }

    pub fn read_cell(&self, row: usize, column: usize, field: &Field) -> Result<Cell, Problem> {
        let style =
            NumberStyle { separator_is_semicolon: self.header.separator == b';', ..NumberStyle::AUTHORED };
        field.read(&RawCell::text(self.text(row, column)), style).map_err(|problem| {
            self.source.locate(self.cell_span(row, column), problem.about(trim(&self.header.names[column])))
        })
    }

    /// Where a cell lies in the source, quotes included.
    pub fn cell_span(&self, row: usize, column: usize) -> Range<usize> {
        let span = self.row_span(row);
        let cell = cell_span(&self.source.text[span.clone()], self.header.separator, column);
        span.start + cell.start..span.start + cell.end
    }

    /// The source text at `span`, with new numbers in some cells. Each cell is given by its row and column, and they
    /// must come in the order of the text.
    pub fn with_numbers<'a>(
        &self,
        span: Range<usize>,
        cells: impl Iterator<Item = (&'a (usize, usize), &'a Number)>,
    ) -> String {
        let mut text = String::new();
        let mut position = span.start;
        for ((row, column), number) in cells {
            let cell = self.cell_span(*row, *column);
            text.push_str(&self.source.text[position..cell.start]);
            text.push_str(&number.to_string());
            // In a file with semicolons `1.234` could be read as 1234, but `1.2340` could not.
            if self.header.separator == b';' && number.decimal_places() == Some(3) {
                text.push('0');
            }
            position = cell.end;
        }
        text + &self.source.text[position..span.end]
    }

    pub fn read_column(&self, column: usize, field: &Field) -> Result<Vec<Cell>, Problems> {
        let mut problems = Problems::default();
        let cells = (0..self.row_count())
            .filter_map(|row| problems.ok_or_record(self.read_cell(row, column, field)))
            .collect();
        problems.into_result(cells)
    }

    /// Maps the keys of each row to that row. The keys are in these columns, are read as these fields, and are folded.
    pub fn index(&self, columns: &[usize], fields: &[&Field]) -> Result<HashMap<Vec<Cell>, usize>, Problems> {
        let mut key_columns = Vec::new();
        for (column, field) in columns.iter().zip(fields) {
            key_columns.push(self.read_column(*column, field)?);
        }
        let mut problems = Problems::default();
        let mut rows = HashMap::new();
        for row in 0..self.row_count() {
            let key: Vec<Cell> = key_columns.iter().map(|cells| cells[row].folded()).collect();
            if key.contains(&Cell::Blank) {
                problems.push(self.source.problem(self.row_span(row), "this row has a blank key"));
            } else if let Some(earlier_row) = rows.insert(key, row) {
                let name = joined(key_columns.iter().map(|cells| &cells[row]), ", ");
                let place = self.source.place(self.row_spans[earlier_row].start);
                let message = format!("`{name}` already has a row, at {place}");
                problems.push(self.source.problem(self.row_span(row), message));
            }
        }
        problems.into_result(rows)
    }
}

/// The record's cells, if it is one well-formed row that fits under the header.
fn checked_cells<'a>(record: &'a Record, header: &TableHeader) -> Result<&'a [Cow<'a, str>], Problem> {
    let cells = record.cells.as_ref().map_err(|(problem, _)| problem.clone())?;
    let width = header.names.len();
    if record.swallows_rows(cells, header.separator, width) {
        return Err(Record::swallowed_rows_problem());
    }
    if !header.fits(cells, &|_| false) {
        let cell_count = counted(cells.len(), "cell");
        return Err(Problem::new(format!("this row has {cell_count}, and the header has {width}")));
    }
    Ok(cells)
}
