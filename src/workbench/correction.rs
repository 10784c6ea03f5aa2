//! Correcting, disputing and adding a row.
//!
//! The set is written anew as a CSV file of just its table. That is refused unless every other row is then read just
//! as it was before. A file that held more than that table is kept in `originals`.

use crate::graded_rows::RowKey;
use crate::notices::file_name;
use crate::setup::ReadOptions;
use crate::table::SetTable;
use crate::table_page::MarkedTable;
use crate::workspace::Workspace;
use engine::base::names::fold_name;
use engine::base::problem::{Problem, Problems};
use engine::columns::Remarks;
use engine::schema::Cell;
use readings::{Evidence, TextRow, TextTable};
use serde::Deserialize;
use std::path::Path;
use tsify::Tsify;

const DISPUTED: &str = "disputed";

#[derive(Deserialize, Tsify)]
pub struct Correction {
    set: usize,
    /// With none, the row is added at the end.
    row: Option<RowKey>,
    /// One for each heading.
    cells: Vec<String>,
    /// The reason for a new dispute.
    dispute: Option<String>,
}

/// All that grading takes from one row.
#[derive(PartialEq)]
struct RowAsRead {
    readings: Vec<(Vec<Cell>, Remarks, Evidence)>,
    has_error: bool,
}

impl Workspace {
    pub(crate) fn correct(&mut self, correction: &Correction) -> Result<(), Problems> {
        let table = self.table(correction.set)?;
        let old_path = self.path_to_correct(correction.set, &table)?;
        let kept = self.rows_to_keep(&table, correction);
        let edited = match &correction.row {
            Some(key) => kept.iter().position(|row| table.keys[*row] == *key).ok_or_else(row_is_gone)?,
            None => kept.len(),
        };
        let mut expected = self.suite().is_some().then(|| self.rows_as_read(&table, correction.set, &kept));

        let mut text = TextTable { rows: Vec::new(), ..table.text.clone() };
        text.rows.extend(kept.iter().map(|row| table.text.rows[*row].clone()));
        apply(correction, edited, &mut text);
        let new_path = self.replace_file(&old_path, &table, as_csv(&text))?;

        if let Some(expected) = &mut expected {
            let mut found = self.rows_in_file(&new_path)?;
            if correction.row.is_some() {
                expected.remove(edited);
            }
            // A row that was emptied is no longer there.
            if edited < found.len() && text.rows[edited].cells.iter().any(|cell| !cell.trim().is_empty()) {
                found.remove(edited);
            }
            if found != *expected {
                return Err(cannot_correct("as CSV, some other rows would be read differently").into());
            }
        }
        let Some(mut setup) = self.focus.setup.clone() else { return Ok(()) };
        setup.keep_guesses();
        setup.options = ReadOptions {
            across: setup.options.across,
            decimal: setup.options.decimal.filter(|_| table.is_from_cells),
            ..ReadOptions::default()
        };
        setup.name = file_name(&new_path).to_owned();
        setup.path = new_path;
        self.set_up(setup)
    }

    fn path_to_correct(&self, set: usize, table: &SetTable) -> Result<String, Problem> {
        if !table.is_whole {
            return Err(cannot_correct("too much of it could not be read"));
        }
        let Some(suite) = self.suite() else {
            return self.focus.setup.as_ref().map(|setup| setup.path.clone()).ok_or_else(row_is_gone);
        };
        let set = suite.sets.get(set).ok_or_else(row_is_gone)?;
        let project = self.plan().project.iter();
        let mut other_suites =
            project.flat_map(|project| &project.suites).filter(|other| other.name != suite.config.name);
        let is_shared = !set.name.starts_with(&format!("fixtures/{}/", suite.config.name))
            || other_suites.any(|other| other.set_rules.shares(&set.name));
        if is_shared || suite.sets.iter().filter(|other| other.name == set.name).count() > 1 {
            return Err(cannot_correct("it holds the readings of several sets or suites"));
        }
        Ok(set.name.clone())
    }

    /// A row such as Total is left out, since it would no longer add up and would then be taken for a reading.
    fn rows_to_keep(&self, table: &SetTable, correction: &Correction) -> Vec<usize> {
        let marked = MarkedTable::new(self, table, correction.set);
        let is_summary = |row: usize| marked.problems_in(row).any(readings::is_about_summary);
        let is_edited = |row: usize| Some(&table.keys[row]) == correction.row.as_ref();
        (0..table.keys.len()).filter(|row| is_edited(*row) || !is_summary(*row)).collect()
    }

