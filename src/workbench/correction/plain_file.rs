//! Writing a set anew with nothing but its table, and making sure that this changes no reading.

use super::writing::{file_of, is_workbook};
use super::{ORIGINALS, row_is_gone};
use crate::notices::file_name;
use crate::setup::ReadOptions;
use crate::table::SetTable;
use crate::table_page::MarkedTable;
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::columns::Remarks;
use engine::files::extension;
use engine::schema::Cell;
use readings::{Evidence, TextTable, is_about_summary};
use std::collections::BTreeMap;
use std::path::Path;

pub(super) struct PlainFile {
    pub path: String,
    pub table: TextTable,
    /// For each of its rows, the index of that row in the table that it was made from.
    pub old_rows: Vec<usize>,
}

/// A set's evidence and credit.
type Origin = (Evidence, Option<String>);

/// All that grading takes from one row.
#[derive(PartialEq)]
struct RowAsRead {
    readings: Vec<(BTreeMap<String, Cell>, Remarks, Origin)>,
    is_unreadable: bool,
}

impl Workspace {
    pub(super) fn make_plain(&mut self, set: usize) -> Result<PlainFile, Problems> {
        let old_table = self.table(set)?;
        let old_path = self.path_to_rewrite(set, &old_table)?;
        self.refuse_to_lose_lines(&old_table, &old_path)?;
        let old_rows = self.rows_without_summaries(&old_table, set);
        let rows = old_rows.iter().map(|row| old_table.text.rows[*row].clone()).collect();
        let table = TextTable { rows, headings: old_table.text.headings.clone(), ..old_table.text };
        let bytes = file_of(&table)?;
        if self.contents.get(&old_path).is_some_and(|old_bytes| **old_bytes == *bytes) {
            return Ok(PlainFile { path: old_path, table, old_rows });
        }

        let before = self.suite().is_some().then(|| self.rows_as_read(&old_table, set, &old_rows));
        if old_rows.len() < old_table.keys.len() {
            self.notes.push(
                "The rows that sum up others, such as Total, are now left out. They would no longer add up."
                    .to_owned(),
            );
        }
        let path = self.path_for_plain_file(&old_path, &table)?;
        self.keep_original(&old_path);
        self.write(&path, bytes);
        self.read_plain_file_instead(&old_path, &path, &old_table)?;
        if before.is_some() && before != self.all_rows_as_read(&path) {
            return Err(cannot_rewrite("its other rows could not be kept just as they are").into());
        }
        Ok(PlainFile { path, table, old_rows })
    }

    fn path_to_rewrite(&self, set: usize, table: &SetTable) -> Result<String, Problem> {
        if !table.is_whole {
            return Err(cannot_rewrite("too much of it could not be read"));
        }
        let (Some(project), Some(suite)) = (&self.plan().project, self.suite()) else {
            let setup = self.focus.setup.as_ref().ok_or_else(row_is_gone)?;
            // Without an output, a row such as Total cannot be told from a reading.
            if setup.outputs().is_empty() {
                return Err(Problem::new("mark a column as the output first"));
            }
            return Ok(setup.path.clone());
        };
        let path = &suite.sets.get(set).ok_or_else(row_is_gone)?.name;
        let mut other_suites = project.suites.iter().filter(|other| other.name != suite.config.name);
        let is_shared = !path.starts_with(&format!("fixtures/{}/", suite.config.name))
            || other_suites.any(|other| other.set_rules.shares(path))
            || suite.sets.iter().filter(|other| other.name == *path).count() > 1;
        if is_shared {
            Err(cannot_rewrite("it holds the readings of several sets or suites"))
        } else {
            Ok(path.clone())
        }
    }

    /// The plain file of a log would lack the lines that are warned of, and the warnings would go with them.
    fn refuse_to_lose_lines(&self, table: &SetTable, path: &str) -> Result<(), Problem> {
        let is_about_other_line = |warning: &Problem| {
            warning.file() == Some(path)
                && warning.line().is_some_and(|line| table.keys.iter().all(|key| key.line != line))
        };
        if !table.is_from_cells && self.rows().problems.warnings.listed.iter().any(is_about_other_line) {
            return Err(cannot_rewrite("the lines that the warnings are about would be lost"));
        }
        Ok(())
    }

