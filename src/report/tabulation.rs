//! The answers of `calc` as whole tables, for a wiki, a forum or a grid.

use super::answers::Row;
use super::csv::{Sheet, text};
use super::terminal::{Grid, Screen};
use crate::base::escape::{markdown, wikitext};
use crate::base::wording::joined;
use crate::calculator::{Answer, Calculator};
use crate::schema::{Cell, Field};
use std::collections::HashMap;
use std::io::{self, Write};

pub(crate) struct Tabulation {
    caption: Option<String>,
    /// Each with whether its column holds numbers.
    headers: Vec<(String, bool)>,
    rows: Vec<Vec<String>>,
}

fn title(field: &Field) -> String {
    field.label.clone().unwrap_or_else(|| field.name.clone())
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
                .map(|input| answer.inputs[*input].brief())
                .chain(Row::results(calculator, answer))
                .collect()
        };
        Self {
            caption,
            headers: fields.map(|field| (title(field), field.kind.is_numeric())).collect(),
            rows: answers.iter().map(row).collect(),
        }
    }

    /// One for each result that has an answer somewhere. The first of the two ranged inputs runs down, and the second across.
    pub fn grids(calculator: &Calculator, answers: &[Answer], version: Option<&str>) -> Vec<Self> {
        let (ranges, ranged) = (calculator.assignments.range_choices(), &calculator.assignments.ranged);
        let [down, across] = [0, 1].map(|side| &calculator.schema.inputs[ranged[side]]);
        let by_number: HashMap<u64, Vec<String>> =
            answers.iter().map(|answer| (answer.number, Row::results(calculator, answer))).collect();
        let width = ranges[1].count();
        let grid = |(result, field): (usize, &Field)| {
            let cell = |number: u64| {
                by_number.get(&number).map(|results| results[result].clone()).unwrap_or_default()
            };
            let row = |row: u64| {
                [ranges[0].nth(row).brief()]
                    .into_iter()
                    .chain((row * width..(row + 1) * width).map(cell))
                    .collect()
            };
            let corner = (format!("{} \\ {}", title(down), title(across)), down.kind.is_numeric());
            Self {
                caption: Some(joined([title(field).as_str()].into_iter().chain(version), " under ")),
                headers: [corner]
                    .into_iter()
                    .chain((0..width).map(|column| (ranges[1].nth(column).brief(), field.kind.is_numeric())))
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
                .map(|(name, is_numeric)| format!("{}{name}", if *is_numeric { ">" } else { "" })),
        );
        for row in &self.rows {
            grid.row(row);
        }
        screen.grid(grid)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |own: &String| own.parse().map_or_else(|_| text(own), Cell::Number);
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
        writeln!(out, "| {} |", joined(self.headers.iter().map(|(name, _)| markdown(name)), " | "))?;
        writeln!(
            out,
            "| {} |",
            joined(
                self.headers.iter().map(|(_, is_numeric)| if *is_numeric { "---:" } else { "---" }),
                " | "
            )
        )?;
        for row in &self.rows {
            writeln!(out, "| {} |", joined(row.iter().map(|cell| markdown(cell)), " | "))?;
        }
        Ok(())
    }

    pub fn write_wikitext(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{{| class=\"wikitable\"")?;
        if let Some(caption) = &self.caption {
            writeln!(out, "|+ {}", wikitext(caption))?;
        }
        writeln!(out, "! {}", joined(self.headers.iter().map(|(name, _)| wikitext(name)), " !! "))?;
        for row in &self.rows {
            writeln!(out, "|-\n| {}", joined(row.iter().map(|cell| wikitext(cell)), " || "))?;
        }
        writeln!(out, "|}}")
    }
}
