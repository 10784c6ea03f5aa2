//! Taking a newer copy of the user's file, and making their corrections again in it.

use super::{Correction, ORIGINALS};
use crate::setup::Setup;
use crate::table::SetTable;
use crate::workspace::Workspace;
use engine::base::names::fold_name;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::counted;
use readings::{TextRow, TextTable};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct PastCorrection {
    headings: Vec<String>,
    sheet: Option<String>,
    line: u64,
    /// A row that was added has none.
    before: Option<Vec<String>>,
    after: Vec<String>,
    dispute: Option<String>,
}

impl PastCorrection {
    pub(super) fn new(table: &TextTable, row: Option<usize>, correction: &Correction) -> Self {
        let row = row.map(|row| &table.rows[row]);
        Self {
            headings: table.headings.clone(),
            sheet: row.and_then(|row| row.sheet.as_deref().map(String::from)),
            line: row.map_or(0, |row| row.line),
            before: row.map(|row| row.cells.clone()),
            after: correction.cells.clone(),
            dispute: correction.dispute.clone(),
        }
    }

    /// The same correction for this table. `None` if its row is no longer as it was, or if it was added there too.
    fn for_table(&self, table: &SetTable) -> Option<Correction> {
        let is_same_place =
            |row: &TextRow| row.line == self.line && row.sheet.as_deref() == self.sheet.as_deref();
        let rows_with = |cells: &[String]| -> Vec<usize> {
            let has_cells = |row: &usize| {
                let current = &table.text.rows[*row].cells;
                filled(&self.arranged(cells, &table.text.headings, current)).eq(filled(current))
            };
            (0..table.keys.len()).filter(has_cells).collect()
        };
        let row = match self.before.as_deref().map(rows_with).as_deref() {
            None if rows_with(&self.after).is_empty() => None,
            None => return None,
            Some([only]) => Some(*only),
            Some(rows) => Some(*rows.iter().find(|row| is_same_place(&table.text.rows[**row]))?),
        };
        let current = row.map_or(&[][..], |row| &table.text.rows[row].cells);
        let cells = if self.after.is_empty() {
            Vec::new()
        } else {
            self.arranged(&self.after, &table.text.headings, current)
        };
        Some(Correction {
            set: 0,
            row: row.map(|row| table.keys[row].clone()),
            cells,
            dispute: self.dispute.clone(),
        })
    }

    /// The cells in the order of other headings. A column that is new keeps its `current` cell.
    fn arranged(&self, cells: &[String], headings: &[String], current: &[String]) -> Vec<String> {
        if headings == self.headings {
            return cells.to_vec();
        }
        let cell_under = |(column, heading): (usize, &String)| {
            let old_column = self.headings.iter().position(|old| fold_name(old) == fold_name(heading));
            old_column.map_or(current.get(column), |old| cells.get(old)).cloned().unwrap_or_default()
        };
        headings.iter().enumerate().map(cell_under).collect()
    }
}

fn filled(cells: &[String]) -> impl Iterator<Item = (usize, &String)> {
    cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
}

impl Workspace {
    /// The formulas stay. So do the user's choices, unless the file cannot be read with them.
    pub(crate) fn replace_source(&mut self, name: String, bytes: &[u8]) -> Result<(), Problems> {
        let mut setup =
            self.focus.setup.clone().ok_or_else(|| Problem::new("this project has no file to replace"))?;
        let corrections = std::mem::take(&mut setup.corrections);
        // They may hold what the user has since taken out, such as a private column.
        self.contents.retain(|path, _| !path.starts_with(ORIGINALS));
        self.set_file(setup.path.clone(), None);
        setup.options = setup.original_options.take().unwrap_or(setup.options);
        let setup = Setup { path: format!("fixtures/{name}"), name, ..setup };
        self.write(&setup.path, bytes);

        let mut as_before = self.copy();
        as_before.set_up(setup.clone())?;
        if as_before.suite().is_some() {
            *self = as_before;
        } else {
            self.set_up_afresh(setup)?;
            self.notes.push(
                "This file is not laid out as the old one was. Check its table and columns.".to_owned(),
            );
        }
        self.correct_again(&corrections);
        Ok(())
    }

    fn correct_again(&mut self, corrections: &[PastCorrection]) {
        let mut count = 0;
        for past in corrections {
            let Some(correction) = self.table(0).ok().and_then(|table| past.for_table(&table)) else {
                continue;
            };
            let mut corrected = self.copy();
            if corrected.correct(&correction).is_ok() {
                *self = corrected;
                count += 1;
            }
        }
        let all = counted(corrections.len(), "change");
        if count < corrections.len() {
            self.notes.push(format!(
                "You had made {all} to rows here. The number that could be made again is {count}. The other rows differ in this file, so they are left as it has them."
            ));
        } else if count > 0 {
            self.notes.push(format!("You had made {all} to rows here. The same was done in this file."));
        }
    }
}
