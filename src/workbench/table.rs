//! One set of readings as a table of text.

use crate::graded_rows::{GradedReading, RowKey};
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::schema::{Cell, Field, REMARK_COLUMNS, Schema, as_displayed};
use project::contribute::open_set;
use project::plan::ReadySuite;
use readings::{Set, TextRow, TextTable, UNREADABLE_CELL, Wanted, preview, text_table};
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

#[derive(Default)]
pub struct SetTable {
    pub text: TextTable,
    /// One for each row.
    pub keys: Vec<RowKey>,
    /// Whether it has the file's own cells. For JSON and for a log, it has only what was read.
    pub is_from_cells: bool,
    /// Whether its rows can be written back as a file.
    pub is_whole: bool,
}

pub struct CachedTable {
    set: usize,
    table: Rc<SetTable>,
}

impl SetTable {
    fn of_cells(set: usize, text: TextTable) -> Self {
        let key = |row: &TextRow| RowKey { set, sheet: row.sheet.clone(), line: row.line, nth: 0 };
        Self { keys: text.rows.iter().map(key).collect(), text, is_from_cells: true, is_whole: true }
    }
}

impl Workspace {
    pub(crate) fn table(&self, set: usize) -> Result<Rc<SetTable>, Problems> {
        if let Some(cached) = self.cached_table.borrow().as_ref().filter(|cached| cached.set == set) {
            return Ok(cached.table.clone());
        }
        let table = Rc::new(match self.suite() {
            Some(suite) => self.table_in_suite(suite, set)?,
            None => self.table_without_suite()?,
        });
        self.cached_table.replace(Some(CachedTable { set, table: table.clone() }));
        Ok(table)
    }

    fn table_in_suite(&self, suite: &ReadySuite, index: usize) -> Result<SetTable, Problem> {
        let Some(set) = suite.sets.get(index) else { return Ok(SetTable::default()) };
        let schema = suite.schema();
        let mut wanted = Wanted::of_schema(schema);
        wanted.inputs.retain(|input| !input.role.is_derived());
        // A file in a suite with patterns may hold a table, and is then read as one.
        let as_read = self.rows().readings.iter().find(|reading| reading.key.set == index);
        let format = as_read.map_or(set.format, |reading| self.rows().batches[reading.batch].0.format);
        Ok(match text_table(&Set { format, ..Set::clone(set) }, &wanted)? {
            Some(text) => SetTable::of_cells(index, text),
            None => self.table_of_readings(schema, index, set),
        })
    }

    /// The user needs to see the file most of all when no project could be made from it.
    fn table_without_suite(&self) -> Result<SetTable, Problems> {
        let Some(setup) = &self.focus.setup else { return Ok(SetTable::default()) };
        let set = open_set(&self.source_alone(setup), Path::new(&setup.name), &setup.options.facts()?)?;
        let wanted = Wanted::everything_beside(&setup.outputs());
        if let Some(text) = text_table(&set, &wanted)? {
            return Ok(SetTable::of_cells(0, text));
        }
        let first_rows = preview(&set, &wanted)?;
        let rows =
            (1..).zip(first_rows.rows).map(|(line, cells)| TextRow { line, cells, ..TextRow::default() });
        let text = TextTable { headings: first_rows.names, rows: rows.collect(), separator: None };
        Ok(SetTable { is_from_cells: false, is_whole: false, ..SetTable::of_cells(0, text) })
    }

    /// A line that could not be read gets a row too, so that it stays a problem until somebody fills it in.
    fn table_of_readings(&self, schema: &Schema, index: usize, set: &Set) -> SetTable {
        let graded = self.rows();
        let fields: Vec<(usize, &Field)> =
            schema.fields().enumerate().filter(|(_, field)| !field.role.is_derived()).collect();
        let readings: Vec<&GradedReading> =
            graded.readings.iter().filter(|reading| reading.key.set == index).collect();
        let remarks_of = |reading: &GradedReading| {
            let remarks = graded.batches[reading.batch].1.remarks(reading.row);
            let times = remarks.times.map(|times| times.to_string());
            [&remarks.disputed, &remarks.note, &remarks.by, &remarks.link, &remarks.id, &times]
                .map(Option::clone)
        };
        let id = schema.id.first().filter(|id| schema.id.len() == 1 && schema.input_called(id).is_none());
        let times = schema.times.as_ref().map(|times| &times.column);
        let remark_headings =
            REMARK_COLUMNS.map(Some).into_iter().chain([id, times].map(|name| name.map(String::as_str)));
        let remark_columns: Vec<(usize, &str)> = (remark_headings.enumerate())
            .filter_map(|(remark, heading)| Some((remark, heading?)))
            .filter(|(remark, _)| readings.iter().any(|reading| remarks_of(reading)[*remark].is_some()))
            .collect();

        let mut headings: Vec<String> = fields.iter().map(|(_, field)| heading_of(field)).collect();
        headings.extend(remark_columns.iter().map(|(_, heading)| (*heading).to_owned()));
        let mut rows = Vec::new();
        for reading in &readings {
            let columns = &graded.batches[reading.batch].1.columns;
            let cell = |(column, _): &(usize, &Field)| columns[*column].as_in_file(reading.row).map(as_typed);
            let remarks = remarks_of(reading);
            let cells = fields
                .iter()
                .map(cell)
                .chain(remark_columns.iter().map(|(remark, _)| remarks[*remark].clone()));
            rows.push((reading.key.clone(), cells.map(Option::unwrap_or_default).collect()));
        }
        let problems = graded.problems.iter().filter(|problem| problem.file() == Some(&set.name));
        let mut unread_lines: BTreeSet<u64> = problems.filter_map(Problem::line).collect();
        unread_lines.retain(|line| readings.iter().all(|reading| reading.key.line != *line));
        for line in unread_lines {
            let key = RowKey { set: index, sheet: None, line, nth: 0 };
            rows.push((key, vec![UNREADABLE_CELL.to_owned(); fields.len()]));
        }
        rows.sort_by_key(|(key, _)| key.line);

        let with_key = |(key, cells): (RowKey, Vec<String>)| {
            (TextRow { line: key.line, cells, ..TextRow::default() }, key)
        };
        let (rows, keys) = rows.into_iter().map(with_key).unzip();
        let text = TextTable { headings, rows, separator: None };
        SetTable { text, keys, is_from_cells: false, is_whole: graded.problems.errors.unlisted == 0 }
    }
}

/// `init` gives a column's own title as its last alias.
fn heading_of(field: &Field) -> String {
    field.aliases.last().unwrap_or(&field.name).clone()
}

/// A value such as `0.50` keeps its last digit, which says how near a prediction must be.
fn as_typed(cell: Cell) -> String {
    match cell {
        Cell::Shown(written) | Cell::NumberWithTrailingZero(written) => {
            as_displayed(&written.value, &written.step)
        }
        Cell::Bool(flag) => if flag { "yes" } else { "no" }.to_owned(),
        cell => cell.to_string(),
    }
}
