//! Deciding what a row is: readings, an empty row of a template, or a summary. Every format with rows asks here.

use super::reader::RowReader;
use super::tries::split_cells_into_tries;
use crate::summaries::Statistic;
use engine::base::advice::advice;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::columns::Row;
use engine::schema::RawCell;

/// A row's cells, arranged by what they are for.
pub(crate) struct RowCells<'a> {
    /// For each try, the cell in each slot.
    pub tries: Vec<Vec<RawCell<'a>>>,
    /// The cells that hold something and are under no column of the suite.
    pub unmatched: Vec<RawCell<'a>>,
}

/// Names one cell of `RowCells::tries`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellIndex {
    pub try_index: usize,
    pub slot: usize,
}

pub(crate) struct RowProblem {
    /// The cell at fault, or `None` if the whole row is.
    pub cell: Option<CellIndex>,
    pub problem: Problem,
}

pub(crate) enum RowKind {
    /// It has one reading for each try that was made.
    Readings(Vec<Row>),
    /// Nobody has typed in it, or it repeats the header.
    Template,
    /// It has inputs, and every output is blank.
    NoValueSeen,
    Summary(Statistic),
    Invalid(Vec<RowProblem>),
}

impl RowKind {
    /// A row that is wrong as a whole, and in no one cell.
    pub fn invalid(problem: Problem) -> Self {
        Self::Invalid(vec![RowProblem { cell: None, problem }])
    }

    /// Whether both an input and a value seen were typed in the row, which tells a reading from a title.
    pub fn has_input_and_value_seen(&self, reader: &RowReader) -> bool {
        let Self::Readings(rows) = self else { return false };
        rows.iter().any(|row| {
            let (inputs, seen) = row.cells.split_at(reader.schema.inputs.len());
            let has_typed_input = inputs.iter().any(|(_, is_filled_in)| !is_filled_in);
            has_typed_input && seen.iter().any(|(cell, _)| !cell.is_empty())
        })
    }
}

/// Whether nobody has typed in the cell. An unticked box reads FALSE, though nobody typed that.
pub(crate) fn is_untouched(cell: &RawCell) -> bool {
    match cell {
        RawCell::Text(text) => trim(text).is_empty() || trim(text).eq_ignore_ascii_case("false"),
        RawCell::Bool(flag) => !flag,
        RawCell::List(items) => items.is_empty(),
        _ => false,
    }
}

pub(super) fn has_value_seen(reader: &RowReader, try_cells: &[RawCell]) -> bool {
    let is_empty = |slot: usize| match &try_cells[slot] {
        RawCell::List(items) => items.is_empty(),
        cell => reader.is_blank(slot, cell),
    };
    !reader.output_slots().all(is_empty)
}

/// `summary` is the statistic that the row holds, if it was found to sum up the rows above it.
pub(crate) fn classify_row(reader: &RowReader, cells: &RowCells, summary: Option<Statistic>) -> RowKind {
    if let Some(statistic) = summary {
        return RowKind::Summary(statistic);
    }
    let is_untouched_row =
        cells.tries.iter().all(|try_cells| try_cells[reader.field_slots()].iter().all(is_untouched));
    let tries = || cells.tries.iter().map(Vec::as_slice).enumerate();
    let mut tries_made = tries().filter(|(_, try_cells)| has_value_seen(reader, try_cells)).peekable();
    if tries_made.peek().is_none() {
        return if is_untouched_row {
            RowKind::Template
        } else if reader.schema.looks_back() {
            // The row is read all the same, since it counts for `previous` and `since`.
            read_tries(reader, tries().take(1))
        } else {
            RowKind::NoValueSeen
        };
    }
    match read_tries(reader, tries_made) {
        RowKind::Invalid(_) if is_untouched_row => RowKind::Template,
        RowKind::Invalid(_) if let Some(kind) = as_repeated_header(reader, cells) => kind,
        kind => kind,
    }
}

/// Returns `None` unless the row holds nothing but the names of columns. A header comes again in files that were
/// pasted end to end, and under cells that are merged down a header of two rows.
fn as_repeated_header(reader: &RowReader, cells: &RowCells) -> Option<RowKind> {
    let mut is_in_same_order = true;
    for try_cells in &cells.tries {
        for (slot, cell) in try_cells[reader.field_slots()].iter().enumerate() {
            if cell.is_blank() {
                continue;
            }
            let RawCell::Text(name) = cell else { return None };
            is_in_same_order &= match reader.numbered_slot(name) {
                Some(numbered) => numbered.slot == slot,
                None if reader.is_column(name) => reader.slots_called(name).contains(&slot),
                None => return None,
            };
        }
    }
    if is_in_same_order {
        return Some(RowKind::Template);
    }
    let problem = Problem::new("this row repeats the column names, but in a different order").help(advice(
        "put a blank row above it, and use --range or the set's `range` to say which tables to read",
        "choose the cells to read under “How the file is read”",
    ));
    Some(RowKind::invalid(problem))
}

/// `tries` has the cells of each try to read, with its index in `RowCells::tries`.
fn read_tries<'a>(reader: &RowReader, tries: impl Iterator<Item = (usize, &'a [RawCell<'a>])>) -> RowKind {
    let mut readings = Vec::new();
    let mut problems = Vec::new();
    // Cells such as `134; 144` add tries, which raise the numbers of the tries in later columns.
    let mut added_tries = 0;
    for (try_index, cells) in tries {
        let in_slot = |slot, problem| RowProblem { cell: Some(CellIndex { try_index, slot }), problem };
        let mut read = |cells: &[RawCell], number: usize| match reader.read(&|slot| cells[slot].clone()) {
            Ok(row) => readings.push(numbered_as_try(with_heading_in_id(reader, row), number)),
            Err(found) => problems.extend(found.into_iter().map(|(slot, problem)| in_slot(slot, problem))),
        };
        // The cells of a grid's row differ in an input, so they are no tries of one another.
        let first_number = if reader.across.is_some() { 1 } else { 1 + try_index + added_tries };
        match split_cells_into_tries(reader, cells) {
            Ok(None) => read(cells, first_number),
            Ok(Some(split_tries)) => {
                for (number, split_cells) in (first_number..).zip(&split_tries) {
                    if has_value_seen(reader, split_cells) {
                        read(split_cells, number);
                    }
                }
                added_tries += split_tries.len().saturating_sub(1);
            }
            Err((slot, problem)) => problems.push(in_slot(slot, problem.about(reader.slot_name(slot)))),
        }
    }
    if problems.is_empty() { RowKind::Readings(readings) } else { RowKind::Invalid(problems) }
}

/// The cells of a grid's row would all have the same id, so each gets its heading too.
fn with_heading_in_id(reader: &RowReader, mut row: Row) -> Row {
    if let Some(across) = &reader.across
        && let Some(input) = reader.schema.input_called(across)
        && let Some(id) = &mut row.remarks.id
    {
        *id += &format!(" ({across} {})", row.cells[input].0);
    }
    row
}

/// Tries count from 1. The first is left as it is, like a row's only reading.
fn numbered_as_try(mut row: Row, number: usize) -> Row {
    if number > 1 {
        row.remarks.later_try = Some(number as u32);
        row.remarks.id = row.remarks.id.map(|id| format!("{id} (try {number})"));
    }
    row
}
