//! Remembering what became of each row that was corrected, so that a newer copy of the file can be corrected too.
//!
//! A row is known by a hash of the cells that are read. So what the user removed is not kept, and the row is found
//! again even if it has moved, or an unused column has changed.

use super::edit::DISPUTED;
use crate::setup::Setup;
use engine::base::names::{fold_name, trim};
use engine::base::seeded::fingerprint;
use readings::{TextRow, TextTable};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// All that was done to one row, however many edits it took.
#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PastCorrection {
    pub(super) place: RowPlace,
    pub(super) is_added: bool,
    pub(super) is_removed: bool,
    /// The columns that the hashes are of.
    pub(super) read_columns: Vec<String>,
    /// One for each state that the row has been in, with the latest last.
    pub(super) hashes: Vec<String>,
    /// The cells that were set, each after the name of its column.
    pub(super) cells: Vec<(String, String)>,
    /// Kept if a copy could not be corrected, since the table that they were counted in is then gone.
    pub(super) twins_when_set_aside: Option<Vec<usize>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct RowPlace {
    pub sheet: Option<String>,
    pub line: u64,
}

impl RowPlace {
    pub(super) fn of(row: &TextRow) -> Self {
        Self { sheet: row.sheet.as_deref().map(str::to_owned), line: row.line }
    }
}

impl PastCorrection {
    pub(super) fn cell_set_in(&self, column: &str) -> Option<&str> {
        self.cells.iter().find(|(other, _)| other == column).map(|(_, cell)| cell.as_str())
    }

    /// Whether this is the row as the correction left it.
    pub(super) fn gave(&self, row: &TextRow, columns: &Columns) -> bool {
        !self.is_removed
            && self.place == RowPlace::of(row)
            && self.hashes.last() == Some(&columns.hash(&self.read_columns, row))
    }
}

impl Setup {
    /// `before` is `None` for a new row, and `after` is `None` for a removed one.
    pub(super) fn remember(&mut self, table: &TextTable, before: Option<&TextRow>, after: Option<&TextRow>) {
        let columns = Columns::of(table);
        let Some(row) = before.or(after) else { return };
        let earlier =
            before.and_then(|row| self.corrections.iter().position(|past| past.gave(row, &columns)));
        let index = earlier.unwrap_or_else(|| {
            let read_columns = self.read_columns(table, &columns);
            self.corrections.push(PastCorrection {
                place: RowPlace::of(row),
                is_added: before.is_none(),
                is_removed: false,
                hashes: vec![columns.hash(&read_columns, row)],
                read_columns,
                cells: Vec::new(),
                twins_when_set_aside: None,
            });
            self.corrections.len() - 1
        });

        let past = &mut self.corrections[index];
        past.twins_when_set_aside = None;
        match after {
            Some(after) => {
                let hash = columns.hash(&past.read_columns, after);
                past.hashes.retain(|other| *other != hash);
                past.hashes.push(hash);
                for column in &columns.names {
                    let cell = columns.cell(after, column);
                    if cell != before.map_or("", |row| columns.cell(row, column)) {
                        past.cells.retain(|(other, _)| other != column);
                        past.cells.push((column.clone(), cell.to_owned()));
                    }
                }
            }
            // An equal row in a newer copy is then a new reading.
            None if past.is_added => drop(self.corrections.remove(index)),
            None => {
                past.is_removed = true;
                past.cells.clear();
            }
        }
    }

    fn read_columns(&self, table: &TextTable, columns: &Columns) -> Vec<String> {
        let is_read =
            |heading: &str| !heading.is_empty() && heading != DISPUTED && !self.leaves_unused(heading);
        let named = table.headings.iter().zip(&columns.names);
        named.filter(|(heading, _)| is_read(&fold_name(heading))).map(|(_, name)| name.clone()).collect()
    }
}

/// Finds a table's cells by name, since a newer copy may have its columns in another order.
pub(super) struct Columns {
    /// The folded headings. A repeated one is numbered.
    pub names: Vec<String>,
}

impl Columns {
    pub fn of(table: &TextTable) -> Self {
        let folded: Vec<String> = table.headings.iter().map(|heading| fold_name(heading)).collect();
        let name_of = |(index, heading): (usize, &String)| match folded[..index]
            .iter()
            .filter(|earlier| *earlier == heading)
            .count()
        {
            0 => heading.clone(),
            repeats => format!("{heading} ({})", repeats + 1),
        };
        Self { names: folded.iter().enumerate().map(name_of).collect() }
    }

    /// Empty if there is no such column.
    pub fn cell<'a>(&self, row: &'a TextRow, column: &str) -> &'a str {
        let index = self.names.iter().position(|name| name == column);
        index.and_then(|index| row.cells.get(index)).map_or("", String::as_str)
    }

    pub fn hash(&self, columns: &[String], row: &TextRow) -> String {
        let bytes = columns.iter().flat_map(|column| unpadded(self.cell(row, column)).bytes().chain([0]));
        format!("{:016x}", fingerprint(bytes.map(u64::from)))
    }
}

/// A sheet may write the `92` that was typed here as `92.0`. Three zeros stay, as they may be thousands.
pub(super) fn unpadded(cell: &str) -> &str {
    let cell = trim(cell);
    [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell)
}
