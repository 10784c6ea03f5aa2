//! Finding, in a newer copy of the file, the row that a past correction is about.
//!
//! That row has one of the values that it ever had here, since the user may have corrected their own copy too. But
//! rows repeat, so a row counts only if the newer copy has more like it than the old one had besides.

use super::edit::{Correction, DISPUTED};
use super::history::{Columns, PastCorrection, RowPlace, unpadded};
use crate::table::SetTable;
use readings::{TextRow, TextTable, is_dispute};

pub(super) enum Need {
    Correct(Correction),
    /// With the row, unless it was removed.
    AlreadyMade(Option<RowPlace>),
    RowNotFound,
    ColumnNotFound,
}

/// The table that the newer copy replaces, and the corrections that were made in it.
pub(super) struct Replaced {
    pub table: TextTable,
    pub corrections: Vec<PastCorrection>,
}

impl Replaced {
    /// Changed rows get the first pick of the newer copy's rows, then removed ones, then added ones.
    pub fn corrections_in_order(&self) -> Vec<&PastCorrection> {
        let mut ordered: Vec<_> = self.corrections.iter().collect();
        ordered.sort_by_key(|past| (past.is_added, past.is_removed));
        ordered
    }

    /// `taken` are the rows that other corrections turned out to be about.
    pub fn need(&self, past: &PastCorrection, newer: &SetTable, taken: &[RowPlace]) -> Need {
        let columns = Columns::of(&newer.text);
        if !past.read_columns.iter().all(|column| columns.names.contains(column)) {
            return Need::ColumnNotFound;
        }
        let dispute = past.cell_set_in(DISPUTED).filter(|reason| is_dispute(reason)).map(str::to_owned);
        let Some(index) = self.counterpart(past, &newer.text, taken) else {
            return match (past.is_removed, past.is_added) {
                (true, _) => Need::AlreadyMade(None),
                (false, true) => {
                    let cells = corrected_cells(past, &columns, &TextRow::default());
                    Need::Correct(Correction::Add { set: 0, cells, dispute })
                }
                (false, false) => Need::RowNotFound,
            };
        };

        let (key, row) = (newer.keys[index].clone(), &newer.text.rows[index]);
        let is_set =
            |(column, cell): &(String, String)| unpadded(columns.cell(row, column)) == unpadded(cell);
        if past.is_removed {
            Need::Correct(Correction::Remove { row: key })
        } else if past.cells.iter().all(is_set) {
            Need::AlreadyMade(Some(RowPlace::of(row)))
        } else {
            Need::Correct(Correction::Change {
                row: key,
                cells: corrected_cells(past, &columns, row),
                dispute,
            })
        }
    }

    /// For each hash of the row, how many rows that were never corrected have it too.
    pub fn twins(&self, past: &PastCorrection) -> Vec<usize> {
        let columns = Columns::of(&self.table);
        let is_corrected = |row: &TextRow| self.corrections.iter().any(|other| other.gave(row, &columns));
        let count = |hash: &String| {
            let equal = self.table.rows.iter().filter(|row| columns.hash(&past.read_columns, row) == *hash);
            equal.filter(|row| !is_corrected(row)).count()
        };
        past.twins_when_set_aside.clone().unwrap_or_else(|| past.hashes.iter().map(count).collect())
    }

    /// Of several rows that could be it, takes the one with the same neighbours, or else the nearest.
    fn counterpart(&self, past: &PastCorrection, newer: &TextTable, taken: &[RowPlace]) -> Option<usize> {
        let columns = Columns::of(newer);
        let hashes: Vec<String> =
            newer.rows.iter().map(|row| columns.hash(&past.read_columns, row)).collect();
        let mut candidates = Vec::new();
        for (hash, twins) in past.hashes.iter().zip(self.twins(past)) {
            let is_free = |index: &usize| !taken.contains(&RowPlace::of(&newer.rows[*index]));
            let equal: Vec<usize> =
                (0..hashes.len()).filter(|index| hashes[*index] == *hash).filter(is_free).collect();
            if equal.len() > twins {
                candidates.extend(equal);
            }
        }

        let (above, below) = self.hashes_around(past);
        candidates.into_iter().min_by_key(|index| {
            let place = RowPlace::of(&newer.rows[*index]);
            let is_other_above = index.checked_sub(1).map(|index| &hashes[index]) != above.as_ref();
            let is_other_below = hashes.get(index + 1) != below.as_ref();
            let other_neighbours = usize::from(is_other_above) + usize::from(is_other_below);
            (place.sheet != past.place.sheet, other_neighbours, place.line.abs_diff(past.place.line))
        })
    }

    /// Of the rows above and below the corrected one.
    fn hashes_around(&self, past: &PastCorrection) -> (Option<String>, Option<String>) {
        let columns = Columns::of(&self.table);
        let hash = |row: &TextRow| columns.hash(&past.read_columns, row);
        let sheet =
            || self.table.rows.iter().filter(|row| row.sheet.as_deref() == past.place.sheet.as_deref());
        let above = sheet().rfind(|row| row.line < past.place.line);
        let below = sheet().find(|row| row.line > past.place.line);
        (above.map(hash), below.map(hash))
    }
}

fn corrected_cells(past: &PastCorrection, columns: &Columns, row: &TextRow) -> Vec<String> {
    let cell_in = |column: &String| past.cell_set_in(column).unwrap_or(columns.cell(row, column)).to_owned();
    columns.names.iter().map(cell_in).collect()
}
