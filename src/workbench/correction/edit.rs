//! Changing one row of a plain file.

use super::replay::PastCorrection;
use super::row_is_gone;
use super::writing::file_of;
use crate::graded_rows::RowKey;
use crate::workspace::Workspace;
use engine::base::names::fold_name;
use engine::base::problem::{Problem, Problems};
use readings::{TextRow, TextTable};
use serde::Deserialize;
use tsify::Tsify;

const DISPUTED: &str = "disputed";

#[derive(Deserialize, Tsify)]
pub struct Correction {
    pub set: usize,
    /// With none, the row is added at the end.
    pub row: Option<RowKey>,
    /// In the order of the headings. With none, the row is removed.
    pub cells: Vec<String>,
    /// The reason for a new dispute.
    pub dispute: Option<String>,
}

impl Workspace {
    pub(crate) fn correct(&mut self, correction: &Correction) -> Result<(), Problems> {
        let old_table = self.table(correction.set)?;
        let old_row = match &correction.row {
            Some(key) => Some(old_table.keys.iter().position(|other| other == key).ok_or_else(row_is_gone)?),
            None => None,
        };
        let past = PastCorrection::new(&old_table.text, old_row, correction);

        let mut file = self.make_plain(correction.set)?;
        // A summary is not in the plain file, so what it is changed to is put back in its place.
        let position =
            old_row.map_or(Err(file.old_rows.len()), |old_row| file.old_rows.binary_search(&old_row));
        let position = position.unwrap_or_else(|position| {
            let row = old_row
                .map_or_else(|| row_after(file.table.rows.last()), |row| old_table.text.rows[row].clone());
            file.table.rows.insert(position, row);
            position
        });
        change_row(&mut file.table, position, correction);
        file.table.rows.retain(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()));
        if file.table.rows.is_empty() {
            return Err(Problem::new("the only row cannot be removed").into());
        }
        self.write(file.path, file_of(&file.table)?);

        let Some(mut setup) = self.focus.setup.clone() else { return Ok(()) };
        setup.corrections.push(past);
        self.set_up(setup)
    }
}

fn row_after(last: Option<&TextRow>) -> TextRow {
    let after =
        |last: &TextRow| TextRow { sheet: last.sheet.clone(), line: last.line + 1, ..TextRow::default() };
    last.map(after).unwrap_or_default()
}

fn change_row(table: &mut TextTable, position: usize, correction: &Correction) {
    let row = &mut table.rows[position];
    row.cells.clone_from(&correction.cells);
    row.is_short = false;
    if let Some(reason) = &correction.dispute {
        let column = disputed_column(table);
        let cells = &mut table.rows[position].cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column].clone_from(reason);
    }
}

/// Adds the column if it is missing.
fn disputed_column(table: &mut TextTable) -> usize {
    if let Some(column) = table.headings.iter().position(|heading| fold_name(heading) == DISPUTED) {
        return column;
    }
    let column = table.headings.len();
    table.headings.push(DISPUTED.to_owned());
    // A cell too many must not become a reason.
    for row in table.rows.iter_mut().filter(|row| row.cells.len() > column) {
        row.cells.insert(column, String::new());
    }
    column
}
