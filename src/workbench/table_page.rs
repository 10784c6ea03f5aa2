//! The part of a table that is on the screen, with each row's grade and problems.

use crate::graded_rows::{GradedReading, RowKey};
use crate::notices::file_name;
use crate::table::SetTable;
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{joined, quoted};
use engine::grade::Grade;
use project::plan::ReadySuite;
use readings::{Set, UNREADABLE_CELL, is_column_of};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
pub struct TableQuery {
    set: usize,
    filter: RowFilter,
    start: usize,
    count: usize,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RowFilter {
    All,
    Misses,
    Problems,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TablePage {
    sets: Vec<String>,
    headings: Vec<String>,
    rows: Vec<TableRow>,
    start: usize,
    /// How many rows pass the filter.
    total: usize,
}

#[derive(Serialize, Tsify)]
pub struct TableRow {
    key: RowKey,
    cells: Vec<String>,
    /// The worst among the row's readings.
    grade: Option<&'static str>,
    predicted: String,
    problems: Vec<RowProblem>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowProblem {
    message: String,
    is_warning: bool,
    column: Option<usize>,
}

/// A table, with what grading found in each of its rows.
pub struct MarkedTable<'a> {
    workspace: &'a Workspace,
    table: &'a SetTable,
    readings: HashMap<&'a RowKey, Vec<&'a GradedReading>>,
    problems: Vec<&'a Problem>,
    has_grades: bool,
}

impl Workspace {
    pub(crate) fn table_page(&self, query: &TableQuery) -> Result<TablePage, Problems> {
        let table = self.table(query.set)?;
        let marked = MarkedTable::new(self, &table, query.set);
        let passing: Vec<usize> =
            (0..table.keys.len()).filter(|row| marked.passes(*row, query.filter)).collect();
        let start = if query.start < passing.len() { query.start } else { 0 };
        Ok(TablePage {
            sets: self.suite().into_iter().flat_map(|suite| &suite.sets).map(|set| set_label(set)).collect(),
            headings: table.text.headings.clone(),
            rows: passing[start..].iter().take(query.count).map(|row| marked.row(*row)).collect(),
            start,
            total: passing.len(),
        })
    }
}

impl<'a> MarkedTable<'a> {
    pub fn new(workspace: &'a Workspace, table: &'a SetTable, set: usize) -> Self {
        let graded = workspace.rows();
        let mut readings: HashMap<_, Vec<_>> = HashMap::new();
        for reading in graded.readings.iter().filter(|reading| reading.key.set == set) {
            readings.entry(&reading.key).or_default().push(reading);
        }
        let file = workspace.suite().and_then(|suite| suite.sets.get(set)).map(|set| set.name.as_str());
        let problems = graded.problems.iter().chain(&graded.problems.warnings.listed);
        let problems = problems.filter(|problem| problem.file() == file).collect();
        Self { workspace, table, readings, problems, has_grades: !workspace.is_version_blank() }
    }

    pub fn readings_in(&self, row: usize) -> &[&'a GradedReading] {
        self.readings.get(&self.table.keys[row]).map_or(&[], Vec::as_slice)
    }

    pub fn problems_in(&self, row: usize) -> impl Iterator<Item = &'a Problem> {
        let key = &self.table.keys[row];
        self.problems.iter().copied().filter(|problem| {
            let place = problem.0.place.as_ref();
            place.is_some_and(|place| {
                place.line == Some(key.line) && place.sheet.as_deref() == key.sheet.as_deref()
            })
        })
    }

    fn grade(&self, row: usize) -> Option<Grade> {
        let worst = self.readings_in(row).iter().filter_map(|reading| reading.grade).max()?;
        (worst == Grade::Skipped || (self.has_grades && worst != Grade::Unseen)).then_some(worst)
    }

    fn passes(&self, row: usize, filter: RowFilter) -> bool {
        match filter {
            RowFilter::All => true,
            RowFilter::Misses => self.grade(row).is_some_and(Grade::is_miss),
            RowFilter::Problems => self.problems_in(row).next().is_some(),
        }
    }

    pub fn row(&self, row: usize) -> TableRow {
        let describe = |problem: &Problem| RowProblem {
            message: problem.full_message(),
            is_warning: problem.0.is_warning,
            column: self.column_at_fault(row, problem),
        };
        let grade = self.grade(row);
        let suite = if grade.is_some() { self.workspace.suite() } else { None };
        let predictions = suite.into_iter().flat_map(|suite| {
            self.readings_in(row).iter().flat_map(|reading| self.predictions(suite, reading))
        });
        TableRow {
            key: self.table.keys[row].clone(),
            cells: self.table.text.rows[row].cells.clone(),
            grade: grade.map(Grade::name),
            predicted: joined(predictions, "; "),
            problems: self.problems_in(row).map(describe).collect(),
        }
    }

    /// One for each value seen. A random one is given as its range.
    fn predictions(&self, suite: &ReadySuite, reading: &GradedReading) -> Vec<String> {
        let (_, batch) = self.workspace.rows().alone(reading);
        let Ok(Some(graded)) = suite.grade_batch_under(suite.solutions(), 0, &batch) else {
            return Vec::new();
        };
        let prediction = |output: usize| match graded.spread(output, 0) {
            Some(spread) if spread.count > 1 && suite.schema().outputs[output].field.kind.is_numeric() => {
                Some(format!("{} to {}", spread.least.brief(), spread.most.brief()))
            }
            _ => Some(graded.predicted_cell(&batch, output, 0)?.brief()),
        };
        let seen = (0..batch.observed().len()).filter(|output| !batch.observed()[*output].is_blank(0));
        seen.filter_map(prediction).collect()
    }

    /// A message about a cell starts with its field's name, and most quote the cell. In a grid, only the quote tells.
    fn column_at_fault(&self, row: usize, problem: &Problem) -> Option<usize> {
        let (name, cause) = problem.message().split_once(": ")?;
        let field = self.workspace.suite()?.schema().fields().find(|field| field.name == name)?;
        let signs = |(cell, heading): (&String, &String)| {
            let is_quoted = cause.contains(&quoted(cell)) || cell == UNREADABLE_CELL;
            (is_column_of(field, heading), is_quoted)
        };
        let columns =
            self.table.text.rows[row].cells.iter().zip(&self.table.text.headings).map(signs).enumerate();
        let (column, signs) = columns.max_by_key(|(_, signs)| *signs)?;
        (signs != (false, false)).then_some(column)
    }
}

fn set_label(set: &Set) -> String {
    let range = set.facts.range.map(|range| range.to_string());
    joined([file_name(&set.name)].into_iter().chain(set.facts.sheet.as_deref()).chain(range.as_deref()), ", ")
}