    /// A row such as Total would no longer add up after an edit, and would then be taken for a reading.
    fn rows_without_summaries(&self, table: &SetTable, set: usize) -> Vec<usize> {
        let marked = MarkedTable::new(self, table, set);
        (0..table.keys.len()).filter(|row| !marked.problems_in(*row).any(is_about_summary)).collect()
    }

    fn path_for_plain_file(&self, old_path: &str, table: &TextTable) -> Result<String, Problem> {
        let extensions: &[&str] = if is_workbook(table) { &["xlsx"] } else { &["csv", "tsv"] };
        if extensions.contains(&extension(Path::new(old_path)).as_str()) {
            return Ok(old_path.to_owned());
        }
        let path = Path::new(old_path).with_extension(extensions[0]).to_string_lossy().into_owned();
        if self.contents.contains_key(&path) {
            return Err(cannot_rewrite(&format!("there is a file {} already", file_name(&path))));
        }
        Ok(path)
    }

    fn keep_original(&mut self, path: &str) {
        let name = file_name(path);
        let numbered = (2..).map(|number| format!("{ORIGINALS}{number}/{name}"));
        let mut places = [format!("{ORIGINALS}{name}")].into_iter().chain(numbered);
        let free = places.find(|place| !self.contents.contains_key(place)).unwrap_or_default();
        self.move_file(path, &free);
    }

    fn read_plain_file_instead(
        &mut self,
        old_path: &str,
        path: &str,
        old_table: &SetTable,
    ) -> Result<(), Problems> {
        let Some(mut setup) = self.focus.setup.clone() else {
            self.point_sets_to_plain_table(old_path, path, old_table.is_from_cells);
            return Ok(());
        };
        setup.keep_guesses();
        let plain_options = ReadOptions {
            across: setup.options.across.clone(),
            decimal: if old_table.is_from_cells { setup.options.decimal.clone() } else { None },
            ..ReadOptions::default()
        };
        setup.original_options.get_or_insert(std::mem::replace(&mut setup.options, plain_options));
        file_name(path).clone_into(&mut setup.name);
        path.clone_into(&mut setup.path);
        self.set_up(setup)
    }

    /// How many readings each row of the file has. A row that cannot be read has no count.
    pub(super) fn reading_counts(&self, path: &str) -> Vec<Option<usize>> {
        let rows = self.all_rows_as_read(path).unwrap_or_default();
        rows.iter().map(|row| (!row.is_unreadable).then_some(row.readings.len())).collect()
    }

    fn all_rows_as_read(&self, path: &str) -> Option<Vec<RowAsRead>> {
        let set = self.suite()?.sets.iter().position(|set| set.name == path)?;
        let table = self.table(set).ok()?;
        Some(self.rows_as_read(&table, set, &Vec::from_iter(0..table.keys.len())))
    }

    fn rows_as_read(&self, table: &SetTable, set: usize, rows: &[usize]) -> Vec<RowAsRead> {
        let Some(schema) = self.suite().map(|suite| suite.schema()) else { return Vec::new() };
        let marked = MarkedTable::new(self, table, set);
        let row_as_read = |row: &usize| {
            let mut readings = Vec::new();
            for reading in marked.readings_in(*row) {
                let (set, batch) = &self.rows().batches[reading.batch];
                let columns = schema.fields().zip(&batch.columns);
                let cells = columns.map(|(field, column)| (field.name.clone(), column.get(reading.row)));
                // In JSON, each try gets a row of its own.
                let remarks = Remarks { later_try: None, ..batch.remarks(reading.row).clone() };
                readings.push((
                    cells.collect(),
                    remarks,
                    (set.facts.evidence.unwrap_or_default(), set.facts.credit.clone()),
                ));
            }
            let has_error = marked.problems_in(*row).any(|problem| !problem.0.is_warning);
            RowAsRead { is_unreadable: readings.is_empty() && has_error, readings }
        };
        rows.iter().map(row_as_read).collect()
    }
}

fn cannot_rewrite(reason: &str) -> Problem {
    Problem::new(format!("this file cannot be changed here, because {reason}"))
        .help("make the change in your own copy, and bring that in with the button under the table")
}
