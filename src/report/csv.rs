//! The report for a spreadsheet: a row for each value listed.

use super::view::View;
use engine::base::escape::{csv_cell, csv_text};
use engine::base::problem::Place;
use engine::base::wording::joined;
use engine::number::Number;
use engine::schema::Cell;
use gate::Change;
use gate::snapshot::Outcome;
use project::check::{Report, VersionReport};
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

/// Writes cells: numbers as numbers, and anything else so that it stays text.
pub struct Sheet<'a>(&'a mut dyn Write);

pub fn text(text: impl AsRef<str>) -> Cell {
    Cell::Text(text.as_ref().into())
}

pub fn count(count: u64) -> Cell {
    Cell::Number((count as i64).into())
}

impl<'a> Sheet<'a> {
    pub fn new<T: AsRef<str>>(
        out: &'a mut dyn Write,
        headers: impl IntoIterator<Item = T>,
    ) -> io::Result<Self> {
        let mut sheet = Self(out);
        sheet.row(headers.into_iter().map(text))?;
        Ok(sheet)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        let written = |cell: Cell| match cell.plain() {
            Cell::Number(number) => number.to_decimal(),
            // Digits and marks only, which no spreadsheet can run and `check` must read back.
            bound @ Cell::Between(..) => bound.to_string(),
            other => csv_text(&other.to_string()),
        };
        match joined(cells.into_iter().map(|cell| csv_cell(&written(cell), b',').into_owned()), ",") {
            // An empty line would be no row.
            line if line.is_empty() => writeln!(self.0, "\"\""),
            line => writeln!(self.0, "{line}"),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.flush()
    }
}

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

fn number(number: Option<&Number>) -> Cell {
    number.cloned().map_or(Cell::Blank, Cell::Number)
}

fn optional(own: &Option<String>) -> Cell {
    own.as_ref().map_or(Cell::Blank, text)
}

fn whereabouts(result: &VersionReport, place: &Place, id: &Option<String>) -> Vec<Cell> {
    vec![
        optional(&result.suite),
        text(&result.version),
        text(&place.file),
        optional(&place.sheet),
        place.line.map_or(Cell::Blank, count),
        optional(id),
    ]
}

fn outcome(outcome: Option<&Outcome>) -> [Cell; 2] {
    [
        outcome.and_then(Outcome::predicted).cloned().unwrap_or(Cell::Blank),
        outcome.map_or(Cell::Blank, |outcome| text(outcome.grade().name())),
    ]
}

fn history(change: Option<&Change>, output: &str) -> Vec<Cell> {
    let value = change.and_then(|change| change.values().into_iter().find(|value| value.name == output));
    let kind = value.as_ref().and(change).map_or(Cell::Blank, |change| text(change.kind.name()));
    [kind].into_iter().chain(outcome(value.and_then(|value| value.old).as_ref())).collect()
}

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let inputs: indexmap::IndexSet<&str> =
        report.suites.iter().flat_map(|suite| suite.schema.input_names()).collect();
    let header =
        |name: &&str| if COLUMNS.contains(name) { format!("input_{name}") } else { (*name).to_owned() };
    let mut sheet = Sheet::new(out, COLUMNS.map(String::from).into_iter().chain(inputs.iter().map(header)))?;
    for result in &report.results {
        let changes: BTreeMap<Place, &Change> =
            result.ruling.changed.iter().map(|change| (change.place(), change)).collect();
        let mut written = HashSet::new();
        result.listing.for_each(view.limit, |listed| {
            let (change, remarks) = (changes.get(&listed.place).copied(), &listed.remarks);
            for value in super::phrases::shown_values(&listed, view.all) {
                written.extend(change.map(|change| (change.place(), value.name.clone())));
                let mut row = whereabouts(result, &listed.place, &remarks.id);
                row.extend([
                    text(&value.name),
                    value.observed.clone(),
                    value.predicted.clone().unwrap_or(Cell::Blank),
                    text(value.grade.name()),
                ]);
                row.extend(history(change, &value.name));
                row.extend([
                    number(value.difference.as_ref()),
                    number(value.percent.as_ref()),
                    optional(&value.error),
                    text(listed.evidence.name()),
                ]);
                row.extend([&remarks.disputed, &remarks.note, &remarks.by, &remarks.link].map(optional));
                row.extend(inputs.iter().map(|name| {
                    listed
                        .inputs
                        .iter()
                        .find(|(own, _)| own == name)
                        .map_or(Cell::Blank, |(_, cell)| cell.clone())
                }));
                sheet.row(row)?;
            }
            Ok(())
        })?;
        for change in result.ruling.changed.iter().take(view.limit.unwrap_or(usize::MAX)) {
            for value in change
                .values()
                .iter()
                .filter(|value| !written.contains(&(change.place(), value.name.clone())))
            {
                let mut row = whereabouts(result, &change.place(), &change.entry().id);
                row.extend(
                    [text(&value.name), value.observed.clone()]
                        .into_iter()
                        .chain(outcome(value.new.as_ref()))
                        .chain(history(Some(change), &value.name)),
                );
                row.resize(COLUMNS.len() + inputs.len(), Cell::Blank);
                sheet.row(row)?;
            }
        }
    }
    sheet.finish()
}
