//! Previews of the tables in a file's grids: of all of them, or of the one that a command would read.

use super::finder::{FoundTable, closed, find_tables};
use super::row::{GridRow, GridRows, cut};
use super::selection::{Needs, Selection};
use super::top::GridTop;
use crate::preview::{Preview, TablePreview, Wanted};
use crate::sets::{CellRange, Set, TableName, ambiguous_tables};
use engine::base::names::fold_name;
use engine::base::problem::Problem;
use engine::schema::REMARK_COLUMNS;
use engine::tables::HEADER_SEARCH_ROWS;
use std::collections::HashSet;

/// So that a huge file needs little memory, tables are looked for only in this many rows of a grid.
const MOST_ROWS_SEARCHED: usize = 100_000;

/// A preview of each table of the grid. A grid in which no header is found is one table if `takes_whole_grid`.
pub(crate) fn previews_of_tables(set: &Set, all_rows: GridRows, takes_whole_grid: bool) -> Vec<TablePreview> {
    let wanted = Wanted::everything();
    let rows: Vec<GridRow> = all_rows.take(MOST_ROWS_SEARCHED).collect();
    let mut tables = find_tables(&rows);
    let given = set.facts.range.map(|range| closed(range, &rows, &tables, &[]));
    if let Some(range) = given.or_else(|| used_range(&rows).filter(|_| takes_whole_grid && tables.is_empty()))
    {
        tables = vec![FoundTable { range, row_count: cut(&rows, range).skip(1).count() as u64 }];
    }
    let last_searched = rows.last().map(|row| row.number);
    let mut unfinished: Vec<&mut FoundTable> =
        tables.iter_mut().filter(|table| table.range.bottom == last_searched).collect();
    for row in all_rows {
        for table in unfinished.iter_mut().filter(|table| !row.cells_in(table.range).is_empty()) {
            table.row_count += 1;
            table.range.bottom = Some(row.number);
        }
    }

    let mut previews = Vec::new();
    for FoundTable { range, row_count } in tables.into_iter().filter(|table| table.row_count > 0) {
        let mut rows = cut(&rows, range);
        if let Some(Ok(preview)) =
            GridTop::take_from(set, &mut rows, &wanted).map(|top| top.into_preview(&mut rows))
        {
            let preview = Preview { sheet: set.sheet.clone(), range: Some(range), ..preview };
            previews.push(TablePreview { preview, row_count, pointer: None });
        }
    }
    previews
}

fn used_range(rows: &[GridRow]) -> Option<CellRange> {
    let columns = || rows.iter().flat_map(|row| &row.cells).map(|(column, _)| *column);
    Some(CellRange {
        top: rows.first()?.number,
        left: columns().min()?,
        right: columns().max()?,
        bottom: Some(rows.last()?.number),
    })
}

/// What one grid would give the command.
struct Candidate {
    preview: Result<Preview, Problem>,
    /// The folded names of its columns, without those of remarks.
    names: HashSet<String>,
    tables: Vec<TableName>,
    is_ambiguous: bool,
}

/// Keeps the previews of the grids that suit a command best, as a file's grids go by.
pub(crate) struct BestPreview<'w> {
    wanted: &'w Wanted,
    /// The rank of the best so far. Among grids that do not suit at all, the count of known names decides.
    best_rank: (Option<usize>, usize),
    best: Vec<Candidate>,
}

impl<'w> BestPreview<'w> {
    pub fn new(wanted: &'w Wanted) -> Self {
        Self { wanted, best_rank: (None, 0), best: Vec::new() }
    }

    pub fn add_grid(&mut self, set: &Set, rows: GridRows) {
        let first_row = set.facts.range.map_or(0, |range| range.top);
        let rows: Vec<GridRow> = rows
            .skip_while(|row| row.number < first_row)
            .take(HEADER_SEARCH_ROWS + Preview::MOST_ROWS)
            .collect();
        let selection = Selection::of(set, &rows, self.wanted);
        let is_part = !selection.is_whole_grid();
        let ranges = if is_part {
            selection.chosen.iter().map(|table| table.range).collect()
        } else {
            Vec::from_iter(used_range(&rows))
        };
        let mut chosen_rows = ranges.iter().flat_map(|range| cut(&rows, *range));
        let Some(top) = GridTop::take_from(set, &mut chosen_rows, self.wanted) else { return };

        let rank = self.wanted.rank(&top);
        let rank = (rank, if rank.is_none() { top.known_name_count } else { 0 });
        if rank < self.best_rank {
            return;
        }
        if rank > self.best_rank {
            self.best_rank = rank;
            self.best.clear();
        }
        let mut tables: Vec<TableName> = selection.chosen.into_iter().map(|table| table.name).collect();
        if tables.is_empty() {
            tables.push(TableName::new(set, ranges[0], &top.names));
        }
        let names = top
            .names
            .iter()
            .map(|name| fold_name(name))
            .filter(|name| !name.is_empty() && !REMARK_COLUMNS.contains(&name.as_str()))
            .collect();
        let preview = top.into_preview(&mut chosen_rows);
        self.best.push(Candidate { preview, names, tables, is_ambiguous: selection.is_ambiguous });
    }

    /// Grids that suit equally are all read, so the preview is of the one with the most columns. But a command that
    /// takes every column can read them together only if that one has the columns of all the others.
    pub fn finish(self, set: &Set) -> Result<Preview, Problem> {
        let Some(widest) = self.best.iter().rev().max_by_key(|candidate| candidate.names.len()) else {
            return Ok(Preview::default());
        };
        let differs =
            |other: &Candidate| self.wanted.takes_every_column && !other.names.is_subset(&widest.names);
        if self.best_rank.0.is_some() && self.best.iter().any(|other| other.is_ambiguous || differs(other)) {
            return Err(ambiguous_tables(set, self.best.iter().flat_map(|candidate| &candidate.tables)));
        }
        widest.preview.clone()
    }
}
