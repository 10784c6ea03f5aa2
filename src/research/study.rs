//! A suite's readings in memory, for the commands that go over them many times.

use super::tracing::Traced;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::formula::Event;
use engine::grade::Selection;
use engine::grade::{Condition, Grade, Graded, Likelihood};
use engine::schema::Cell;
use engine::schema::Schema;
use engine::unknowns::{Clues, Solution, Tier};
use project::plan::{Judged, Subject, no_readings};
use project::versions::ReadyVersion;
use project::versions::Replay;
use rayon::prelude::*;
use readings::Set;
use std::sync::Arc;

pub struct Study {
    /// Only readings that the first version grades: not disputed, left out or outside its `applies`.
    /// They hold its values of the unknowns.
    pub batches: Vec<(Arc<Set>, Batch)>,
    /// Every reading, as its batch and row.
    pub readings: Vec<(usize, usize)>,
}

impl Study {
    pub fn load(subject: &Subject, needs_readings: bool, warnings: &mut Problems) -> Result<Self, Problems> {
        let (mut batches, mut problems) = (Vec::new(), Problems::default());
        let graded_rows = |judged: &Judged| {
            let is_graded = |row: &usize| {
                judged
                    .graded
                    .iter()
                    .flatten()
                    .next()
                    .is_some_and(|graded| graded.worst(*row) > Grade::Skipped)
            };
            let solved =
                judged.graded.iter().flatten().next().map(|graded| graded.solved.filled(judged.batch));
            solved
                .as_deref()
                .unwrap_or(judged.batch)
                .select(&(0..judged.batch.len()).filter(is_graded).collect::<Vec<_>>())
        };
        let tally = subject.grade(
            subject.solutions(),
            &Progress::default(),
            &mut problems,
            graded_rows,
            |set, batch| batches.push((set.clone(), batch)),
        );
        batches.retain(|(_, batch)| batch.len() > 0);
        if needs_readings && batches.is_empty() && !problems.any() {
            problems.push(no_readings([&tally].into_iter()));
        }
        if batches.is_empty() && problems.any() {
            return Err(problems);
        }
        warnings.absorb(problems);
        let draws = subject
            .versions
            .iter()
            .filter_map(ReadyVersion::compiled)
            .any(|compiled| compiled.program.block.draws());
        if draws && subject.condition.as_ref().is_some_and(Condition::reads_values_seen) {
            warnings.push(
                Problem::new(
                    "--where picks readings by what was seen, so rates and ranges found from them are skewed",
                )
                .warning(),
            );
        }
        let readings = batches
            .iter()
            .enumerate()
            .flat_map(|(index, (_, batch))| (0..batch.len()).map(move |row| (index, row)))
            .collect();
        Ok(Self { batches, readings })
    }

    /// The same readings, to solve a version's unknowns from.
    pub fn clues(&self, version: &ReadyVersion) -> Clues {
        let (mut clues, matter) = (Clues::default(), version.inputs_that_matter());
        for (batch, row) in &self.readings {
            clues.add(&self.batches[*batch].1, *row, Tier::New, &matter);
        }
        clues
    }

    pub fn solution(&self, version: &ReadyVersion) -> Result<Solution, Problem> {
        match version.compiled() {
            Some(compiled) if version.has_unknowns() => {
                Solution::new(compiled, version.applies.as_deref(), &self.clues(version), Tier::New)
            }
            _ => Ok(Solution::default()),
        }
    }

    /// For each batch, under a formula that need not be the one it was loaded with.
    pub fn grades(&self, version: &ReadyVersion, schema: &Schema) -> Result<Vec<Graded>, Problem> {
        let solution = self.solution(version)?;
        let grade = |(_, batch): &(_, Batch)| {
            version.grade(
                &mut Replay::default(),
                solution.columns_for(batch.inputs(), batch.len()),
                schema,
                batch,
                &Selection::default(),
            )
        };
        Ok(self.batches.par_iter().map(grade).collect())
    }

    pub fn batch(&self, reading: usize) -> (&Arc<Set>, &Batch, usize) {
        let (index, row) = self.readings[reading];
        (&self.batches[index].0, &self.batches[index].1, row)
    }

    pub fn inputs(&self, reading: usize) -> Vec<Cell> {
        let (_, batch, row) = self.batch(reading);
        batch.input_cells(row)
    }

    pub fn observed(&self, reading: usize) -> Vec<Cell> {
        let (_, batch, row) = self.batch(reading);
        batch.observed().iter().map(|column| column.get(row)).collect()
    }

    pub fn times(&self, reading: usize) -> u64 {
        let (_, batch, row) = self.batch(reading);
        batch.times(row)
    }

    /// Of a version, from its grades for each batch.
    pub fn likelihood(&self, subject: &Subject, grades: &[Graded]) -> Likelihood {
        let mut likelihood = Likelihood::default();
        for ((set, _), graded) in self.batches.iter().zip(grades) {
            likelihood.add(&graded.likelihood, subject.tests_odds(set));
        }
        likelihood
    }

    pub fn place(&self, reading: usize) -> engine::base::problem::Place {
        let (set, batch, row) = self.batch(reading);
        set.place().at(batch.lines[row])
    }

    /// What `digest` makes of each reading's trace.
    pub fn traces<T: Send>(
        &self,
        traced: &Traced,
        progress: &Progress,
        digest: impl Fn(Vec<Event>) -> T + Sync,
    ) -> Vec<T> {
        let of_batch = |(_, batch): &(Arc<Set>, Batch)| {
            let graded = traced.grade(batch);
            let digests: Vec<T> = (0..batch.len())
                .into_par_iter()
                .map(|row| digest(traced.events_of(&graded, batch, row)))
                .collect();
            progress.advance(batch.len() as u64);
            digests
        };
        self.batches.iter().flat_map(of_batch).collect()
    }
}

/// For the commands that look into one version.
pub fn only_version<'a>(subject: &'a Subject, command: &str) -> Result<&'a ReadyVersion, Problem> {
    match &subject.versions[..] {
        [only] => Ok(only),
        several => {
            let choices = engine::base::wording::listed(
                several.iter().map(|version| format!("-f {}", version.name)),
                "or",
            );
            Err(Problem::new(format!("`{command}` works on one version at a time"))
                .help(format!("give only {choices}")))
        }
    }
}
