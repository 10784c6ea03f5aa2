//! Records an outside version's answers in one pass, so that a second pass can grade them.
//!
//! A program may hold back every answer until its input ends, and the readings would not all fit in memory meanwhile.

use super::answer_log::{AnswerLog, StoredAnswers};
use super::api::{Answers, Inputs, Version};
use super::ready::{Implementation, ReadyVersion};
use super::replay::Replay;
use engine::base::problem::{Place, Problem};
use engine::columns::Column;
use engine::grade::{Question, request_predictions};
use engine::schema::Schema;
use readings::BatchKey;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Asks an outside version about one batch after another.
pub(crate) struct Recorder<'a> {
    version: &'a ReadyVersion,
    place: &'a Place,
    program: MutexGuard<'a, Box<dyn Version>>,
    schema: Arc<Schema>,
    answers: Answers,
    /// Why the version stopped, if it has.
    failure: Option<String>,
}

impl<'a> Recorder<'a> {
    /// Returns `None` for a version that has nothing to record: a formula, or one that is not run.
    pub fn start(version: &'a ReadyVersion, schema: &Arc<Schema>) -> Option<Self> {
        let Implementation::Outside { place, version: program, files } = &version.implementation else {
            return None;
        };
        Some(Self {
            version,
            place,
            program: program.lock().unwrap_or_else(PoisonError::into_inner),
            schema: schema.clone(),
            answers: Answers(AnswerLog::new(schema.clone(), files.scratch_file())),
            failure: None,
        })
    }

    /// Asks about these rows of a batch. Returns whether the version can go on.
    pub fn ask(&mut self, key: BatchKey, inputs: &[Column], rows: &[usize]) -> bool {
        let schema = self.schema.clone();
        let applies = self.version.applies.as_deref();
        request_predictions(&schema, applies, inputs, rows, &mut |question| {
            match question {
                Question::Plain(rows) => self.predict(key, inputs, rows.iter().copied()),
                Question::Hidden { drawn, .. } => self.predict(key, &drawn.columns, 0..drawn.numbers.len()),
                Question::TooManyDraws(_) => {}
            }
            self.failure.is_none()
        });
        self.failure.is_none()
    }

    fn predict(&mut self, key: BatchKey, inputs: &[Column], rows: impl Iterator<Item = usize>) {
        if self.failure.is_some() {
            return;
        }
        let readings: Vec<Inputs> = rows.map(|row| self.reading(inputs, row)).collect();
        self.answers.0.expect_answers(key, readings.len());
        let outcome = self.program.predict(&readings, &mut self.answers);
        self.failure = outcome.err().or(self.answers.failure().map(String::from));
    }

    /// The row's inputs, without the unknowns and look backs that only formulas have.
    fn reading(&self, inputs: &[Column], row: usize) -> Inputs {
        let columns = self.schema.inputs.iter().zip(inputs).filter(|(field, _)| !field.role.is_derived());
        Inputs(columns.map(|(field, column)| (field.name.clone(), column.get(row))).collect())
    }

    /// Waits for the answers that are still owed.
    pub fn finish(mut self) -> Result<Recording, Problem> {
        let failure = self.failure.take().or_else(|| self.program.finish(&mut self.answers).err());
        let stored = match failure {
            Some(cause) => Err(cause),
            None => self.answers.0.close(),
        };
        let answers = stored.map_err(|cause| {
            Problem::new(format!("the version `{}` stopped: {cause}", self.version.name))
                .at(self.place.clone())
        })?;
        Ok(Recording { schema: self.schema, answers: Mutex::new(answers) })
    }
}

/// All the answers of an outside version. Any thread may read a batch of them back.
pub(crate) struct Recording {
    schema: Arc<Schema>,
    answers: Mutex<StoredAnswers>,
}

impl Recording {
    pub fn replay(&self, key: BatchKey) -> Replay {
        let text = self.answers.lock().unwrap_or_else(PoisonError::into_inner).read(key);
        Replay::new(self.schema.clone(), text)
    }
}
