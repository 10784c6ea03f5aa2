//! Finding the tables of a grid, side by side and one below another, with nothing known about the suite.
//!
//! A table starts at a header. It goes on, through any blank rows, until another header stands in its columns after a
//! blank row or a title. So no row of numbers is cut off by a gap alone.

use super::cell_kind::CellKind;
use super::header_runs::{HeaderRun, Heading, ROWS_LOOKED_AT, header_runs};
use super::row::{GridRow, rows_from};
use crate::headers::NumberedHeading;
use crate::sets::CellRange;
use crate::summaries::Label;
use engine::base::names::fold_name;
use std::collections::HashSet;

/// After this many tables no further header is looked for, since every row is compared with each table above it.
const MOST_TABLES: usize = 1000;
/// A would-be heading is looked for among the values in this many rows above it.
const ROWS_SEARCHED_FOR_VALUE: usize = 200;
/// Fewer numbers than this are too likely to rise in even steps by chance.
const FEWEST_EVEN_STEPS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct FoundTable {
    /// From its header to its last row of values.
    pub range: CellRange,
    pub row_count: u64,
}

struct OpenTable {
    header: HeaderRun,
    found: FoundTable,
    /// Whether a blank row or a title has come since its header, or since its last row of values.
    has_gap: bool,
}

/// The tables in the order of their headers: from the top, and then from the left.
pub(crate) fn find_tables(rows: &[GridRow]) -> Vec<FoundTable> {
    let mut open: Vec<OpenTable> = Vec::new();
    let mut tables: Vec<FoundTable> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for table in &mut open {
            table.has_gap |= row.follows_gap;
        }
        if tables.len() + open.len() < MOST_TABLES {
            let below = &rows[index + 1..rows.len().min(index + 1 + ROWS_LOOKED_AT)];
            let is_free =
                |column| !open.iter().any(|table| table.goes_on() && table.found.range.has_column(column));
            let runs = header_runs(row, below, &is_free);
            let above = &rows[index.saturating_sub(ROWS_SEARCHED_FOR_VALUE)..index];
            for run in runs.iter().take(MOST_TABLES) {
                start_table(run, &Surroundings { above, row, below, runs: &runs }, &mut open, &mut tables);
            }
        }
        for table in open.iter_mut().filter(|table| table.header.range.top < row.number) {
            table.add_row(row);
        }
    }
    tables.extend(open.into_iter().map(|table| table.found));
    tables.retain(|table| table.row_count > 0);
    tables.sort_by_key(|table| (table.range.top, table.range.left));
    tables
}

/// The range with a bottom. An open one ends above the next table in its columns, and above that table's title. Each of
/// `other_ranges` counts as a table too.
pub(crate) fn closed(
    range: CellRange,
    rows: &[GridRow],
    tables: &[FoundTable],
    other_ranges: &[CellRange],
) -> CellRange {
    if range.bottom.is_some() {
        return range;
    }
    let mut rows = rows_from(rows, range.top);
    // The range may start at a title, so the header that comes before its first numbers is not the next table's.
    let first_numbers = rows.iter().find(|row| row.has_number_in(range)).map_or(range.top, |row| row.number);
    let found_below = tables.iter().map(|table| &table.range).filter(|other| other.top > first_numbers);
    let below = found_below.chain(other_ranges.iter().filter(|other| other.top > range.top));
    if let Some(next_top) =
        below.filter(|other| other.shares_columns_with(range)).map(|other| other.top).min()
    {
        rows = &rows[..rows.partition_point(|row| row.number < next_top)];
        rows =
            &rows[..rows.iter().rposition(|row| !is_blank_or_title(row, range)).map_or(0, |last| last + 1)];
    }
    CellRange { bottom: Some(rows.last().map_or(range.top, |row| row.number)), ..range }
}

fn is_blank_or_title(row: &GridRow, range: CellRange) -> bool {
    match row.cells_in(range) {
        [] => row.problem.is_none(),
        [(_, only)] => CellKind::of(only) == CellKind::Label,
        _ => false,
    }
}

/// A row, with some of the rows on each side of it.
struct Surroundings<'r, 'a> {
    above: &'r [GridRow<'a>],
    row: &'r GridRow<'a>,
    below: &'r [GridRow<'a>],
    /// All the runs of the row that look like headers.
    runs: &'r [HeaderRun],
}

/// Starts a table at `run`, and ends those above it, unless `run` is better taken as part of them.
fn start_table(
    run: &HeaderRun,
    around: &Surroundings,
    open: &mut Vec<OpenTable>,
    ended: &mut Vec<FoundTable>,
) {
    let is_above = |table: &OpenTable| table.found.range.shares_columns_with(run.range);
    let is_upper_half = |table: &&mut OpenTable| {
        is_above(table)
            && table.found.row_count == 0
            && !table.has_gap
            && is_half_a_header(run, table.found.range, around.below)
    };
    if let Some(table) = open.iter_mut().find(is_upper_half) {
        table.found.range = table.found.range.widened_to(run.range);
        table.header.range.top = run.range.top;
    } else if open.iter().filter(|table| is_above(table)).all(|table| table.gives_way_to(run, around)) {
        ended.extend(open.extract_if(.., |table| is_above(table)).map(|table| table.found));
        open.push(OpenTable {
            header: run.clone(),
            found: FoundTable { range: run.range, row_count: 0 },
            has_gap: false,
        });
    }
}

