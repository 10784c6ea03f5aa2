//! Choosing which tables of a grid a command reads. Every command chooses here, so all see the same cells.

use super::finder::{FoundTable, closed, find_tables};
use super::header_runs::ROWS_LOOKED_AT;
use super::row::{GridRow, cut, rows_from};
use super::top::GridTop;
use crate::sets::{CellRange, Set, TableName};
use engine::base::names::fold_name;
use engine::tables::HEADER_SEARCH_ROWS;
use std::collections::HashSet;

/// What a command looks for in a header.
pub(crate) trait Needs {
    fn is_known(&self, name: &str) -> bool;

    fn is_output(&self, name: &str) -> bool;

    /// Whether the command also reads the columns that it does not know yet, as `init` does.
    fn takes_every_column(&self) -> bool;

    /// How well the table suits the command, or `None` if it does not. Only those with the highest rank are chosen.
    fn rank(&self, top: &GridTop) -> Option<usize>;
}

#[derive(Default)]
pub(crate) struct Selection {
    /// The tables that suit the command. If there are none, the whole grid is tried as one table.
    pub chosen: Vec<ChosenTable>,
    /// Whether the chosen tables are all that the grid holds, and can be read as one.
    fills_grid: bool,
    /// Whether the chosen tables differ, so that the user must pick one.
    pub is_ambiguous: bool,
    /// The tables that are left out, although the user has not ruled them out.
    pub left_out: Vec<LeftOutTable>,
}

pub(crate) struct LeftOutTable {
    pub range: CellRange,
    /// Whether it ends a chosen table, and its header may be only a remark among the readings.
    pub interrupts_chosen: bool,
}

pub(crate) struct ChosenTable {
    /// It has a bottom.
    pub range: CellRange,
    pub name: TableName,
    /// The first row that belongs to no table further up.
    pub first_free_row: u64,
    /// The columns that the command would read, each with its folded name.
    layout: Vec<(usize, String)>,
}

impl Selection {
    pub fn of(set: &Set, rows: &[GridRow], needs: &dyn Needs) -> Self {
        let grid = TablesOfGrid { set, rows, needs, tables: find_tables(rows) };
        if let Some(range) = set.facts.range {
            let chosen = vec![ChosenTable {
                first_free_row: range.top,
                ..grid.choose(range, grid.top_of(range).as_ref())
            }];
            let is_other_set =
                |table: &LeftOutTable| set.facts.other_ranges.iter().any(|other| other.overlaps(table.range));
            let mut left_out = grid.left_out(&chosen);
            left_out
                .retain(|table| range.bottom.is_none() && table.interrupts_chosen && !is_other_set(table));
            return Self { chosen, left_out, ..Self::default() };
        }
        let chosen = grid.best_tables();
        let Some(first) = chosen.first() else { return Self::default() };
        let is_grid = set.facts.across.is_some();
        let starts_near_top =
            rows.partition_point(|row| row.number < first.range.top) + 1 < HEADER_SEARCH_ROWS;
        let left_out = grid.left_out(&chosen);
        Self {
            fills_grid: left_out.is_empty() && !is_grid && starts_near_top,
            is_ambiguous: chosen[1..].iter().any(|other| is_grid || other.layout != first.layout),
            left_out,
            chosen,
        }
    }

    pub fn is_whole_grid(&self) -> bool {
        self.chosen.is_empty() || (self.fills_grid && !self.is_ambiguous)
    }
}

impl ChosenTable {
    fn holds(&self, table: &FoundTable) -> bool {
        self.range.top == table.range.top && self.range.shares_columns_with(table.range)
    }
}

struct TablesOfGrid<'g> {
    set: &'g Set,
    rows: &'g [GridRow<'g>],
    needs: &'g dyn Needs,
    tables: Vec<FoundTable>,
}

