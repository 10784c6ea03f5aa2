//! `add`: checks one new reading, and works out what its set becomes with the reading appended.

use super::target_set::target_set;
use crate::check::ListedReading;
use crate::config::{FILE_NAME, Project};
use crate::plan::{BatchResults, ReadySuite, SolveFrom};
use crate::words::split_assignment;
use engine::base::names::{suggestion, tidy};
use engine::base::problem::{Place, Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{listed, quoted, with_alternative};
use engine::columns::{Batch, Remarks, Row};
use engine::files::MemoryFiles;
use engine::schema::{Cell, Field, RawCell};
use readings::append::appended;
use readings::{Facts, RowReader, Set};
use std::path::PathBuf;
use std::sync::Arc;

/// A reading that is being typed in. Its values go by *slot*: the inputs come first, then the outputs, then the other
/// columns of its id, and then the remarks.
pub struct NewReading<'a> {
    suite: &'a ReadySuite,
    /// The set that it is to be appended to.
    set: Set,
    reader: RowReader,
    /// For each slot, the text that was typed.
    typed: Vec<Option<String>>,
}

/// What `add` is to write and to report.
pub struct Added {
    /// The whole of the set's file, with the new reading in it.
    pub contents: Vec<u8>,
    pub place: Place,
    /// The reading under each version that ran, with the version's name.
    pub grades: Vec<(String, ListedReading)>,
    pub warnings: Problems,
}

/// What was read from some sets.
#[derive(Default)]
struct SetContents {
    batches: Vec<(Arc<Set>, Batch)>,
    problem_count: u64,
}

impl SetContents {
    fn read(suite: &ReadySuite, sets: &[Arc<Set>]) -> Self {
        let mut contents = Self::default();
        let with_its_set = |set: &Arc<Set>, _, batch| (set.clone(), batch);
        suite.reader.scan(sets, &Progress::default(), with_its_set, |piece| {
            contents.problem_count += piece.problems.errors.total();
            contents.batches.extend(piece.batches);
        });
        contents
    }

    fn reading_count(&self) -> usize {
        self.batches.iter().map(|(_, batch)| batch.len()).sum()
    }
}

impl<'a> NewReading<'a> {
    /// `words` are the `name=value` words of the command line, and `files` are the files that it names.
    pub fn new(
        project: &Project,
        suite: &'a ReadySuite,
        files: &[PathBuf],
        facts: &Facts,
        words: &[String],
    ) -> Result<Self, Problems> {
        let set = target_set(project, suite, files, facts)?;
        let mut reader = suite.reader.rows.for_set(&set);
        reader.style.is_authored = false;
        let mut reading = Self { suite, set, typed: vec![None; reader.slot_count()], reader };
        let mut problems = Problems::default();
        for word in words {
            problems.ok_or_record(reading.add_word(word));
        }
        problems.into_result(reading)
    }

    fn add_word(&mut self, word: &str) -> Result<(), Problem> {
        let (name, value) = split_assignment(word).ok_or_else(|| {
            Problem::new(format!("{} is not in the form name=value", quoted(word)))
                .help("write it as in STR=120")
        })?;
        let Some(&slot) = self.reader.slots_called(name).first() else {
            let names = (0..self.typed.len())
                .filter(|slot| !self.reader.is_derived(*slot))
                .map(|slot| self.reader.slot_name(slot));
            let message = format!("{} is not an input or output in {FILE_NAME}", quoted(name));
            let listing = format!("list it under [suites.{}.inputs] first", self.suite.config.name);
            return Err(Problem::new(message).help(with_alternative(suggestion(name, names), &listing)));
        };
        if self.typed[slot].is_some() {
            return Err(Problem::new(format!("`{name}` is given twice")));
        }
        self.set(slot, value)
    }

    /// Gives a slot its value. Fails if the slot is an input or output that cannot have that value.
    pub fn set(&mut self, slot: usize, value: &str) -> Result<(), Problem> {
        if self.reader.field(slot).is_some() {
            let cell = self.reader.read_cell(slot, &RawCell::text(value));
            cell.map_err(|problem| problem.about(self.reader.slot_name(slot)))?;
        }
        self.typed[slot] = Some(value.to_owned());
        Ok(())
    }

    /// The set that the reading is to be appended to.
    pub fn target(&self) -> &Set {
        &self.set
    }

