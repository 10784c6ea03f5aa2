//! Every row of the tables that a command would read, as text that a person can look at and correct.

use super::row::{GridRow, GridRows, cut};
use super::selection::{Needs, Selection};
use super::top::GridTop;
use crate::preview::Wanted;
use crate::sets::Set;
use engine::base::names::fold_name;
use std::sync::Arc;

/// Stands for a cell that has no value to show. It is a problem wherever it is read.
pub const UNREADABLE_CELL: &str = "#ERROR!";

/// If several sheets or tables are read, their columns are matched by their headings.
#[derive(Clone, Default)]
pub struct TextTable {
    pub headings: Vec<String>,
    pub rows: Vec<TextRow>,
    /// What stands between the cells, if the file is delimited text.
    pub separator: Option<u8>,
}

#[derive(Clone, Default)]
pub struct TextRow {
    pub sheet: Option<Arc<str>>,
    pub line: u64,
    /// A row may have more cells than there are headings, or fewer.
    pub cells: Vec<String>,
    /// Whether a row of delimited text was written with fewer cells than its header.
    pub is_short: bool,
}

impl TextTable {
    pub(crate) fn add_grid(&mut self, set: &Set, rows: GridRows, wanted: &Wanted) {
        let rows: Vec<GridRow> = rows.collect();
        let selection = Selection::of(set, &rows, wanted);
        if selection.is_whole_grid() {
            return self.add_table(set, &mut rows.into_iter(), wanted);
        }
        for table in &selection.chosen {
            self.add_table(set, &mut cut(&rows, table.range), wanted);
        }
    }

    fn add_table(&mut self, set: &Set, rows: GridRows, wanted: &Wanted) {
        let Some(top) = GridTop::take_from(set, rows, wanted).filter(|top| wanted.rank(top).is_some()) else {
            return;
        };
        let first_column = top.first_column();
        let columns = self.columns_for(&top.names[first_column..]);
        let sheet = set.sheet.as_deref().map(Arc::from);
        for row in top.below_header.into_iter().chain(rows) {
            let mut cells = vec![String::new(); self.headings.len()];
            for (position, text) in
                cell_texts(&row, top.names.len()).into_iter().skip(first_column).enumerate()
            {
                match columns.get(position) {
                    Some(column) => cells[*column] = text,
                    None => cells.push(text),
                }
            }
            self.rows.push(TextRow {
                sheet: sheet.clone(),
                line: row.line,
                cells,
                is_short: row.written_width.is_some_and(|width| width < top.names.len()),
            });
        }
    }

    /// The table's column for each of these headings. One is added for each that is new.
    fn columns_for(&mut self, headings: &[String]) -> Vec<usize> {
        let mut columns = Vec::new();
        for heading in headings {
            let is_match = |column: &usize| {
                fold_name(&self.headings[*column]) == fold_name(heading) && !columns.contains(column)
            };
            let column = (0..self.headings.len()).find(is_match).unwrap_or(self.headings.len());
            if column == self.headings.len() {
                self.headings.push(heading.clone());
            }
            columns.push(column);
        }
        columns
    }
}

fn cell_texts(row: &GridRow, width: usize) -> Vec<String> {
    if row.problem.is_some() && row.cells.is_empty() {
        return vec![UNREADABLE_CELL.to_owned(); width];
    }
    let mut texts = row.texts();
    for (column, raw) in &row.cells {
        if let Some(text) = texts.get_mut(*column as usize)
            && text.is_empty()
            && raw.as_quantity().to_text().is_err()
        {
            UNREADABLE_CELL.clone_into(text);
        }
    }
    texts
}
