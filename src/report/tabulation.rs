//! The answers of `calc` as whole tables, for a wiki, a forum or a grid.

use super::answers::Row;
use super::csv::{Sheet, text};
use super::predictions;
use super::terminal::{Grid, Screen};
use engine::base::escape::{markdown, wikitext};
use engine::base::wording::joined;
use engine::schema::{Cell, Field};
use project::calculator::{Answer, Calculator};
use std::collections::HashMap;
use std::io::{self, Write};

/// One cell, as people read it and as a spreadsheet holds it.
#[derive(Clone)]
struct Entry {
    words: String,
    cell: Cell,
}

impl From<Cell> for Entry {
    fn from(cell: Cell) -> Self {
        Self { words: if cell == Cell::Blank { String::new() } else { cell.brief() }, cell }
    }
}

pub struct Tabulation {
    caption: Option<String>,
    /// Each with whether its column holds numbers.
    headers: Vec<(Entry, bool)>,
    rows: Vec<Vec<Entry>>,
}

fn results(calculator: &Calculator, answer: &Answer) -> Vec<Entry> {
    Row::results(calculator, answer)
        .into_iter()
        .zip(&answer.outputs)
        .map(|(words, possible)| Entry { words, cell: predictions::cell(possible) })
        .collect()
}

fn title(field: &Field) -> String {
    let name = field.label.as_ref().unwrap_or(&field.name);
    field.unit.as_ref().map_or(name.clone(), |unit| format!("{name} ({unit})"))
}

impl Tabulation {
    /// A row for each answer. With no ranged input, it shows those that were given.
    pub fn listing(calculator: &Calculator, answers: &[Answer], caption: Option<String>) -> Self {
        let assignments = calculator.assignments;
        let given = (0..assignments.given.len()).filter(|input| assignments.given[*input].is_some());
        let inputs: Vec<usize> =
            if assignments.ranged.is_empty() { given.collect() } else { assignments.ranged.clone() };
        let fields = inputs.iter().map(|input| &calculator.schema.inputs[*input]).chain(calculator.results());
        let row = |answer: &Answer| {
            inputs
                .iter()
                .map(|input| answer.inputs[*input].clone().into())
                .chain(results(calculator, answer))
                .collect()
        };
        Self {
            caption,
            headers: fields.map(|field| (text(title(field)).into(), field.kind.is_numeric())).collect(),
            rows: answers.iter().map(row).collect(),
        }
    }

    /// One for each result that has an answer somewhere. The first of the two ranged inputs runs down, and the second across.
    pub fn grids(calculator: &Calculator, answers: &[Answer], version: Option<&str>) -> Vec<Self> {
        let (ranges, ranged) = (calculator.assignments.range_choices(), &calculator.assignments.ranged);
        let [down, across] = [0, 1].map(|side| &calculator.schema.inputs[ranged[side]]);
        let by_number: HashMap<u64, Vec<Entry>> =
            answers.iter().map(|answer| (answer.number, results(calculator, answer))).collect();
        let width = ranges[1].count();
        let grid = |(result, field): (usize, &Field)| {
            let cell = |number: u64| {
                by_number.get(&number).map_or(Cell::Blank.into(), |results| results[result].clone())
            };
            let row = |row: u64| {
                [ranges[0].nth(row).into()]
                    .into_iter()
                    .chain((row * width..(row + 1) * width).map(cell))
                    .collect()
            };
            let corner =
                (text(format!("{} \\ {}", title(down), title(across))).into(), down.kind.is_numeric());
            Self {
                caption: Some(joined([title(field).as_str()].into_iter().chain(version), " under ")),
                headers: [corner]
                    .into_iter()
                    .chain((0..width).map(|column| (ranges[1].nth(column).into(), field.kind.is_numeric())))
                    .collect(),
                rows: (0..ranges[0].count()).map(row).collect(),
            }
        };
        let has_answer =
            |(result, _): &(usize, &Field)| answers.iter().any(|answer| answer.outputs[*result].is_ok());
        calculator.results().into_iter().enumerate().filter(has_answer).map(grid).collect()
    }

    pub fn show(&self, screen: &mut Screen) -> io::Result<()> {
        if let Some(caption) = &self.caption {
            screen.heading(caption)?;
        }
        let mut grid = Grid::new(
            self.headers
                .iter()
                .map(|(name, is_numeric)| format!("{}{}", if *is_numeric { ">" } else { "" }, name.words)),
        );
        for row in &self.rows {
            grid.row(row.iter().map(|entry| &entry.words));
        }
        screen.grid(grid)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |entry: &Entry| entry.cell.clone();
        let mut sheet = Sheet::new(out, &self.caption)?;
        sheet.row(self.headers.iter().map(|(name, _)| cell(name)))?;
        for row in &self.rows {
            sheet.row(row.iter().map(cell))?;
        }
        sheet.finish()
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(caption) = &self.caption {
            writeln!(out, "**{}**\n", markdown(caption))?;
        }
        writeln!(out, "| {} |", joined(self.headers.iter().map(|(name, _)| markdown(&name.words)), " | "))?;
        writeln!(
            out,
            "| {} |",
            joined(
                self.headers.iter().map(|(_, is_numeric)| if *is_numeric { "---:" } else { "---" }),
                " | "
            )
        )?;
        for row in &self.rows {
            writeln!(out, "| {} |", joined(row.iter().map(|entry| markdown(&entry.words)), " | "))?;
        }
        Ok(())
    }

    pub fn write_wikitext(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{{| class=\"wikitable\"")?;
        if let Some(caption) = &self.caption {
            writeln!(out, "|+ {}", wikitext(caption))?;
        }
        writeln!(out, "! {}", joined(self.headers.iter().map(|(name, _)| wikitext(&name.words)), " !! "))?;
        for row in &self.rows {
            writeln!(out, "|-\n| {}", joined(row.iter().map(|entry| wikitext(&entry.words)), " || "))?;
        }
        writeln!(out, "|}}")
    }
}