/// Whether the run, which is right below a header, cannot name the columns by itself.
fn is_half_a_header(run: &HeaderRun, upper: CellRange, below: &[GridRow]) -> bool {
    let names: HashSet<String> = run.headings.iter().map(|heading| fold_name(&heading.text)).collect();
    let columns_filled = below.first().map_or(0, |row| row.cells_in(upper.widened_to(run.range)).len());
    let counts_tries =
        run.numbers().into_iter().zip(1_u32..).all(|(number, count)| number == f64::from(count));
    let first_is_blank = run.headings[0].column > upper.left;
    (run.numbers().is_empty() || (counts_tries && first_is_blank))
        && names.len() < run.headings.len().max(columns_filled)
}

/// How well a run suits the rows below. It is better with more headings that have values, and then with fewer others.
fn fit(run: &HeaderRun, below: &[GridRow]) -> (usize, isize) {
    let has_values = |heading: &&Heading| below.iter().any(|row| row.cell(heading.column).is_some());
    (run.headings.iter().filter(has_values).count(), -(run.headings.len() as isize))
}

impl OpenTable {
    fn goes_on(&self) -> bool {
        self.found.row_count > 0 && !self.has_gap
    }

    fn add_row(&mut self, row: &GridRow) {
        let range = self.found.range;
        if is_blank_or_title(row, range) {
            self.has_gap = true;
        } else if !self.is_header_again(row) && (row.has_number_in(range) || self.goes_on()) {
            self.found.row_count += 1;
            self.found.range.bottom = Some(row.number);
            self.has_gap = false;
        }
    }

    fn is_header_again(&self, row: &GridRow) -> bool {
        self.header.headings.iter().all(|heading| row.has_text(heading.column, &heading.text))
    }

    /// Whether a run in its columns is the header of another table, and not just an odd row of this one.
    fn gives_way_to(&self, run: &HeaderRun, around: &Surroundings) -> bool {
        let has_numbers = !run.numbers().is_empty();
        if self.found.row_count == 0 {
            // A first row of values may look like the header of a grid, if its numbers happen to rise.
            return (self.has_gap && !has_numbers)
                || fit(run, around.below) > fit(&self.header, around.below);
        }
        if run.has_same_headings_as(&self.header) {
            return true;
        }
        let is_header =
            if has_numbers { self.is_next_grid(run, around) } else { self.is_row_of_names(run, around) };
        is_header && !self.goes_on_beside(run, around)
    }

    /// Whether the table's columns that no new header covers still hold values, as they do below a mere remark.
    fn goes_on_beside(&self, run: &HeaderRun, around: &Surroundings) -> bool {
        let range = self.found.range;
        let is_under_no_run = |column: u32| !around.runs.iter().any(|run| run.range.has_column(column));
        let is_value = |cell| run.range.left == range.left || CellKind::of(cell) == CellKind::Number;
        let mut cells = around.below.iter().take(1).chain([around.row]).flat_map(|row| row.cells_in(range));
        cells.any(|(column, cell)| is_under_no_run(*column) && is_value(cell))
    }

    /// A row with numbers is a header only if they go in even steps after a column's name, or both grids have a blank corner.
    fn is_next_grid(&self, run: &HeaderRun, around: &Surroundings) -> bool {
        if run.has_blank_corner() {
            return self.header.has_blank_corner() && !self.header.numbers().is_empty();
        }
        let numbers = run.numbers();
        let has_even_steps = numbers.len() >= FEWEST_EVEN_STEPS
            && numbers.windows(2).all(|pair| pair[1] - pair[0] == numbers[1] - numbers[0]);
        let corner = &run.headings[0];
        has_even_steps && corner.heads_any(around.below) && Label::of(&corner.text, &|_| false).is_none()
    }

    /// A row of names has a word where numbers belong, or headings such as `1x G` and `2x G`. None of them is a value
    /// of its column.
    fn is_row_of_names(&self, run: &HeaderRun, around: &Surroundings) -> bool {
        let rows_above = rows_from(around.above, self.header.range.top + 1);
        let is_word_among_numbers = |heading: &Heading| {
            heading.kind == CellKind::Label
                && (heading.heads_any(around.below) || heading.heads_any(rows_above))
        };
        let texts: Vec<String> = run.headings.iter().map(|heading| heading.text.clone()).collect();
        let is_value = |heading: &Heading| {
            heading.is_value_in(rows_above, self.found.range) || heading.is_value_in(around.below, run.range)
        };
        (run.headings.iter().any(is_word_among_numbers) || NumberedHeading::shared_by_most(&texts).is_some())
            && !run.headings.iter().any(is_value)
    }
}
