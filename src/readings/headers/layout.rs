//! Matching a table's column names to the suite's slots.

use super::ignored_columns::{misspelt_column_warning, unread_try_warning, warning_on_naming_tries};
use crate::rows::{CellIndex, NumberedSlot, RowCells, RowReader, group_into_tries};
use crate::sets::Set;
use engine::base::advice::advice;
use engine::base::names::{closest, trim};
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed, quoted, shell_word};
use engine::number::Number;
use engine::schema::RawCell;
use std::collections::BTreeMap;

/// Which of a table's columns holds which slot.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// For each try, the column of each slot.
    tries: Vec<Vec<Option<usize>>>,
    /// For each column, the cells that it fills. An input that several tries share fills one in each.
    destinations: Vec<Vec<CellIndex>>,
    /// In a grid, the slot that the headings fill, and its value in each try.
    heading_values: Option<(usize, Vec<RawCell<'static>>)>,
}

impl Layout {
    pub(super) fn new(tries: Vec<Vec<Option<usize>>>, width: usize) -> Self {
        let mut destinations = vec![Vec::new(); width];
        for (try_index, columns) in tries.iter().enumerate() {
            for (slot, column) in columns.iter().enumerate() {
                if let Some(column) = column {
                    destinations[*column].push(CellIndex { try_index, slot });
                }
            }
        }
        Self { tries, destinations, heading_values: None }
    }

    pub(super) fn with_value_for_each_try(self, slot: usize, values: Vec<RawCell<'static>>) -> Self {
        Self { heading_values: Some((slot, values)), ..self }
    }

    /// The column of each slot in the first try.
    pub fn columns(&self) -> &[Option<usize>] {
        &self.tries[0]
    }

    pub fn try_count(&self) -> usize {
        self.tries.len()
    }

    pub fn width(&self) -> usize {
        self.destinations.len()
    }

    pub fn slot_of(&self, column: usize) -> Option<usize> {
        Some(self.destinations.get(column)?.first()?.slot)
    }

    pub fn column_of(&self, cell: CellIndex) -> Option<usize> {
        self.tries[cell.try_index][cell.slot]
    }

    fn has_column_for(&self, slot: usize) -> bool {
        self.tries.iter().any(|columns| columns[slot].is_some())
    }

    /// Arranges a row's cells by try and slot. `row` has each cell with its column.
    pub fn arrange<'a>(&self, row: impl Iterator<Item = (usize, RawCell<'a>)>) -> RowCells<'a> {
        let mut tries = vec![vec![RawCell::BLANK; self.columns().len()]; self.tries.len()];
        let mut unmatched = Vec::new();
        for (column, cell) in row.filter(|(_, cell)| !cell.is_blank()) {
            match self.destinations.get(column) {
                Some(destinations) if !destinations.is_empty() => {
                    for destination in destinations {
                        tries[destination.try_index][destination.slot] = cell.clone();
                    }
                }
                _ => unmatched.push(cell),
            }
        }
        if let Some((slot, values)) = &self.heading_values {
            for (try_cells, value) in tries.iter_mut().zip(values) {
                try_cells[*slot] = value.clone();
            }
        }
        RowCells { tries, unmatched }
    }

    /// Warns of numbers that have no name and stand just right of an output, since they may be a further try of it.
    pub fn unnamed_try_warning(
        &self,
        names: &[String],
        first_rows: &[Vec<String>],
        reader: &RowReader,
    ) -> Option<HeaderProblem> {
        for output_column in 0..names.len() {
            let Some(output) = self.slot_of(output_column) else { continue };
            let column = output_column + 1;
            let is_unnamed = names.get(column).is_none_or(|name| trim(name).is_empty());
            let mut cells = first_rows.iter().filter_map(|row| row.get(column));
            if reader.output_slots().contains(&output)
                && is_unnamed
                && cells.any(|cell| trim(cell).parse::<f64>().is_ok())
            {
                let message = format!("column {} has numbers and no name, so it is ignored", column + 1);
                let problem = warning_on_naming_tries(message, reader.slot_name(output));
                return Some(HeaderProblem { column: Some(output_column), problem });
            }
        }
        None
    }
}

pub(crate) struct HeaderProblem {
    /// The column to point at, or `None` for the whole header.
    pub column: Option<usize>,
    pub problem: Problem,
}

impl HeaderProblem {
    pub fn into_problem(self, set: &Set) -> Problem {
        if self.problem.0.is_warning { self.problem } else { set.pointing_to_inspect(self.problem) }
    }
}

pub(crate) struct HeaderMatch {
    /// There is a layout only if all the problems are warnings.
    pub layout: Option<Layout>,
    pub problems: Vec<HeaderProblem>,
}

pub(crate) fn match_header(names: &[String], reader: &RowReader) -> HeaderMatch {
    let mut problems = Vec::new();
    let unnumbered = assign_columns(names, reader, &mut problems);
    let numbered = assign_numbered_columns(names, reader, &mut problems);
    let layout = Layout::new(group_into_tries(reader, unnumbered, &numbered), names.len());
    let mut ignored = Vec::new();
    for (column, name) in names.iter().enumerate() {
        if layout.slot_of(column).is_some() || trim(name).is_empty() {
            continue;
        }
        ignored.push(IgnoredColumn { column, name: trim(name) });
        if let Some(problem) = unread_try_warning(reader, name) {
            problems.push(HeaderProblem { column: Some(column), problem });
        }
    }
    report_missing_columns(&layout, &ignored, reader, &mut problems);
    let is_usable = problems.iter().all(|found| found.problem.0.is_warning);
    HeaderMatch { layout: is_usable.then_some(layout), problems }
}

