//! Reading a grid's rows as a suite's readings.

use super::row::{GridRow, GridRows, cut};
use super::selection::{Needs, Selection};
use super::skipped::{is_about_suite, unread_table_warning};
use super::top::GridTop;
use crate::formats::shared::Piece;
use crate::headers::{
    GridHeader, HeaderMatch, Layout, match_grid_header, match_header, reading_above_header,
};
use crate::rows::{RowCells, RowKind, RowReader, classify_row, summary_clues};
use crate::sets::{CellRange, Set, TableName, ambiguous_tables};
use crate::summaries::{Statistic, Summaries, SummaryFinder, find_summaries};
use engine::base::problem::{Place, Problem, Problems};
use engine::base::wording::{counted, listed};
use engine::schema::RawCell;
use std::sync::Arc;

const MOST_HIDDEN_ROWS_NAMED: usize = 10;

impl Needs for RowReader {
    fn is_known(&self, name: &str) -> bool {
        self.is_heading(name)
    }

    fn is_output(&self, name: &str) -> bool {
        let numbered = self.numbered_slot(name).map(|numbered| numbered.slot);
        self.slots_called(name).iter().chain(&numbered).any(|slot| self.output_slots().contains(slot))
    }

    fn takes_every_column(&self) -> bool {
        false
    }

    fn rank(&self, top: &GridTop) -> Option<usize> {
        match_top(top, self).layout.map(|_| 0)
    }
}

fn match_top(top: &GridTop, reader: &RowReader) -> HeaderMatch {
    match &reader.across {
        Some(across) => {
            let header = GridHeader {
                names: &top.names,
                first_column: top.first_column(),
                first_rows: top.first_rows(),
            };
            match_grid_header(&header, across, reader)
        }
        None => match_header(&top.names, reader),
    }
}

/// An error means that the grid is not meant for this suite. It holds the reasons if the grid came close, and is
/// otherwise empty. A grid that is meant for the suite gives a part, even if that holds nothing but problems.
pub(crate) fn read(set: &Arc<Set>, reader: &RowReader, rows: Vec<GridRow>) -> Result<Piece, Problems> {
    let selection = Selection::of(set, &rows, reader);
    if selection.is_whole_grid() {
        return read_table(set, reader, &mut rows.into_iter(), Vec::new());
    }
    if selection.is_ambiguous {
        let tables = selection.chosen.iter().map(|table| &table.name);
        return Ok(Piece::with_problems(set, ambiguous_tables(set, tables)));
    }
    let mut part = Piece::new(set);
    for table in &selection.chosen {
        let above = CellRange { top: table.first_free_row, bottom: Some(table.range.top - 1), ..table.range };
        part.append(read_table(set, reader, &mut cut(&rows, table.range), cut(&rows, above).collect())?);
    }
    for table in &selection.left_out {
        if let Some(top) = GridTop::take_from(set, &mut cut(&rows, table.range), reader)
            && (table.interrupts_chosen || (reader.across.is_none() && is_about_suite(set, &top, reader)))
        {
            part.problems.push(unread_table_warning(
                set,
                &TableName::new(set, table.range, &top.names),
                &selection.chosen,
            ));
        }
    }
    Ok(part)
}

/// `rows_above` are searched for readings that would be lost.
fn read_table<'a>(
    set: &Arc<Set>,
    reader: &RowReader,
    rows: GridRows<'_, 'a>,
    rows_above: Vec<GridRow<'a>>,
) -> Result<Piece, Problems> {
    let Some(top) = GridTop::take_from(set, rows, reader) else { return Err(Problems::default()) };
    let mut header = match_top(&top, reader);
    if let Some(layout) = &header.layout
        && reader.across.is_none()
    {
        header.problems.extend(layout.unnamed_try_warning(&top.names, &top.first_rows(), reader));
    }
    let mut part = Piece::new(set);
    for found in header.problems {
        let place = place_of(set, &top.header, found.column);
        part.problems.push(found.into_problem(set).at(place));
    }
    let Some(layout) = header.layout else {
        if !is_about_suite(set, &top, reader) {
            return Err(Problems::default());
        }
        top.sideways_check?;
        // A header with two good names for each error is surely meant for this suite, so its errors must stop the run.
        let has_output = top.names.iter().any(|name| reader.is_output(name));
        let is_meant_for_suite = has_output && top.known_name_count >= 2 * part.problems.errors.listed.len();
        return if is_meant_for_suite { Ok(part) } else { Err(part.problems) };
    };
    top.sideways_check?;

    let rows: Vec<GridRow> = top.below_header.into_iter().chain(rows).collect();
    let mut reader = reader.for_columns(layout.columns());
    reader.style.has_decimal_comma |= rows.iter().any(GridRow::has_decimal_comma);
    let grid = GridReader { set, reader, layout };
    if grid.reader.across.is_none() {
        grid.refuse_readings_above_header(rows_above.iter().chain(&top.above_header), &mut part.problems);
    }
    grid.read_rows(rows, &mut part);
    Ok(part)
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
    fn refuse_readings_above_header<'r>(
        &self,
        rows: impl Iterator<Item = &'r GridRow<'r>>,
        problems: &mut Problems,
    ) {
        for row in rows {
            if classify_row(&self.reader, &self.arrange(row), None).has_input_and_value_seen(&self.reader) {
                problems.push(reading_above_header(self.set).at(place_of(self.set, row, None)));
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
            let kind = self.classify(&row, summaries.get(&row.line).copied());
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

    fn classify(&self, row: &GridRow, summary: Option<Statistic>) -> RowKind {
        if let Err(problem) = row.check_readable() {
            return RowKind::invalid(problem);
        }
        let kind = classify_row(&self.reader, &self.arrange(row), summary);
        let is_grid = self.reader.across.is_some();
        let is_field =
            |column| self.layout.slot_of(column).is_some_and(|slot| self.reader.field(slot).is_some());
        match (kind, row.written_width) {
            // A grid is seldom filled in to its edges.
            (RowKind::NoValueSeen, _) if is_grid => RowKind::Template,
            (RowKind::Readings(_), Some(width)) if !is_grid && (width..self.layout.width()).any(is_field) => {
                let problem = Problem::new(format!(
                    "this row has only {}, so it stops short of the header",
                    counted(width, "cell")
                ));
                RowKind::invalid(
                    problem.help("write a separator between every two cells, even if they are empty"),
                )
            }
            (kind, _) => kind,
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