impl TablesOfGrid<'_> {
    fn top_of(&self, range: CellRange) -> Option<GridTop<'_>> {
        let first_rows = cut(self.rows, range).take(ROWS_LOOKED_AT);
        GridTop::take_from(self.set, &mut first_rows.into_iter(), self.needs)
    }

    fn best_tables(&self) -> Vec<ChosenTable> {
        let mut best: Vec<ChosenTable> = Vec::new();
        let mut best_rank = None;
        for table in &self.tables {
            let range = self.widened(table.range);
            let Some(top) = self.top_of(range) else { continue };
            let rank = self.needs.rank(&top);
            if rank > best_rank {
                best_rank = rank;
                best.clear();
            }
            if rank.is_some() && rank == best_rank && !best.iter().any(|chosen| chosen.holds(table)) {
                best.push(self.choose(range.open_ended(), Some(&top)));
            }
        }
        best
    }

    fn choose(&self, range: CellRange, top: Option<&GridTop>) -> ChosenTable {
        let names = top.map_or(&[][..], |top| &top.names);
        let is_read =
            |name: &str| !name.is_empty() && (self.needs.takes_every_column() || self.needs.is_known(name));
        let columns = names.iter().enumerate().filter(|(_, name)| is_read(name));
        let above = self
            .tables
            .iter()
            .filter(|table| table.range.top < range.top && table.range.shares_columns_with(range));
        ChosenTable {
            range: closed(range, self.rows, &self.tables, &self.set.facts.other_ranges),
            name: TableName::new(self.set, range, names),
            first_free_row: above.filter_map(|table| table.range.bottom).max().unwrap_or(0) + 1,
            layout: columns.map(|(column, name)| (column, fold_name(name))).collect(),
        }
    }

    /// A blank column splits a table only if the command's columns all lie on one side of it.
    fn widened(&self, mut range: CellRange) -> CellRange {
        let Some(header) = rows_from(self.rows, range.top).first() else { return range };
        if self.set.facts.across.is_some() {
            // A last column whose heading was forgotten is taken in, so that it is reported.
            let wider = CellRange { right: range.right + 1, ..range };
            let is_taken = self
                .tables
                .iter()
                .any(|other| other.range.left == wider.right && other.range.overlaps(wider));
            let mut first_rows = rows_from(self.rows, range.top).iter().take(ROWS_LOOKED_AT);
            let has_cells = first_rows.any(|row| row.cell(wider.right).is_some());
            return if has_cells && !is_taken && header.cell(wider.right).is_none() { wider } else { range };
        }
        let names = header.texts();
        let has_no_repeats = |names: &mut dyn Iterator<Item = &String>| {
            let mut seen = HashSet::new();
            names.filter(|name| !name.is_empty()).all(|name| seen.insert(fold_name(name)))
        };
        let is_known = |name: &&String| !name.is_empty() && self.needs.is_known(name);
        let names_in =
            |range: CellRange| names.iter().take(range.right as usize + 1).skip(range.left as usize);
        if self.needs.takes_every_column() {
            // Parts that have just the same rows are taken for one table with a blank column in it.
            let CellRange { top, bottom, .. } = range;
            for other in
                self.tables.iter().filter(|other| other.range.top == top && other.range.bottom == bottom)
            {
                let both = range.widened_to(other.range);
                if has_no_repeats(&mut names_in(both)) {
                    range = both;
                }
            }
        }
        if names_in(range).any(|name| self.needs.is_output(name))
            && has_no_repeats(&mut names.iter().filter(is_known))
        {
            for (column, _) in (0..).zip(&names).filter(|(_, name)| is_known(name)) {
                range = range.widened_to(CellRange { left: column, right: column, ..range });
            }
        }
        range
    }

    /// Whether the table that ends a chosen one may be more of its readings. A title counts against that. Even so, a
    /// table in just the same columns may be, unless the user gave a range and its header is another.
    fn may_continue(&self, chosen: CellRange, table: CellRange) -> bool {
        let bottom = chosen.bottom.unwrap_or(0);
        let is_below =
            |other: &&FoundTable| other.range.top > bottom && other.range.shares_columns_with(chosen);
        if self.tables.iter().find(is_below).is_none_or(|next| next.range != table) {
            return false;
        }
        let next_row = rows_from(self.rows, bottom + 1).iter().find(|row| !row.cells_in(chosen).is_empty());
        let has_title = next_row.is_some_and(|row| row.number != table.top);
        let names = |range: CellRange| self.top_of(range).map(|top| top.names);
        let has_same_columns = (chosen.left, chosen.right) == (table.left, table.right);
        !has_title || (has_same_columns && (self.set.facts.range.is_none() || names(chosen) == names(table)))
    }

    fn left_out(&self, chosen: &[ChosenTable]) -> Vec<LeftOutTable> {
        let others = self.tables.iter().filter(|table| !chosen.iter().any(|chosen| chosen.holds(table)));
        let left_out = |table: &FoundTable| LeftOutTable {
            range: table.range,
            interrupts_chosen: chosen.iter().any(|chosen| self.may_continue(chosen.range, table.range)),
        };
        others.map(left_out).collect()
    }
}
