//! The top of a file, as text.

use std::collections::BTreeSet;

use super::statistics::Label;
use super::tries::{count_tries, split_number};
use crate::base::names::{fold, tidy};
use crate::schema::{Decimal, Style};

/// A file's column names and first rows, as text, read with no schema.
#[derive(Default)]
pub(crate) struct Preview {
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

    /// Drops the rows that say nothing of what the columns hold: those with nothing in these columns, and those
    /// labelled as summaries. Returns the columns with a label that may be a name after all.
    pub fn keep_readings(&mut self, seen: &[usize]) -> BTreeSet<usize> {
        let (names, mut doubtful) = (&self.names, BTreeSet::new());
        let is_column = |word: &str| names.iter().any(|name| fold(name) == fold(word));
        let label = |row: &Vec<String>| {
            row.iter().enumerate().find_map(|(column, cell)| {
                Some((column, Label::of(cell, &is_column).filter(|label| label.is_bare)?))
            })
        };
        self.rows.retain(|row| {
            seen.iter().filter_map(|column| row.get(*column)).any(|cell| !cell.trim().is_empty())
        });
        let last_plain = self.rows.iter().rposition(|row| label(row).is_none());
        let mut index = 0;
        self.rows.retain(|row| {
            index += 1;
            match (label(row), last_plain) {
                (Some((column, label)), Some(last)) if label.is_telling || index > last => {
                    doubtful.insert(column);
                    false
                }
                _ => true,
            }
        });
        doubtful
    }
}
