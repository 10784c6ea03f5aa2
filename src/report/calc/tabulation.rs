//! The answers of `calc` as whole tables, for a wiki, a forum or `--grid`.

use crate::formats::csv::{CsvWriter, text_cell};
use crate::formats::markdown::{table_header, table_row};
use crate::formats::table::{Column, Table};
use crate::formats::terminal::Screen;
use crate::phrases::predictions;
use engine::base::escape::{markdown, wikitext};
use engine::base::wording::joined;
use engine::schema::{Cell, Field};
use project::calculator::{Answer, Calculator};
use std::collections::HashMap;
use std::io::{self, Write};

pub struct Tabulation {
    caption: Option<String>,
    headers: Vec<Header>,
    rows: Vec<Vec<Entry>>,
}

struct Header {
    entry: Entry,
    is_numeric: bool,
}

/// One cell of the table, both as people read it and as a spreadsheet holds it.
#[derive(Clone)]
struct Entry {
    words: String,
    cell: Cell,
}

impl Entry {
    fn of(cell: Cell) -> Self {
        let words = if cell == Cell::Blank { String::new() } else { cell.brief() };
        Self { words, cell }
    }
}

fn output_entries(calculator: &Calculator, answer: &Answer) -> Vec<Entry> {
    let outputs = calculator.results().into_iter().zip(&answer.outputs);
    outputs
        .map(|(field, possible)| Entry {
            words: predictions::summary(field, possible),
            cell: predictions::as_cell(possible),
        })
        .collect()
}

/// `Range (m)`
fn title(field: &Field) -> String {
    let name = field.label.as_ref().unwrap_or(&field.name);
    match &field.unit {
        Some(unit) => format!("{name} ({unit})"),
        None => name.clone(),
    }
}

impl Tabulation {
    /// A row for each answer, with the ranged inputs. If no input is ranged, it has those that were given.
    pub fn listing(calculator: &Calculator, answers: &[Answer], caption: Option<String>) -> Self {
        let assignments = calculator.assignments;
        let inputs: Vec<usize> = if assignments.ranged.is_empty() {
            (0..assignments.given.len()).filter(|input| assignments.given[*input].is_some()).collect()
        } else {
            assignments.ranged.clone()
        };
        let fields = inputs.iter().map(|input| &calculator.schema.inputs[*input]).chain(calculator.results());
        let headers = fields
            .map(|field| Header {
                entry: Entry::of(text_cell(title(field))),
                is_numeric: field.kind.is_numeric(),
            })
            .collect();
        let mut rows = Vec::new();
        for answer in answers {
            let mut row: Vec<Entry> =
                inputs.iter().map(|input| Entry::of(answer.inputs[*input].clone())).collect();
            row.extend(output_entries(calculator, answer));
            rows.push(row);
        }
        Self { caption, headers, rows }
    }

    /// A grid for each output that has some answer. The first ranged input runs down, and the second across.
    pub fn grids(calculator: &Calculator, answers: &[Answer], version: Option<&str>) -> Vec<Self> {
        let by_combination: HashMap<u64, Vec<Entry>> =
            answers.iter().map(|answer| (answer.number, output_entries(calculator, answer))).collect();
        let mut grids = Vec::new();
        for (output, field) in calculator.results().into_iter().enumerate() {
            if !answers.iter().any(|answer| answer.outputs[output].is_ok()) {
                continue;
            }
            let caption = match version {
                Some(version) => format!("{} under {version}", title(field)),
                None => title(field),
            };
            let entry_at = |combination: u64| match by_combination.get(&combination) {
                Some(entries) => entries[output].clone(),
                None => Entry::of(Cell::Blank),
            };
            grids.push(Self::grid(calculator, field, caption, entry_at));
        }
        grids
    }

    /// Combinations are numbered row by row, from 0.
    fn grid(
        calculator: &Calculator,
        output: &Field,
        caption: String,
        entry_at: impl Fn(u64) -> Entry,
    ) -> Self {
        let ranged = &calculator.assignments.ranged;
        let down = &calculator.schema.inputs[ranged[0]];
        let across = &calculator.schema.inputs[ranged[1]];
        let choices = calculator.assignments.range_choices();
        let down_values = &choices[0];
        let across_values = &choices[1];
        let width = across_values.count();

        let corner = text_cell(format!("{} \\ {}", title(down), title(across)));
        let mut headers = vec![Header { entry: Entry::of(corner), is_numeric: down.kind.is_numeric() }];
        for column in 0..width {
            headers.push(Header {
                entry: Entry::of(across_values.nth(column)),
                is_numeric: output.kind.is_numeric(),
            });
        }
        let mut rows = Vec::new();
        for index in 0..down_values.count() {
            let mut row = vec![Entry::of(down_values.nth(index))];
            row.extend((0..width).map(|column| entry_at(index * width + column)));
            rows.push(row);
        }
        Self { caption: Some(caption), headers, rows }
    }

    fn in_words(&self) -> Table<'_> {
        let columns = self
            .headers
            .iter()
            .map(|header| Column { title: &header.entry.words, is_numeric: header.is_numeric });
        let rows = self.rows.iter().map(|row| row.iter().map(|entry| entry.words.clone()).collect());
        Table { columns: columns.collect(), rows: rows.collect() }
    }

    pub fn show(&self, screen: &mut Screen) -> io::Result<()> {
        if let Some(caption) = &self.caption {
            screen.heading(caption)?;
        }
        screen.table(&self.in_words())
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        // The caption takes the first row, so the headers are an ordinary row after it.
        let mut csv = CsvWriter::new(out, &self.caption)?;
        csv.row(self.headers.iter().map(|header| header.entry.cell.clone()))?;
        for row in &self.rows {
            csv.row(row.iter().map(|entry| entry.cell.clone()))?;
        }
        csv.finish()
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(caption) = &self.caption {
            writeln!(out, "**{}**\n", markdown(caption))?;
        }
        let table = self.in_words();
        write!(out, "{}", table_header(&table.columns))?;
        for row in &table.rows {
            write!(out, "{}", table_row(row))?;
        }
        Ok(())
    }

    pub fn write_wikitext(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{{| class=\"wikitable\"")?;
        if let Some(caption) = &self.caption {
            writeln!(out, "|+ {}", wikitext(caption))?;
        }
        let table = self.in_words();
        writeln!(out, "! {}", joined(table.columns.iter().map(|column| wikitext(column.title)), " !! "))?;
        for row in &table.rows {
            writeln!(out, "|-\n| {}", joined(row.iter().map(|words| wikitext(words)), " || "))?;
        }
        writeln!(out, "|}}")
    }
}
