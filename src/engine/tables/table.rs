//! A CSV file of constants, for a formula's `table` or a config's `lookup`.

use super::heading::Heading;
use super::records::{Record, Records, cell_span};
use crate::base::names::{suggestion, trim};
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::{counted, joined};
use crate::number::Number;
use crate::schema::{Cell, Field, Raw, Style};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Debug)]
pub struct Table {
    pub source: Source,
    pub heading: Heading,
    /// Every cell's text, end to end and row by row.
    texts: String,
    ends: Vec<usize>,
    row_spans: Vec<Range<usize>>,
}

impl Table {
    pub fn parse(source: Source, is_known: &dyn Fn(&str) -> bool) -> Result<Self, Problems> {
        let heading = Heading::find(&source.text, is_known, &source.name)?;
        let (mut texts, mut ends, mut row_spans) = (String::new(), Vec::new(), Vec::new());
        let mut problems = Problems::default();
        let mut records = Records::new(&source.text, heading.end, heading.next_line, heading.separator);
        while let Some(record) = records.next_record() {
            let width = heading.names.len();
            let fault = match &record.cells {
                Ok(cells) if cells.iter().all(|cell| trim(cell).is_empty()) => continue,
                Ok(cells) if record.swallows_rows(cells, heading.separator, width) => {
                    Record::swallowed_rows()
                }
                Ok(cells) if !heading.fits(cells, &|_| false) => Problem::new(format!(
                    "this row has {}, and the header has {width}",
                    counted(cells.len(), "cell")
                )),
                Ok(cells) => {
                    for column in 0..width {
                        texts.push_str(cells.get(column).map_or("", |cell| trim(cell)));
                        ends.push(texts.len());
                    }
                    row_spans.push(record.start..record.start + record.text.len());
                    continue;
                }
                Err((problem, _)) => problem.clone(),
            };
            problems.push(source.locate(record.start..record.start + record.text.len(), fault));
        }
        drop(records);
        problems.or(Self { source, heading, texts, ends, row_spans })
    }

    pub fn row_count(&self) -> usize {
        self.row_spans.len()
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let index = row * self.heading.names.len() + column;
        &self.texts[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn row_span(&self, row: usize) -> Range<usize> {
        self.row_spans[row].clone()
    }

    /// Whether the first heading names no column, as in a grid: it is blank, or reads like `attacker \ defender`.
    pub fn has_bare_corner(&self) -> bool {
        self.heading
            .names
            .first()
            .is_some_and(|corner| trim(corner).is_empty() || corner.contains(['\\', '/', '→', '↓']))
    }

    pub fn column_for(&self, field: &Field) -> Result<usize, Problem> {
        let names = &self.heading.names;
        let mut matching = (0..names.len()).filter(|column| field.answers_to(&names[*column]));
        let problem = match (matching.next(), matching.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => {
                Problem::new(format!("{} has two columns `{}`", self.source.name, field.name))
            }
            (None, _) => Problem::new(format!("{} has no column `{}`", self.source.name, field.name))
                .maybe_help(suggestion(&field.name, names.iter().map(|name| trim(name)))),
        };
        Err(self.source.locate(self.heading.start..self.heading.end, problem))
    }

    pub fn read_cell(&self, row: usize, column: usize, field: &Field) -> Result<Cell, Problem> {
        let style = Style { semicolons: self.heading.separator == b';', ..Style::AUTHORED };
        field.read(&Raw::text(self.text(row, column)), style).map_err(|problem| {
            self.source.locate(self.cell_span(row, column), problem.about(trim(&self.heading.names[column])))
        })
    }

    pub fn cell_span(&self, row: usize, column: usize) -> Range<usize> {
        let span = self.row_span(row);
        let cell = cell_span(&self.source.text[span.clone()], self.heading.separator, column);
        span.start + cell.start..span.start + cell.end
    }

    /// The text at `span` with new numbers in these cells, each given by its row and column, in order.
    pub fn with_numbers<'a>(
        &self,
        span: Range<usize>,
        cells: impl Iterator<Item = (&'a (usize, usize), &'a Number)>,
    ) -> String {
        let (mut text, mut position) = (String::new(), span.start);
        for ((row, column), number) in cells {
            let cell = self.cell_span(*row, *column);
            // Three decimals would read two ways in a file with semicolons.
            let is_in_doubt = self.heading.separator == b';' && number.decimal_places() == Some(3);
            text.extend([
                &self.source.text[position..cell.start],
                &number.to_string(),
                if is_in_doubt { "0" } else { "" },
            ]);
            position = cell.end;
        }
        text + &self.source.text[position..span.end]
    }

    pub fn read_column(&self, column: usize, field: &Field) -> Result<Vec<Cell>, Problems> {
        let mut problems = Problems::default();
        let cells = (0..self.row_count())
            .filter_map(|row| problems.keep(self.read_cell(row, column, field)))
            .collect();
        problems.or(cells)
    }

    /// Each row by its keys, in folded form.
    pub fn index(&self, columns: &[usize], fields: &[&Field]) -> Result<HashMap<Vec<Cell>, usize>, Problems> {
        let keys = columns.iter().zip(fields).map(|(column, field)| self.read_column(*column, field));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let mut problems = Problems::default();
        let mut rows = HashMap::new();
        for row in 0..self.row_count() {
            let key: Vec<Cell> = keys.iter().map(|cells| cells[row].folded()).collect();
            if key.contains(&Cell::Blank) {
                problems.push(self.source.problem(self.row_span(row), "this row has a blank key"));
            } else if let Some(first) = rows.insert(key, row) {
                let name = joined(keys.iter().map(|cells| &cells[row]), ", ");
                let first = self.source.place(self.row_spans[first].start);
                problems.push(
                    self.source
                        .problem(self.row_span(row), format!("`{name}` already has a row, at {first}")),
                );
            }
        }
        problems.or(rows)
    }
}