    /// The slots of the inputs and outputs that a file can hold.
    fn column_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.reader.output_slots().end).filter(|slot| !self.reader.is_derived(*slot))
    }

    /// The slots to ask the user for, each with its field and with whether it may stay blank. If nothing has been typed
    /// yet, that is every input and output.
    pub fn slots_to_ask_for(&self) -> Vec<(usize, Field, bool)> {
        let output_slots = self.reader.output_slots();
        let is_nothing_typed = self.typed.iter().all(Option::is_none);
        let has_value_seen = output_slots.clone().any(|slot| self.typed[slot].is_some());
        let mut missing = Vec::new();
        for slot in self.column_slots().filter(|slot| self.typed[*slot].is_none()) {
            let Some(field) = self.reader.field(slot) else { continue };
            let is_output = output_slots.contains(&slot);
            let is_required = self.reader.needs_column(slot) || (is_output && output_slots.len() == 1);
            if is_required || is_nothing_typed || (is_output && !has_value_seen) {
                missing.push((slot, field.clone(), !is_required));
            }
        }
        missing
    }

    /// Reads the set as it is now, and works out what it must become.
    pub fn append(&self) -> Result<Added, Problems> {
        let row = self.row()?;
        let files = &self.suite.files;
        let path = files.real_path(&self.set.path);
        let is_new_file = files.size(&path) == 0;
        let before = if is_new_file {
            SetContents::default()
        } else {
            SetContents::read(self.suite, &[Arc::new(self.set.clone())])
        };
        let other_sets: Vec<Arc<Set>> =
            self.suite.sets.iter().filter(|set| files.real_path(&set.path) != path).cloned().collect();
        let elsewhere = SetContents::read(self.suite, &other_sets);

        let mut warnings = Problems::default();
        warnings.extend(self.check_for_repeats(&row, before.batches.iter().chain(&elsewhere.batches))?);
        let contents = appended(&self.set, &self.reader, &row, self.id_parts())?;
        let (set, batch) = self.read_back(&contents, &row, &before).ok_or_else(|| {
            Problem::new(
                "nothing was added, since the new row would not be read from this file the way you typed it",
            )
            .in_file(&self.set.name)
            .help("fix any problems that `theorycheck check` reports for this file, or name another file")
        })?;
        // A reading that cannot be graded is still added.
        let grades = self.grade(&set, &batch).unwrap_or_else(|problems| {
            warnings.extend(problems.errors.listed.into_iter().map(Problem::into_warning));
            Vec::new()
        });
        Ok(Added { contents, place: set.place().at(batch.lines[0]), grades, warnings })
    }

    /// Reads what was typed in the same way as a row of the set.
    fn row(&self) -> Result<Row, Problems> {
        let typed = |slot: usize| self.typed[slot].as_deref().map_or(RawCell::BLANK, RawCell::text);
        let row = self.reader.read(&typed).map_err(|faults| {
            let mut problems = Problems::default();
            problems.extend(faults.into_iter().map(|(_, problem)| problem));
            problems
        })?;
        if row.cells[self.reader.output_slots()].iter().all(|(cell, _)| *cell == Cell::Blank) {
            let outputs = listed(self.reader.schema.output_names().map(|name| format!("{name}=...")), "or");
            let problem = Problem::new("a reading needs a value that the game showed");
            return Err(problem.help(format!("add {outputs}")).into());
        }
        Ok(row)
    }

    /// Fails if another reading has the same id. Returns a warning if another has the same inputs and values seen.
    fn check_for_repeats<'b>(
        &self,
        row: &Row,
        batches: impl Iterator<Item = &'b (Arc<Set>, Batch)>,
    ) -> Result<Option<Problem>, Problem> {
        let cells: Vec<Cell> = row.cells.iter().map(|(cell, _)| cell.folded()).collect();
        let mut warning = None;
        for (set, batch) in batches {
            for index in 0..batch.len() {
                let place = || set.place().at(batch.lines[index]);
                if let Some(id) = &row.remarks.id
                    && batch.remarks(index).id.as_ref() == Some(id)
                {
                    let problem = Problem::new(format!(
                        "the id {} is already used by the reading at {}",
                        quoted(id),
                        place()
                    ));
                    return Err(problem.help("give this reading a different id"));
                }
                let has_same_cell = |slot: usize| batch.columns[slot].get(index).folded() == cells[slot];
                if warning.is_none() && self.column_slots().all(has_same_cell) {
                    let message =
                        format!("this reading is the same as the one at {}; it is added anyway", place());
                    warning = Some(Problem::new(message).into_warning());
                }
            }
        }
        Ok(warning)
    }

    /// The slot and the text of each typed part of the id that is not also an input or output.
    fn id_parts(&self) -> Vec<(usize, String)> {
        let slots = self.reader.output_slots().end..self.reader.remark_slots().start;
        slots.filter_map(|slot| Some((slot, tidy(self.typed[slot].as_ref()?)))).collect()
    }

    /// Reads the new contents before they replace the set, so that no quirk of the file can change or lose a reading.
    ///
    /// Returns the set and a batch of just the new reading. Returns `None` unless the set has gained exactly that
    /// reading, and no problem.
    fn read_back(&self, contents: &[u8], row: &Row, before: &SetContents) -> Option<(Arc<Set>, Batch)> {
        let files = Arc::new(MemoryFiles::from_iter([(&self.set.path, contents)]));
        let after = SetContents::read(self.suite, &[Arc::new(Set { files, ..self.set.clone() })]);
        let (set, last_batch) = after.batches.last()?;
        let last = last_batch.select(&[last_batch.len() - 1]);

        let has_same_cell = |slot: usize| {
            last.columns[slot].get(0).without_trailing_zero()
                == row.cells[slot].0.clone().without_trailing_zero()
        };
        // A blank tally means the same as a tally of 1.
        let with_tally = |remarks: &Remarks| Remarks { times: remarks.times.or(Some(1)), ..remarks.clone() };
        let is_as_typed =
            self.column_slots().all(has_same_cell) && with_tally(last.remarks(0)) == with_tally(&row.remarks);
        let is_only_change = after.reading_count() == before.reading_count() + 1
            && after.problem_count <= before.problem_count;
        (is_as_typed && is_only_change).then(|| (set.clone(), last))
    }

    /// Grades the new reading, which is the batch's only row.
    fn grade(&self, set: &Arc<Set>, batch: &Batch) -> Result<Vec<(String, ListedReading)>, Problems> {
        let solutions = self.suite.solve(SolveFrom::SelectedThenNew(batch));
        self.suite.grade_batch(&solutions, set, batch, |batch_results: &BatchResults| {
            let mut grades = Vec::new();
            for (version, graded) in batch_results.ran() {
                let name = self.suite.versions[version].name.clone();
                grades.push((name, ListedReading::new(batch_results, version, graded, 0)));
            }
            grades
        })
    }
}
