//! The top of a file, as text.

use std::collections::BTreeSet;

use super::labels::Label;
use super::summaries::{Figure, RowFigures, find_summaries};
use super::tries::{count_tries, split_number};
use engine::base::names::{fold, tidy, trim};
use engine::schema::{Decimal, Field, Kind, REMARK_COLUMNS, Raw, Style, unit_of};

/// A file's column names and first rows, as text, read with no schema.
#[derive(Default)]
pub struct Preview {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Of delimited text.
    pub separator: Option<u8>,
}

impl Preview {
    pub(super) const ROWS: usize = 5000;

    pub(super) fn add_row<'a>(&mut self, cells: impl Iterator<Item = (&'a String, String)>) {
        let mut row = Vec::new();
        for (name, text) in cells {
            let column = self.names.iter().position(|own| own == name).unwrap_or(self.names.len());
            if column == self.names.len() {
                self.names.push(name.clone());
            }
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
        self.rows.push(row);
    }

    pub fn style(&self, decimal: Option<Decimal>) -> Style {
        Style { decimal, ..Style::default() }.separated_by(self.separator.unwrap_or(b','))
    }

    pub fn cells(&self, column: usize) -> Vec<String> {
        self.rows.iter().map(|row| row.get(column).map(|cell| tidy(cell)).unwrap_or_default()).collect()
    }

    /// The numbers of the columns that are this name with a number.
    fn numbers_of(&self, stem: &str) -> BTreeSet<u32> {
        self.names
            .iter()
            .filter_map(|name| split_number(name))
            .filter(|(own, _)| fold(own) == fold(stem))
            .map(|(_, number)| number)
            .collect()
    }

    /// The name that the column holds a try of, if it may hold one.
    pub fn try_stem(&self, column: usize) -> Option<&str> {
        let (stem, _) = split_number(&self.names[column])?;
        count_tries(&self.numbers_of(stem), self.names.iter().any(|name| fold(name) == fold(stem)))
            .then_some(stem)
    }

    /// Leaves one column for the tries of each output, and one for each input that is numbered with them.
    /// `is_named` says whether a name is wanted as it stands.
    pub fn merge_tries(&mut self, is_output: &dyn Fn(&str) -> bool, is_named: &dyn Fn(&str) -> bool) {
        let free = |column: &usize| !is_named(&self.names[*column]);
        let stems: Vec<(usize, String)> = (0..self.names.len())
            .filter(free)
            .filter_map(|column| Some((column, self.try_stem(column)?.to_owned())))
            .collect();
        let tried: BTreeSet<u32> = stems
            .iter()
            .filter(|(_, stem)| is_output(stem))
            .flat_map(|(_, stem)| self.numbers_of(stem))
            .collect();
        let merged: Vec<&(usize, String)> =
            stems.iter().filter(|(_, stem)| is_output(stem) || self.numbers_of(stem) == tried).collect();
        let originals = self.rows.clone();
        for (column, stem) in merged {
            let home = self.names.iter().position(|name| fold(name) == fold(stem)).unwrap_or(*column);
            self.names[*column] = if home == *column { stem.clone() } else { String::new() };
            for row in originals.iter().filter(|row| home != *column && row.len() > home.max(*column)) {
                let mut own = row.clone();
                own.swap(home, *column);
                self.rows.extend((!own[home].trim().is_empty()).then_some(own));
            }
        }
    }

    /// Drops the rows that say nothing of what the columns hold: those with no value seen, and summaries.
    pub fn keep_readings(&mut self, is_output: &dyn Fn(&str) -> bool) {
        let is_seen =
            |name: &String| is_output(name) || split_number(name).is_some_and(|(stem, _)| is_output(stem));
        let outputs: Vec<bool> = self.names.iter().map(is_seen).collect();
        let summaries = find_summaries(|finder| {
            (0..)
                .zip(&self.rows)
                .for_each(|(position, row)| finder.take(position, self.figures(row, &outputs)));
        });
        let rows = (0..).zip(std::mem::take(&mut self.rows));
        let readings =
            rows.filter(|(position, row)| has_value_seen(row, &outputs) && !summaries.contains_key(position));
        self.rows = readings.map(|(_, row)| row).collect();
    }

    /// `outputs` says of each column whether it holds values seen.
    fn figures(&self, row: &[String], outputs: &[bool]) -> Option<RowFigures> {
        if !has_value_seen(row, outputs) {
            return None;
        }
        let is_column = |word: &str| self.names.iter().any(|name| fold(name) == fold(word));
        let mut figures = RowFigures { numbers: Vec::new(), labels: Vec::new(), lacks_input: true };
        for (column, (cell, name)) in row.iter().zip(&self.names).enumerate() {
            if trim(cell).is_empty()
                || REMARK_COLUMNS.iter().any(|remark| remark.eq_ignore_ascii_case(trim(name)))
            {
                continue;
            }
            let is_input = !outputs[column];
            let field =
                Field { unit: Some(unit_of(cell).unwrap_or("%").to_owned()), ..Field::new("", Kind::Number) };
            if let Some((value, step)) = field.figure(&Raw::text(cell), self.style(None)) {
                figures.numbers.push(Figure { column, value: value.to_f64(), step: step.to_f64(), is_input });
            }
            figures.labels.extend(Label::of(cell, &is_column));
            figures.lacks_input &= !is_input;
        }
        Some(figures)
    }
}

fn has_value_seen(row: &[String], outputs: &[bool]) -> bool {
    row.iter().zip(outputs).any(|(cell, is_output)| *is_output && !trim(cell).is_empty())
}