/// The column of each slot, among those that have its very name.
pub(super) fn assign_columns(
    names: &[String],
    reader: &RowReader,
    problems: &mut Vec<HeaderProblem>,
) -> Vec<Option<usize>> {
    let mut columns: Vec<Option<usize>> = vec![None; reader.slot_count()];
    for (column, name) in names.iter().enumerate().filter(|(_, name)| !trim(name).is_empty()) {
        for &slot in reader.slots_called(name) {
            let Some(earlier) = columns[slot] else {
                columns[slot] = Some(column);
                continue;
            };
            match (reader.is_named_by_flag(&names[earlier]), reader.is_named_by_flag(name)) {
                (true, false) => {}
                (false, true) => columns[slot] = Some(column),
                _ if reader.changes_no_grade(slot) => {}
                _ => problems.push(duplicate_column(earlier, column, reader.slot_name(slot))),
            }
        }
    }
    columns
}

fn assign_numbered_columns(
    names: &[String],
    reader: &RowReader,
    problems: &mut Vec<HeaderProblem>,
) -> BTreeMap<NumberedSlot, usize> {
    let mut numbered = BTreeMap::new();
    for (column, name) in names.iter().enumerate() {
        if let Some(numbered_slot) = reader.numbered_slot(name)
            && let Some(earlier) = numbered.insert(numbered_slot, column)
        {
            problems.push(duplicate_column(earlier, column, trim(name)));
        }
    }
    numbered
}

/// For a grid whose first column has this heading.
pub(super) fn missing_column(name: &str, first_heading: &str) -> HeaderProblem {
    let help = format!(
        "if the first column holds it, add --column {}",
        shell_word(&format!("{name}={first_heading}"))
    );
    let problem = Problem::new(format!("there is no column `{name}`"));
    HeaderProblem { column: None, problem: problem.maybe_help((!first_heading.is_empty()).then_some(help)) }
}

fn duplicate_column(earlier: usize, column: usize, name: &str) -> HeaderProblem {
    let message = format!("columns {} and {} are both read as `{name}`", earlier + 1, column + 1);
    HeaderProblem {
        column: Some(column),
        problem: Problem::new(message).help(advice(
            "rename one of them, or use --range to read only one",
            "rename one of them in your file, or choose other cells under “How the file is read”",
        )),
    }
}

/// A column that has a name and fills no slot.
struct IgnoredColumn<'a> {
    column: usize,
    name: &'a str,
}

fn report_missing_columns(
    layout: &Layout,
    ignored: &[IgnoredColumn],
    reader: &RowReader,
    problems: &mut Vec<HeaderProblem>,
) {
    let misspelling_of =
        |slot: usize| ignored.iter().find(|column| closest(column.name, reader.slot_names(slot)).is_some());
    // The error points at the first column that may be a misspelling of one of these slots.
    let error = |message: String, slots: &[usize]| {
        let problem = Problem::new(message);
        for &slot in slots {
            if let Some(misspelt) = misspelling_of(slot) {
                let help =
                    format!("is {} a misspelling of `{}`?", quoted(misspelt.name), reader.slot_name(slot));
                return HeaderProblem { column: Some(misspelt.column), problem: problem.help(help) };
            }
        }
        let help = help_for_missing_header(ignored.iter().map(|column| column.name));
        HeaderProblem { column: None, problem: problem.maybe_help(help) }
    };

    let outputs: Vec<usize> = reader.output_slots().collect();
    let has_output = outputs.iter().any(|slot| layout.has_column_for(*slot));
    for slot in (0..reader.slot_count()).filter(|slot| !layout.has_column_for(*slot)) {
        if reader.needs_column(slot) {
            problems.push(error(format!("there is no column `{}`", reader.slot_name(slot)), &[slot]));
        } else if has_output
            && let Some(misspelt) = misspelling_of(slot)
            && let Some(problem) = misspelt_column_warning(reader, slot, misspelt.name)
        {
            problems.push(HeaderProblem { column: Some(misspelt.column), problem });
        }
    }
    if !has_output {
        let wanted = listed(outputs.iter().map(|slot| quoted(reader.slot_name(*slot))), "or");
        problems
            .push(error(format!("there is no column {wanted} with the result seen in the game"), &outputs));
    }
}

/// Help for a header that lacks a column. If one of its names is a number, it may be no header at all.
fn help_for_missing_header<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let has_number = names.any(|name| trim(name).parse::<Number>().is_ok());
    has_number.then(|| "if the file starts with a reading, add a row of column names above it".to_owned())
}

/// Help for a column that a file does not have, when none of its columns is spelt like it.
pub fn list_of_columns(columns: &[String]) -> String {
    let list = format!("the columns are {}", joined(columns, ", "));
    match help_for_missing_header(columns.iter().map(String::as_str)) {
        Some(help) => format!("{list}; {help}"),
        None => list,
    }
}

pub(crate) fn reading_above_header(set: &Set) -> Problem {
    let problem = Problem::new("this reading is above the row that names the columns");
    set.pointing_to_inspect(problem.help(advice(
        "move it below that row, or use --range to leave it out",
        "move it below that row in your file, or choose other cells under “How the file is read”",
    )))
}
