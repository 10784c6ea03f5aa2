//! Deciding what a past correction calls for in a newer copy of the file.
//!
//! Rows repeat, and the user may have made the correction in their own copy too. So the rows with the old values and
//! with the new ones are counted, both in the newer copy and in the table that it replaces.

use super::edit::{Correction, DISPUTED};
use super::history::{Columns, PastCorrection, unpadded};
use crate::table::SetTable;
use readings::{TextRow, TextTable, is_dispute};

pub(super) enum Need {
    Correct(Correction),
    AlreadyMade,
    RowNotFound,
    ColumnNotFound,
}

/// The table that the newer copy replaces, and the corrections that were made in it.
pub(super) struct Replaced {
    pub table: TextTable,
    pub corrections: Vec<PastCorrection>,
}

impl Replaced {
    /// Changes come first and additions last, since each step alters the counts that the next one goes by.
    pub fn corrections_in_order(&self) -> Vec<&PastCorrection> {
        let mut ordered: Vec<_> = self.corrections.iter().collect();
        ordered.sort_by_key(|past| (past.hash_before.is_none(), past.hash_after.is_none()));
        ordered
    }

    pub fn need(&self, past: &PastCorrection, newer: &SetTable) -> Need {
        let columns = Columns::of(&newer.text);
        if !past.read_columns.iter().all(|column| columns.names.contains(column)) {
            return Need::ColumnNotFound;
        }
        let old = Matches::of(past, &self.table);
        let new = Matches::of(past, &newer.text);
        let distance = |index: &&usize| {
            let row = &newer.text.rows[**index];
            (row.sheet.as_deref() != past.sheet.as_deref(), row.line.abs_diff(past.line))
        };
        let dispute = past.cell_set_in(DISPUTED).filter(|reason| is_dispute(reason)).map(str::to_owned);
        let change_nearest = |indexes: &[usize]| match indexes.iter().min_by_key(distance) {
            Some(index) => Need::Correct(Correction::Change {
                row: newer.keys[*index].clone(),
                cells: corrected_cells(past, &columns, &newer.text.rows[*index]),
                dispute: dispute.clone(),
            }),
            None => Need::RowNotFound,
        };

        if past.hash_after.is_none() {
            return match new.uncorrected.iter().min_by_key(distance) {
                Some(index) if new.uncorrected.len() > old.uncorrected.len() => {
                    Need::Correct(Correction::Remove { row: newer.keys[*index].clone() })
                }
                _ => Need::AlreadyMade,
            };
        }
        if past.hash_before.is_none() {
            return if new.with_new_values.len() < old.with_new_values.len().max(1) {
                let cells = corrected_cells(past, &columns, &TextRow::default());
                Need::Correct(Correction::Add { set: 0, cells, dispute })
            } else if dispute.is_some() && new.corrected.is_empty() {
                change_nearest(&new.with_new_values)
            } else {
                Need::AlreadyMade
            };
        }

        let has_corrected_row = new.corrected.len() >= old.corrected.len().max(1);
        let is_in_place = new.corrected.iter().any(|index| past.is_at(&newer.text.rows[*index]));
        // Rows that had the old values all along, and were left alone.
        let twins = old.uncorrected.iter().filter(|index| !self.was_corrected(&self.table.rows[**index]));
        if has_corrected_row && (is_in_place || new.uncorrected.len() <= old.uncorrected.len()) {
            Need::AlreadyMade
        } else if new.uncorrected.len() > twins.count() {
            change_nearest(&new.uncorrected)
        } else {
            Need::RowNotFound
        }
    }

    fn was_corrected(&self, row: &TextRow) -> bool {
        self.corrections.iter().any(|past| past.hash_after.is_some() && past.is_at(row))
    }
}

/// The indexes of the rows of one table that a correction could be about.
#[derive(Default)]
struct Matches {
    uncorrected: Vec<usize>,
    /// The cells that are read are as the correction left them.
    with_new_values: Vec<usize>,
    /// So are the other cells that it set, such as a dispute or a note.
    corrected: Vec<usize>,
}

impl Matches {
    fn of(past: &PastCorrection, table: &TextTable) -> Self {
        let columns = Columns::of(table);
        let mut matches = Self::default();
        for (index, row) in table.rows.iter().enumerate() {
            let hash = Some(columns.hash(&past.read_columns, row));
            let is_set =
                |(column, cell): &(String, String)| unpadded(columns.cell(row, column)) == unpadded(cell);
            if hash == past.hash_after {
                matches.with_new_values.push(index);
            }
            if hash == past.hash_after && past.cells.iter().all(is_set) {
                matches.corrected.push(index);
            } else if hash == past.hash_before {
                matches.uncorrected.push(index);
            }
        }
        matches
    }
}

fn corrected_cells(past: &PastCorrection, columns: &Columns, row: &TextRow) -> Vec<String> {
    let cell_in = |column: &String| past.cell_set_in(column).unwrap_or(columns.cell(row, column));
    columns.names.iter().map(|column| cell_in(column).to_owned()).collect()
}
