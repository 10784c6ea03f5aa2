//! One more reading for a set.

use crate::check::Listed;
use crate::config::{FILE_NAME, Project};
use crate::plan::Grounds;
use crate::plan::{Judged, Subject};
use engine::base::names::{suggestion, tidy};
use engine::base::problem::{Place, Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::quoted;
use engine::columns::{Batch, Remarks, Row};
use engine::files::slashed;
use engine::files::{Files, MemoryFiles};
use engine::grade::Graded;
use engine::schema::{Cell, Field, Raw, Style};
use readings::append::appended;
use readings::{Evidence, Facts};
use readings::{Format, RowReader, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The set that takes new readings where the suite has no one obvious set for them.
const FALLBACK_SET: &str = "added.csv";

pub struct Draft<'a> {
    subject: &'a Subject,
    set: Set,
    reader: RowReader,
    /// What was typed for each slot.
    typed: Vec<Option<String>>,
}

pub struct Added {
    /// The whole of the set, with the new reading in it.
    pub contents: Vec<u8>,
    pub place: Place,
    pub grades: Vec<(String, Listed)>,
    pub warnings: Problems,
}

/// The suite in whose folder of sets the file lies.
pub fn suite_holding(files: &Files, file: &Path) -> Option<String> {
    let real = files.real_path(file);
    let fixtures = Project::find(files, Path::new("."))?.join("fixtures");
    Some(real.strip_prefix(fixtures).ok()?.parent()?.iter().next()?.to_string_lossy().into_owned())
}

fn can_append(set: &Set) -> bool {
    matches!(set.format, Format::Delimited | Format::Json | Format::JsonLines)
}

fn target(project: &Project, subject: &Subject, files: &[PathBuf], facts: &Facts) -> Result<Set, Problem> {
    let observed = subject
        .sets
        .iter()
        .filter(|set| can_append(set) && set.facts.evidence.unwrap_or_default() == Evidence::Observed);
    let path = match (files, &observed.collect::<Vec<_>>()[..]) {
        ([], [only]) => return Ok((***only).clone()),
        ([], _) => project
            .fence
            .admit(&project.root().join("fixtures").join(&subject.suite.name).join(FALLBACK_SET))?,
        ([file], _) => project.files().real_path(file),
        (_, _) => return Err(Problem::new("a reading goes into one set").help("name only one file")),
    };
    let mut formula_files =
        subject.versions.iter().flat_map(|version| &version.files).chain(&subject.suite.tables);
    let is_config_or_formula = path == project.root().join(FILE_NAME)
        || ["formulas", "snapshots"].iter().any(|folder| path.starts_with(project.root().join(folder)))
        || formula_files.any(|file| project.files().real_path(file) == path);
    if is_config_or_formula {
        return Err(Problem::new(format!("`{}` is not a set of readings", project.fence.name(&path)))
            .help("name a CSV or JSON set, or leave the file out"));
    }
    let mut set = subject.suite.set(project.files(), path.clone(), project.fence.name(&path));
    set.facts.overlay(facts);
    if !can_append(&set) {
        return Err(Problem::new(format!("a reading cannot be added to `{}`", slashed(&files[0])))
            .help("name a CSV or JSON set; add to a workbook in your spreadsheet"));
    }
    Ok(set)
}

impl<'a> Draft<'a> {
    pub fn new(
        project: &Project,
        subject: &'a Subject,
        files: &[PathBuf],
        facts: &Facts,
        words: &[String],
    ) -> Result<Self, Problems> {
        let set = target(project, subject, files, facts)?;
        let mut reader = subject.reader.rows.for_set(&set);
        reader.style = Style { is_authored: false, ..reader.style };
        let mut draft = Self { subject, set, typed: vec![None; reader.slot_count()], reader };
        let mut problems = Problems::default();
        for word in words {
            problems.keep(draft.take(word));
        }
        problems.or(draft)
    }

    fn take(&mut self, word: &str) -> Result<(), Problem> {
        let (name, value) = word.split_once('=').ok_or_else(|| {
            Problem::new(format!("{} is not name=value", quoted(word))).help("write it as in STR=120")
        })?;
        // `damage>=212` reads naturally, and means `damage=>=212`.
        let (name, value) =
            name.strip_suffix(['>', '<']).map_or((name, value), |bare| (bare, &word[bare.len()..]));
        let Some(&slot) = self.reader.slots_called(name).first() else {
            let names = (0..self.typed.len())
                .filter(|slot| !self.reader.is_derived(*slot))
                .map(|slot| self.reader.slot_name(slot));
            return Err(Problem::new(format!("{} is no column of this suite", quoted(name)))
                .maybe_help(suggestion(name, names)));
        };
        if self.typed[slot].is_some() {
            return Err(Problem::new(format!("`{name}` is given twice")));
        }
        self.set(slot, value)
    }

    pub fn set(&mut self, slot: usize, value: &str) -> Result<(), Problem> {
        if self.reader.field(slot).is_some() {
            self.reader
                .read_cell(slot, &Raw::text(value))
                .map_err(|problem| problem.about(self.reader.slot_name(slot)))?;
        }
        self.typed[slot] = Some(value.to_owned());
        Ok(())
    }

    /// The slots of the inputs and outputs that a file can hold.
    fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.reader.output_slots().end).filter(|slot| !self.reader.is_derived(*slot))
    }

    /// The slots to ask for, each with whether it may stay blank. With nothing typed, that is all of them.
    pub fn missing(&self) -> Vec<(usize, Field, bool)> {
        let outputs = self.reader.output_slots();
        let is_fresh = self.typed.iter().all(Option::is_none);
        let has_output = outputs.clone().any(|slot| self.typed[slot].is_some());
        let ask = |slot: usize| {
            let is_needed = self.reader.needs_column(slot) || (outputs.len() == 1 && outputs.contains(&slot));
            let is_asked = is_needed || is_fresh || (outputs.contains(&slot) && !has_output);
            let field = self.reader.field(slot)?;
            (is_asked && self.typed[slot].is_none()).then(|| (slot, field.clone(), !is_needed))
        };
        self.columns().filter_map(ask).collect()
    }

    fn row(&self) -> Result<Row, Problems> {
        let row = self
            .reader
            .read(&|slot| self.typed[slot].as_deref().map_or(Raw::BLANK, Raw::text))
            .map_err(|faults| {
                let mut problems = Problems::default();
                problems.extend(faults.into_iter().map(|(_, problem)| problem));
                problems
            })?;
        if row.cells[self.reader.output_slots()].iter().all(|(cell, _)| *cell == Cell::Blank) {
            let outputs = engine::base::wording::listed(
                self.reader.schema.output_names().map(|name| format!("{name}=...")),
                "or",
            );
            return Err(Problem::new("a reading needs a value that the game showed")
                .help(format!("add {outputs}"))
                .into());
        }
        Ok(row)
    }

    /// Every batch of these sets, and how many problems they have.
    fn read(&self, sets: &[Arc<Set>]) -> (Vec<(Arc<Set>, Batch)>, u64) {
        let mut batches = Vec::new();
        let mut problems = 0;
        self.subject.reader.scan(
            sets,
            &Progress::default(),
            |set, _, batch| (set.clone(), batch),
            |piece| {
                problems += piece.problems.errors.total();
                batches.extend(piece.batches);
            },
        );
        (batches, problems)
    }

    /// Warns of a reading that is the same, and refuses an id that is taken.
    fn repeats(&self, row: &Row, batches: &[(Arc<Set>, Batch)]) -> Result<Problems, Problem> {
        let mut warnings = Problems::default();
        let cells = row.cells.iter().map(|(cell, _)| cell.folded()).collect::<Vec<_>>();
        for (set, batch) in batches {
            for index in 0..batch.len() {
                let place = || set.place().at(batch.lines[index]);
                if let Some(id) =
                    row.remarks.id.as_ref().filter(|id| batch.remarks(index).id.as_ref() == Some(id))
                {
                    return Err(Problem::new(format!(
                        "the id {} is already that of {}",
                        quoted(id),
                        place()
                    ))
                    .help("give this reading another"));
                }
                if warnings.warnings.total() == 0
                    && self.columns().all(|slot| batch.columns[slot].get(index).folded() == cells[slot])
                {
                    warnings.push(
                        Problem::new(format!("this is a duplicate of {}; it is added all the same", place()))
                            .warning(),
                    );
                }
            }
        }
        Ok(warnings)
    }

    /// The typed parts of the id that are no input or output, each with its slot.
    fn id_parts(&self) -> Vec<(usize, String)> {
        let slots = self.reader.output_slots().end..self.reader.remark_slots().start;
        slots.filter_map(|slot| Some((slot, tidy(self.typed[slot].as_ref()?)))).collect()
    }

    /// The set as it would be, if the new reading comes back from it as typed and nothing else changes.
    fn read_back(
        &self,
        contents: &[u8],
        row: &Row,
        (readings, problems): (usize, u64),
    ) -> Option<(Arc<Set>, Batch)> {
        let files = Arc::new(MemoryFiles::from_iter([(&self.set.path, contents)]));
        let trial = Set { files, ..self.set.clone() };
        let (batches, problems_now) = self.read(&[Arc::new(trial)]);
        let (set, batch) = batches.last()?;
        let last = batch.select(&[batch.len() - 1]);
        let has_cells = self
            .columns()
            .all(|slot| last.columns[slot].get(0).unpadded() == row.cells[slot].0.clone().unpadded());
        let counted = |remarks: &Remarks| Remarks { times: remarks.times.or(Some(1)), ..remarks.clone() };
        let is_same = has_cells && counted(last.remarks(0)) == counted(&row.remarks);
        (is_same && count(&batches) == readings + 1 && problems_now <= problems).then(|| (set.clone(), last))
    }

    /// The set that the reading is for.
    pub fn target(&self) -> &Set {
        &self.set
    }

    /// Reads the set as it is now, and works out what it must become.
    pub fn append(&self) -> Result<Added, Problems> {
        let row = self.row()?;
        let files = &self.subject.files;
        let path = files.real_path(&self.set.path);
        let is_new = files.size(&path) == 0;
        let (before, problems_before) =
            if is_new { (Vec::new(), 0) } else { self.read(&[Arc::new(self.set.clone())]) };
        let others: Vec<Arc<Set>> =
            self.subject.sets.iter().filter(|set| files.real_path(&set.path) != path).cloned().collect();
        let mut warnings = self.repeats(&row, &[before.clone(), self.read(&others).0].concat())?;

        // Read back before it replaces the set, so that no quirk of the file can change or swallow a reading.
        let contents = appended(&self.set, &self.reader, &row, self.id_parts())?;
        let Some((set, batch)) = self.read_back(&contents, &row, (count(&before), problems_before)) else {
            let problem = Problem::new(
                "the reading would not read back from this set as it was typed, so nothing was added",
            );
            let help = "mend what `theorycheck check` says of the set, or name another file";
            return Err(problem.in_file(&self.set.name).help(help).into());
        };
        let solutions = self.subject.solve(Grounds::Newcomer(&batch));
        let listed = |judged: &Judged| {
            let under = |(index, graded): (usize, &Graded)| {
                (self.subject.versions[index].name.clone(), Listed::new(judged, index, graded, 0))
            };
            judged.ran().map(under).collect()
        };
        let grades = self.subject.judge_alone(&solutions, &set, &batch, listed).unwrap_or_else(|problems| {
            warnings.extend(problems.errors.listed.into_iter().map(Problem::warning));
            Vec::new()
        });
        Ok(Added { contents, place: set.place().at(batch.lines[0]), grades, warnings })
    }
}

fn count(batches: &[(Arc<Set>, Batch)]) -> usize {
    batches.iter().map(|(_, batch)| batch.len()).sum()
}