    fn rows_as_read(&self, table: &SetTable, set: usize, rows: &[usize]) -> Vec<RowAsRead> {
        let Some(schema) = self.suite().map(|suite| suite.schema()) else { return Vec::new() };
        let marked = MarkedTable::new(self, table, set);
        let row_as_read = |row: &usize| {
            let mut readings = Vec::new();
            for reading in marked.readings_in(*row) {
                let (set, batch) = &self.rows().batches[reading.batch];
                let columns =
                    schema.fields().zip(&batch.columns).filter(|(field, _)| !field.role.is_derived());
                let cells = columns.map(|(_, column)| column.get(reading.row)).collect();
                let remarks = Remarks { later_try: None, ..batch.remarks(reading.row).clone() };
                readings.push((cells, remarks, set.facts.evidence.unwrap_or_default()));
            }
            let has_error =
                readings.is_empty() && marked.problems_in(*row).any(|problem| !problem.0.is_warning);
            RowAsRead { readings, has_error }
        };
        rows.iter().map(row_as_read).collect()
    }

    fn rows_in_file(&self, path: &str) -> Result<Vec<RowAsRead>, Problems> {
        let set = self.suite().and_then(|suite| suite.sets.iter().position(|set| set.name == path));
        let set = set.ok_or_else(|| cannot_correct("the config would not read it as CSV"))?;
        let table = self.table(set)?;
        Ok(self.rows_as_read(&table, set, &Vec::from_iter(0..table.keys.len())))
    }

    /// Returns the new file's path.
    fn replace_file(
        &mut self,
        old_path: &str,
        old_table: &SetTable,
        csv: Vec<u8>,
    ) -> Result<String, Problem> {
        let is_csv = ["csv", "tsv"].contains(&engine::files::extension(Path::new(old_path)).as_str());
        let mut new_path = old_path.to_owned();
        if !is_csv {
            new_path = Path::new(old_path).with_extension("csv").to_string_lossy().into_owned();
            if self.contents.contains_key(&new_path) {
                return Err(cannot_correct(&format!("there is a file {} already", file_name(&new_path))));
            }
        }
        if self.contents.get(old_path).is_some_and(|bytes| **bytes != *as_csv(&old_table.text)) {
            self.keep_original(old_path);
        }
        self.set_file(old_path.to_owned(), None);
        self.write(&new_path, csv);
        self.point_sets_to_plain_table(old_path, &new_path, old_table.is_from_cells);
        Ok(new_path)
    }

    fn keep_original(&mut self, path: &str) {
        let name = file_name(path);
        let numbered = (2..).map(|number| format!("originals/{number}/{name}"));
        let mut places = [format!("originals/{name}")].into_iter().chain(numbered);
        let free = places.find(|place| !self.contents.contains_key(place)).unwrap_or_default();
        self.move_file(path, &free);
    }
}

fn apply(correction: &Correction, row: usize, text: &mut TextTable) {
    if row == text.rows.len() {
        text.rows.push(TextRow::default());
    }
    let mut cells = correction.cells.clone();
    if let Some(reason) = &correction.dispute {
        let column =
            text.headings.iter().position(|heading| fold_name(heading) == DISPUTED).unwrap_or_else(|| {
                text.headings.push(DISPUTED.to_owned());
                text.headings.len() - 1
            });
        cells.resize(text.headings.len(), String::new());
        cells[column].clone_from(reason);
    }
    text.rows[row] = TextRow { cells, is_short: false, ..text.rows[row].clone() };
}

/// A row that was too short or too long stays so, and is still a problem.
fn as_csv(text: &TextTable) -> Vec<u8> {
    let separator = text.separator.unwrap_or(b',');
    let mut writer = csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new());
    let mut write = |cells: &[String]| writer.write_record(cells).expect("writing to memory cannot fail");
    write(&text.headings);
    for row in &text.rows {
        if row.follows_gap {
            write(&vec![String::new(); text.headings.len()]);
        }
        let filled = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let mut cells = row.cells.clone();
        cells.resize(if row.is_short { filled } else { filled.max(text.headings.len()) }, String::new());
        write(&cells);
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

fn cannot_correct(reason: &str) -> Problem {
    Problem::new(format!("this file cannot be changed here, because {reason}"))
        .help("make the change in your own copy, and open that")
}

fn row_is_gone() -> Problem {
    Problem::new("that row is no longer there")
}
