//! The report of `check` for a spreadsheet: a row for each value that is listed or has changed.

use super::selection;
use crate::formats::csv::{CsvWriter, count_cell, text_cell, text_or_blank};
use crate::phrases::readings;
use crate::view::View;
use engine::base::problem::Place;
use engine::schema::Cell;
use gate::snapshot::Outcome;
use gate::{Change, ValueChange};
use indexmap::IndexSet;
use project::check::{ListedReading, ListedValue, Report, VersionReport};
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

/// A column for each input of any suite follows these.
const COLUMNS: [&str; 21] = [
    "suite",
    "version",
    "set",
    "sheet",
    "line",
    "id",
    "output",
    "observed",
    "predicted",
    "grade",
    "change",
    "old_predicted",
    "old_grade",
    "difference",
    "percent",
    "error",
    "evidence",
    "disputed",
    "note",
    "by",
    "link",
];

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let inputs: IndexSet<&str> = report.suites.iter().flat_map(|suite| suite.schema.input_names()).collect();
    let input_headers = inputs
        .iter()
        .map(|name| if COLUMNS.contains(name) { format!("input_{name}") } else { name.to_string() });
    let mut csv = CsvWriter::new(out, COLUMNS.map(String::from).into_iter().chain(input_headers))?;
    for result in &report.results {
        write_version(&mut csv, result, &inputs, view)?;
    }
    csv.finish()
}

fn write_version(
    csv: &mut CsvWriter,
    result: &VersionReport,
    inputs: &IndexSet<&str>,
    view: &View,
) -> io::Result<()> {
    let changes: BTreeMap<Place, &Change> =
        result.diff.changed.iter().map(|change| (change.place(), change)).collect();
    // The changed values that have a row already, each by its place and its output.
    let mut written: HashSet<(Place, String)> = HashSet::new();
    result.listing.for_each(view.limit, |listed| {
        let change = changes.get(&listed.place).copied();
        for value in readings::shown_values(&listed, selection::values_shown(view)) {
            if change.is_some() {
                written.insert((listed.place.clone(), value.name.clone()));
            }
            let mut row = listed_row(result, &listed, value, change);
            row.extend(inputs.iter().map(|name| input_cell(&listed, name)));
            csv.row(row)?;
        }
        Ok(())
    })?;
    for change in view.limited(&result.diff.changed) {
        for value in change.values() {
            if !written.contains(&(change.place(), value.name.clone())) {
                let mut row = changed_row(result, change, &value);
                row.resize(COLUMNS.len() + inputs.len(), Cell::Blank);
                csv.row(row)?;
            }
        }
    }
    Ok(())
}

/// A cell for each of `COLUMNS`.
fn listed_row(
    result: &VersionReport,
    listed: &ListedReading,
    value: &ListedValue,
    change: Option<&Change>,
) -> Vec<Cell> {
    let remarks = &listed.remarks;
    let mut row = place_cells(result, &listed.place, &remarks.id);
    row.extend([
        text_cell(&value.name),
        value.observed.clone(),
        value.predicted.clone().unwrap_or(Cell::Blank),
        text_cell(value.grade.name()),
    ]);
    row.extend(change_cells(change, &value.name));
    row.extend([
        value.difference.clone().map_or(Cell::Blank, Cell::Number),
        value.percent.clone().map_or(Cell::Blank, Cell::Number),
        text_or_blank(&value.error),
        text_cell(listed.evidence.name()),
    ]);
    row.extend([&remarks.disputed, &remarks.note, &remarks.by, &remarks.link].map(text_or_blank));
    row
}

/// The cells up to `old_grade`, for a value that changed but is not among the listed ones.
fn changed_row(result: &VersionReport, change: &Change, value: &ValueChange) -> Vec<Cell> {
    let mut row = place_cells(result, &change.place(), &change.parsed_line().id);
    row.extend([text_cell(&value.name), value.observed.clone()]);
    row.extend(prediction_and_grade(value.new.as_ref()));
    row.extend(change_cells(Some(change), &value.name));
    row
}

/// The cells from `suite` to `id`.
fn place_cells(result: &VersionReport, place: &Place, id: &Option<String>) -> Vec<Cell> {
    vec![
        text_or_blank(&result.suite),
        text_cell(&result.version),
        text_cell(&place.file),
        text_or_blank(&place.sheet),
        place.line.map_or(Cell::Blank, count_cell),
        text_or_blank(id),
    ]
}

/// The cells `change`, `old_predicted` and `old_grade`, which are blank unless this output changed.
fn change_cells(change: Option<&Change>, output: &str) -> [Cell; 3] {
    if let Some(change) = change
        && let Some(value) = change.values().into_iter().find(|value| value.name == output)
    {
        let [old_predicted, old_grade] = prediction_and_grade(value.old.as_ref());
        return [text_cell(change.kind.name()), old_predicted, old_grade];
    }
    [Cell::Blank, Cell::Blank, Cell::Blank]
}

fn prediction_and_grade(outcome: Option<&Outcome>) -> [Cell; 2] {
    match outcome {
        Some(outcome) => {
            [outcome.predicted().cloned().unwrap_or(Cell::Blank), text_cell(outcome.grade().name())]
        }
        None => [Cell::Blank, Cell::Blank],
    }
}

fn input_cell(listed: &ListedReading, input: &str) -> Cell {
    listed.inputs.iter().find(|(name, _)| name == input).map_or(Cell::Blank, |(_, cell)| cell.clone())
}
