//! Reading a grid's rows as a suite's readings.

use super::row::{GridRow, GridRows};
use super::top::GridTop;
use crate::formats::shared::Piece;
use crate::headers::{HeaderProblem, Layout, match_header, reading_above_header};
use crate::rows::{RowCells, RowKind, RowReader, classify_row, summary_clues};
use crate::sets::Set;
use crate::summaries::{Statistic, Summaries, SummaryFinder, find_summaries};
use engine::base::problem::{Place, Problem, Problems};
use engine::base::wording::{counted, listed};
use engine::schema::RawCell;
use std::sync::Arc;

const MOST_HIDDEN_ROWS_NAMED: usize = 10;

/// An error means that the grid is not meant for this suite. It holds the reasons if the grid came close, and is
/// otherwise empty. A grid that is meant for the suite gives a part, even if that holds nothing but problems.
pub(crate) fn read(set: &Arc<Set>, reader: &RowReader, rows: GridRows) -> Result<Piece, Problems> {
    let Some(top) = GridTop::take_from(set, rows, &|name| reader.is_heading(name)) else {
        return Err(Problems::default());
    };
    top.sideways_check.clone()?;
    if top.known_name_count == 0 {
        return Err(top.unknown_columns(set));
    }

    let mut header = match_header(&top.names, reader);
    let has_column_at_fault = header.problems.iter().any(|found| found.column.is_some());
    if let Some(layout) = &header.layout {
        let first_rows: Vec<Vec<String>> = top.below_header.iter().map(GridRow::texts).collect();
        header.problems.extend(layout.unnamed_try_warning(&top.names, &first_rows, reader));
    }
    let mut part = Piece::new(set);
    for HeaderProblem { column, problem } in header.problems {
        part.problems.push(problem.at(place_of(set, &top.header, column)));
    }
    let Some(layout) = header.layout else {
        if !has_output_column(&top.names, reader) && !has_column_at_fault {
            return Err(top.unknown_columns(set));
        }
        // A header with two good names for each error is surely meant for this suite, so its errors must stop the run.
        let is_meant_for_suite = top.known_name_count >= 2 * part.problems.errors.listed.len();
        return if is_meant_for_suite { Ok(part) } else { Err(part.problems) };
    };

    let rows: Vec<GridRow> = top.below_header.into_iter().chain(rows).collect();
    let mut reader = reader.for_columns(layout.columns());
    reader.style.has_decimal_comma |= rows.iter().any(GridRow::has_decimal_comma);
    let grid = GridReader { set, reader, layout };
    grid.refuse_readings_above_header(&top.above_header, &mut part.problems);
    grid.read_rows(rows, &mut part);
    Ok(part)
}

fn has_output_column(names: &[String], reader: &RowReader) -> bool {
    let mut slots = names.iter().flat_map(|name| reader.slots_called(name));
    slots.any(|slot| reader.output_slots().contains(slot))
}

/// Only a workbook's places name a column, as in `C7`.
fn place_of(set: &Set, row: &GridRow, column: Option<usize>) -> Place {
    let column = if set.format.is_workbook() { column.map(|column| column as u32) } else { None };
    Place { column, ..set.place().at(row.line) }
}

struct GridReader<'a> {
    set: &'a Set,
    reader: RowReader,
    layout: Layout,
}

impl GridReader<'_> {
    fn refuse_readings_above_header(&self, rows: &[GridRow], problems: &mut Problems) {
        for row in rows {
            if classify_row(&self.reader, &self.arrange(row), None).has_input_and_value_seen(&self.reader) {
                problems.push(reading_above_header().at(place_of(self.set, row, None)));
            }
        }
    }

    fn read_rows(&self, rows: Vec<GridRow>, part: &mut Piece) {
        let summaries = if self.reader.skips_summaries {
            find_summaries(|finder| self.add_all_rows(&rows, finder))
        } else {
            Summaries::new()
        };
        let mut hidden_lines = Vec::new();
        for row in rows {
            let kind = match row.check_readable() {
                Ok(()) => classify_row(&self.reader, &self.arrange(&row), summaries.get(&row.line).copied()),
                Err(problem) => RowKind::invalid(problem),
            };
            let readings = part.readings_of(row.line, kind, |cell, problem| {
                problem.at(place_of(self.set, &row, cell.and_then(|cell| self.layout.column_of(cell))))
            });
            if row.is_hidden && !readings.is_empty() {
                hidden_lines.push(row.line);
            }
            for reading in readings {
                part.push(&self.reader.schema, row.line, reading);
            }
        }
        if let Some(first_line) = hidden_lines.first() {
            part.problems.push(hidden_rows_warning(&hidden_lines).at(self.set.place().at(*first_line)));
        }
    }

    /// A cell that is merged across columns counts for each input and output under it, unless it is alone in its
    /// row, as a title is.
    fn arrange<'r>(&self, row: &GridRow<'r>) -> RowCells<'r> {
        let mut cells: Vec<(usize, RawCell)> =
            row.cells.iter().map(|(column, raw)| (*column as usize, raw.clone())).collect();
        let is_field = |column: &usize| {
            self.layout.slot_of(*column).is_some_and(|slot| self.reader.field(slot).is_some())
        };
        for merged in &row.merged_columns {
            if row.cells.len() > 1
                && let Some((_, raw)) = row.cells.iter().find(|(column, _)| *column == merged.start)
            {
                let columns = merged.start as usize..self.layout.width().min(merged.end as usize);
                cells.extend(columns.skip(1).filter(is_field).map(|column| (column, raw.clone())));
            }
        }
        self.layout.arrange(cells.into_iter())
    }

    fn add_all_rows(&self, rows: &[GridRow], finder: &mut SummaryFinder) {
        let is_output = |column: &u32| {
            let slot = self.layout.slot_of(*column as usize);
            slot.is_some_and(|slot| self.reader.output_slots().contains(&slot))
        };
        for row in rows {
            if row.follows_gap {
                finder.add_gap();
            }
            if row.summary_formulas.iter().any(is_output) {
                finder.add_summary(row.line, Statistic::WorkbookFormula);
            } else {
                finder.add_row(row.line, summary_clues(&self.reader, &self.arrange(row)));
            }
        }
    }
}

fn hidden_rows_warning(lines: &[u64]) -> Problem {
    let mut named: Vec<String> = lines.iter().take(MOST_HIDDEN_ROWS_NAMED).map(u64::to_string).collect();
    if lines.len() > MOST_HIDDEN_ROWS_NAMED {
        named.push(format!("{} more", lines.len() - MOST_HIDDEN_ROWS_NAMED));
    }
    let hidden_rows = counted(lines.len(), "hidden row");
    Problem::new(format!(
        "this sheet has {hidden_rows} ({}), and hidden rows are graded too",
        listed(named, "and")
    ))
    .help("to leave a row out, delete it, or write a reason beside it in a column named `disputed`")
    .into_warning()
}
