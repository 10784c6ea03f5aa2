//! Remembering each correction, so that it can be made again in a newer copy of the file.
//!
//! A row is known by a hash of the cells that are read. So what the user removed is not kept, and the row is found
//! again even if it has moved, or an unused column has changed.

use super::edit::{Correction, DISPUTED};
use crate::setup::Setup;
use crate::table::SetTable;
use engine::base::names::{fold_name, trim};
use engine::base::seeded::fingerprint;
use readings::TextTable;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct PastCorrection {
    action: Action,
    /// The folded headings of the cells that `hash` is of.
    headings: Vec<String>,
    /// Of the row before it was changed or removed, or of the row that was added.
    hash: String,
    /// How many rows had that hash before. If a newer copy has one fewer, or one more than before a row was added,
    /// the user has made the correction there too.
    twins: usize,
    pub line: u64,
    /// The cells that were set, each with its folded heading.
    cells: Vec<(String, String)>,
    dispute: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Change,
    Remove,
}

impl Setup {
    /// `table` is as it was before the correction, and `row` is the index of the row that it is about.
    pub(super) fn remember(&mut self, correction: &Correction, table: &TextTable, row: usize) {
        let old_cells = table.rows.get(row).map_or(&[][..], |row| &row.cells);
        let line = table
            .rows
            .get(row)
            .map_or_else(|| table.rows.last().map_or(0, |last| last.line + 1), |row| row.line);
        let (mut action, new_cells, dispute) = match correction {
            Correction::Add { cells, .. } => (Action::Add, &cells[..], None),
            Correction::Change { cells, dispute, .. } => (Action::Change, &cells[..], dispute.clone()),
            Correction::Remove { .. } => (Action::Remove, old_cells, None),
        };

        // Editing a row that was added here only changes what is added.
        let adds_this_row = |past: &PastCorrection| {
            past.action == Action::Add
                && hash_of(table, &past.headings, old_cells).as_ref() == Some(&past.hash)
        };
        if let Some(index) = self.corrections.iter().rposition(adds_this_row)
            && action != Action::Add
            && dispute.is_none()
        {
            self.corrections.remove(index);
            if action == Action::Remove {
                return;
            }
            action = Action::Add;
        }

        let all_headings = table.headings.iter().map(|heading| fold_name(heading));
        let is_read =
            |heading: &String| !heading.is_empty() && heading != DISPUTED && !self.leaves_unused(heading);
        let headings: Vec<String> = all_headings.clone().filter(is_read).collect();
        let compared_with = if action == Action::Add { &[][..] } else { old_cells };
        let hashed = if action == Action::Add { new_cells } else { old_cells };
        let hash = hash_of(table, &headings, hashed).unwrap_or_default();
        let is_set =
            |(column, (_, cell)): &(usize, (String, String))| *cell != cell_at(compared_with, *column);
        let cells =
            all_headings.zip(new_cells.iter().cloned()).enumerate().filter(is_set).map(|(_, cell)| cell);
        let twins = rows_with_hash(table, &headings, &hash)
            .filter(|twin| action != Action::Add || *twin != row)
            .count();
        self.corrections.push(PastCorrection {
            action,
            headings,
            hash,
            twins,
            line,
            cells: cells.collect(),
            dispute,
        });
    }
}

impl PastCorrection {
    /// The same correction for this table. `None` if it cannot be made there, or has been made already.
    pub(super) fn for_table(&self, table: &SetTable) -> Option<Correction> {
        let text = &table.text;
        columns_of(text, &self.headings)?;
        let rows: Vec<usize> = rows_with_hash(text, &self.headings, &self.hash).collect();
        if self.action == Action::Add {
            return (rows.len() <= self.twins)
                .then(|| Correction::Add { set: 0, cells: self.set_in(text, &[]) });
        }
        let row = match rows[..] {
            _ if rows.len() < self.twins => return None,
            [only] => only,
            _ => *rows.iter().find(|row| text.rows[**row].line == self.line)?,
        };
        let key = table.keys[row].clone();
        Some(match self.action {
            Action::Remove => Correction::Remove { row: key },
            _ => Correction::Change {
                row: key,
                cells: self.set_in(text, &text.rows[row].cells),
                dispute: self.dispute.clone(),
            },
        })
    }

    /// The row with this correction's cells in place of its own.
    fn set_in(&self, table: &TextTable, cells: &[String]) -> Vec<String> {
        let cell_under = |(column, heading): (usize, &String)| {
            let set = self.cells.iter().find(|(other, _)| *other == fold_name(heading));
            set.map_or(cell_at(cells, column), |(_, cell)| cell).to_owned()
        };
        table.headings.iter().enumerate().map(cell_under).collect()
    }
}

fn cell_at(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", String::as_str)
}

/// `None` if the table lacks one of these headings.
fn hash_of(table: &TextTable, headings: &[String], cells: &[String]) -> Option<String> {
    Some(hash_of_columns(&columns_of(table, headings)?, cells))
}

fn columns_of(table: &TextTable, headings: &[String]) -> Option<Vec<usize>> {
    headings
        .iter()
        .map(|heading| table.headings.iter().position(|other| fold_name(other) == *heading))
        .collect()
}

fn hash_of_columns(columns: &[usize], cells: &[String]) -> String {
    let bytes = columns.iter().flat_map(|column| trim(cell_at(cells, *column)).bytes().chain([0]));
    format!("{:016x}", fingerprint(bytes.map(u64::from)))
}

fn rows_with_hash(table: &TextTable, headings: &[String], hash: &str) -> impl Iterator<Item = usize> {
    let columns = columns_of(table, headings).unwrap_or_default();
    (0..table.rows.len()).filter(move |row| hash_of_columns(&columns, &table.rows[*row].cells) == hash)
}
