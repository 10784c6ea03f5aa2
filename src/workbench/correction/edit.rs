//! Changing one row of a plain file.

use super::plain_file::PlainFile;
use super::row_is_gone;
use super::writing::file_of;
use crate::graded_rows::RowKey;
use crate::table::SetTable;
use crate::workspace::Workspace;
use engine::base::names::fold_name;
use engine::base::problem::{Problem, Problems};
use readings::{TextRow, TextTable, is_dispute};
use serde::Deserialize;
use tsify::Tsify;

pub(super) const DISPUTED: &str = "disputed";

/// `cells` are in the order of the headings.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Correction {
    Add { set: usize, cells: Vec<String>, dispute: Option<String> },
    Change { row: RowKey, cells: Vec<String>, dispute: Option<String> },
    Remove { row: RowKey },
}

impl Correction {
    fn set(&self) -> usize {
        match self {
            Self::Add { set, .. } => *set,
            Self::Change { row, .. } | Self::Remove { row } => row.set,
        }
    }

    /// The index of the row that it is about. A new row comes after all the others.
    fn row_in(&self, table: &SetTable) -> Result<usize, Problem> {
        match self {
            Self::Add { .. } => Ok(table.keys.len()),
            Self::Change { row, .. } | Self::Remove { row } => {
                table.keys.iter().position(|key| key == row).ok_or_else(row_is_gone)
            }
        }
    }
}

impl Workspace {
    pub(crate) fn correct(&mut self, correction: &Correction) -> Result<(), Problems> {
        let old_table = self.table(correction.set())?;
        let old_row = correction.row_in(&old_table)?;
        let mut file = self.make_plain(correction.set())?;
        let mut counts_before = self.reading_counts(&file.path);

        let row = position_for(old_row, &old_table, &mut file, &mut counts_before);
        let before = (old_row < old_table.keys.len()).then(|| file.table.rows[row].clone());
        let is_removed = apply(correction, row, &mut file.table)?;
        if row < counts_before.len() {
            counts_before[row] = None;
            if is_removed {
                counts_before.remove(row);
            }
        }
        self.write(&file.path, file_of(&file.table)?);
        if let Some(mut setup) = self.focus.setup.clone() {
            setup.remember(&file.table, before.as_ref(), (!is_removed).then(|| &file.table.rows[row]));
            self.set_up(setup)?;
        }

        let has_gained = |(before, after): (Option<usize>, Option<usize>)| before.is_some() && after > before;
        if counts_before.into_iter().zip(self.reading_counts(&file.path)).any(has_gained) {
            let problem = Problem::new("after this change, a column such as Max would be taken for readings");
            return Err(problem
                .help("change this row's cell in that column too, so that it still fits")
                .into());
        }
        Ok(())
    }
}

/// Where the row is in the plain file. A new row is not there yet, and nor is a summary, so room is made for those.
fn position_for(
    old_row: usize,
    old_table: &SetTable,
    file: &mut PlainFile,
    counts: &mut Vec<Option<usize>>,
) -> usize {
    let position = file.old_rows.partition_point(|row| *row < old_row);
    if file.old_rows.get(position) != Some(&old_row) {
        let row =
            old_table.text.rows.get(old_row).cloned().unwrap_or_else(|| row_after(file.table.rows.last()));
        file.table.rows.insert(position, row);
        counts.insert(position.min(counts.len()), None);
    }
    position
}

fn row_after(last: Option<&TextRow>) -> TextRow {
    let after =
        |last: &TextRow| TextRow { sheet: last.sheet.clone(), line: last.line + 1, ..TextRow::default() };
    last.map(after).unwrap_or_default()
}

/// Returns whether the row is gone, as it also is if every cell was emptied.
fn apply(correction: &Correction, row: usize, table: &mut TextTable) -> Result<bool, Problem> {
    table.rows[row].is_short = false;
    table.rows[row].cells = match correction {
        Correction::Add { cells, .. } | Correction::Change { cells, .. } => cells.clone(),
        Correction::Remove { .. } => Vec::new(),
    };
    if let Correction::Add { dispute: Some(reason), .. } | Correction::Change { dispute: Some(reason), .. } =
        correction
    {
        if !is_dispute(reason) {
            return Err(Problem::new("write the reason for the dispute in a few words"));
        }
        let column = disputed_column(table);
        let cells = &mut table.rows[row].cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column].clone_from(reason);
    }
    let is_empty = table.rows[row].cells.iter().all(|cell| cell.trim().is_empty());
    if is_empty {
        table.rows.remove(row);
    }
    if table.rows.is_empty() { Err(Problem::new("the only row cannot be removed")) } else { Ok(is_empty) }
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
