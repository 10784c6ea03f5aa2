//! Finding a grid's header among its first rows.

use super::row::{GridRow, GridRows};
use crate::headers::{FullHeader, IsKnownName, count_known_names, refuse_sideways};
use crate::preview::Preview;
use crate::sets::Set;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{listed, quoted};
use engine::tables::HEADER_SEARCH_ROWS;

const MOST_COLUMNS_NAMED: usize = 8;

/// How many known names there are in the row that is likeliest to be the header.
pub(crate) fn most_known_names(rows: &[GridRow], is_known: IsKnownName) -> usize {
    let first_rows = rows.iter().take(HEADER_SEARCH_ROWS);
    first_rows.map(|row| count_known_names(&row.texts(), is_known)).max().unwrap_or(0)
}

/// The first rows of a grid, with its header found.
pub(crate) struct GridTop<'a> {
    pub(super) above_header: Vec<GridRow<'a>>,
    /// Of a header of two rows, this is the lower.
    pub(super) header: GridRow<'a>,
    pub(super) below_header: Vec<GridRow<'a>>,
    pub(super) names: Vec<String>,
    pub known_name_count: usize,
    /// An error if the names run down a column.
    pub(super) sideways_check: Result<(), Problem>,
}

impl<'a> GridTop<'a> {
    /// Takes the first rows out of `rows`. Returns `None` if there are none.
    pub fn take_from(set: &Set, rows: GridRows<'_, 'a>, is_known: IsKnownName) -> Option<Self> {
        let mut first_rows: Vec<GridRow> = rows.take(HEADER_SEARCH_ROWS).collect();
        let texts: Vec<Vec<String>> = first_rows.iter().map(GridRow::texts).collect();
        // The search runs backwards, so that the first of several equally good rows wins.
        let best_row = (0..texts.len()).rev().max_by_key(|row| count_known_names(&texts[*row], is_known))?;
        let FullHeader { last_row, names } = FullHeader::around(&texts, best_row, is_known);
        let sideways_check = if names == texts[best_row] {
            refuse_sideways(&texts[best_row..], is_known, set.place().at(first_rows[best_row].line))
        } else {
            Ok(())
        };
        let below_header = first_rows.split_off(last_row + 1);
        let header = first_rows.remove(last_row);
        Some(Self {
            above_header: first_rows,
            header,
            below_header,
            known_name_count: count_known_names(&names, is_known),
            names,
            sideways_check,
        })
    }

    /// `rest` has the rows that `take_from` left.
    pub fn into_preview(self, rest: GridRows<'_, 'a>) -> Result<Preview, Problem> {
        self.sideways_check?;
        let mut rows = Vec::new();
        for row in self.below_header.into_iter().chain(rest).take(Preview::MOST_ROWS) {
            // A row of summary formulas is shown as a gap, since its text would not say what it is.
            let is_summary = !row.summary_formulas.is_empty();
            if row.follows_gap || is_summary {
                rows.push(Vec::new());
            }
            if !is_summary {
                rows.push(row.texts());
            }
        }
        Ok(Preview { names: self.names, rows, separator: None })
    }

    /// Why a grid with none of the suite's outputs is not read. There is no problem to report unless it looks like
    /// readings, by having a row of numbers under a row of names.
    pub(super) fn unknown_columns(&self, set: &Set) -> Problems {
        let number_count =
            |row: &GridRow| row.texts().iter().filter(|text| text.parse::<f64>().is_ok()).count();
        let rows = self.above_header.iter().chain([&self.header]).chain(&self.below_header);
        for (upper, lower) in rows.clone().zip(rows.skip(1)) {
            if upper.cells.len() >= 2 && number_count(upper) == 0 && number_count(lower) >= 2 {
                let names = upper.texts().into_iter().filter(|name| !name.is_empty());
                let names = listed(names.take(MOST_COLUMNS_NAMED).map(|name| quoted(&name)), "and");
                return Problem::new(format!(
                    "its columns ({names}) are not the ones that the suite expects"
                ))
                .at(set.place().at(upper.line))
                .help(
                    "if it holds readings, rename the columns, or add their names as `aliases` in the config",
                )
                .into();
            }
        }
        Problems::default()
    }
}
