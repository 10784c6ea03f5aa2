//! An outside version's answers, taken down in one pass and graded in another. A program may hold back
//! every answer until its input ends, so its readings cannot wait for them in memory.

use super::protocol::{Possible, read_answer};
use super::{Answers, Contender, Engine, Inputs, Question, Version, questions};
use crate::base::limits::{DRAWS, MIB, TOO_MANY_DRAWS};
use crate::base::problem::{Place, Problem};
use crate::base::wording::counted;
use crate::formula::{Group, Outcomes, Sink, Values};
use crate::readings::{BatchKey, Column};
use crate::schema::Schema;
use std::collections::{HashMap, VecDeque};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tempfile::SpooledTempFile;

#[derive(Debug)]
pub(super) struct Spool {
    schema: Arc<Schema>,
    file: io::BufWriter<SpooledTempFile>,
    length: u64,
    /// For each batch not yet answered in full, how many answers it still needs.
    owed: VecDeque<(BatchKey, u64)>,
    batches: HashMap<BatchKey, Range<u64>>,
    asked: u64,
    answered: u64,
    failure: Option<String>,
}

impl Spool {
    pub fn push(&mut self, line: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.store(line).err();
        }
    }

    fn store(&mut self, line: &[u8]) -> Result<(), String> {
        let line = String::from_utf8_lossy(line);
        read_answer(&line, &self.schema)
            .map_err(|cause| format!("as answer {}, {cause}", self.answered + 1))?;
        self.answered += 1;
        let Some((key, owed)) = self.owed.front_mut() else { return Err(self.miscount("at least ")) };
        writeln!(self.file, "{line}").map_err(|error| format!("its answers cannot be stored: {error}"))?;
        let range = self.batches.entry(*key).or_insert(self.length..self.length);
        self.length += line.len() as u64 + 1;
        range.end = self.length;
        *owed -= 1;
        if *owed == 0 {
            self.owed.pop_front();
        }
        Ok(())
    }

    fn miscount(&self, qualifier: &str) -> String {
        format!(
            "it gave {qualifier}{} for {}",
            counted(self.answered, "answer"),
            counted(self.asked, "reading")
        )
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// What is wrong if no more answers come.
    pub fn shortfall(&self) -> Option<String> {
        (self.answered < self.asked).then(|| self.miscount(""))
    }
}

pub(crate) struct Recorder<'a> {
    name: &'a str,
    place: &'a Place,
    version: MutexGuard<'a, Box<dyn Version>>,
    answers: Answers,
    stopped: Option<String>,
}

impl<'a> Recorder<'a> {
    /// None for a version that needs no recording.
    pub fn start(contender: &'a Contender, schema: &Arc<Schema>) -> Option<Self> {
        let Engine::Outside { place, version, .. } = &contender.engine else { return None };
        let (owed, batches, asked, answered, length, failure) = Default::default();
        let file = io::BufWriter::new(SpooledTempFile::new(MIB));
        let answers =
            Answers(Spool { schema: schema.clone(), file, length, owed, batches, asked, answered, failure });
        Some(Self {
            name: &contender.name,
            place,
            version: version.lock().unwrap_or_else(PoisonError::into_inner),
            answers,
            stopped: None,
        })
    }

    /// Returns whether the version can go on.
    pub fn ask(&mut self, key: BatchKey, inputs: &[Column], rows: &[usize]) -> bool {
        let schema = self.answers.0.schema.clone();
        questions(&schema, inputs, rows, &mut |question| {
            let (inputs, rows) = match question {
                Question::Plain(rows) => (inputs, rows),
                Question::Hidden { inputs, rows, .. } => (inputs, rows),
                Question::TooManyCombinations(_) => return true,
            };
            let reading = |row: &usize| {
                Inputs(
                    schema
                        .input_names()
                        .zip(inputs)
                        .map(|(name, column)| (name.to_owned(), column.get(*row)))
                        .collect(),
                )
            };
            if self.stopped.is_none() {
                self.answers.0.asked += rows.len() as u64;
                self.answers.0.owed.push_back((key, rows.len() as u64));
                let outcome =
                    self.version.predict(&rows.iter().map(reading).collect::<Vec<_>>(), &mut self.answers);
                self.stopped = outcome.err().or(self.answers.0.failure.clone());
            }
            self.stopped.is_none()
        });
        self.stopped.is_none()
    }

    pub fn finish(mut self) -> Result<Recording, Problem> {
        let stopped = self.stopped.take().or_else(|| self.version.finish(&mut self.answers).err());
        let failure = stopped.or(self.answers.0.failure.take()).or(self.answers.0.shortfall());
        let Spool { schema, file, batches, .. } = self.answers.0;
        let stored = failure.map_or_else(|| file.into_inner().map_err(|error| error.to_string()), Err);
        let file = stored.map_err(|cause| {
            Problem::new(format!("the version `{}` stopped: {cause}", self.name)).at(self.place.clone())
        })?;
        Ok(Recording { schema, file: Mutex::new(file), batches })
    }
}

pub(crate) struct Recording {
    schema: Arc<Schema>,
    file: Mutex<SpooledTempFile>,
    batches: HashMap<BatchKey, Range<u64>>,
}

impl Recording {
    pub fn replay(&self, key: BatchKey) -> Replay {
        let range = self.batches.get(&key).cloned().unwrap_or_default();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut text = String::new();
        // A failure leaves readings without answers, which are then graded error.
        let _ = file
            .seek(SeekFrom::Start(range.start))
            .and_then(|_| (&mut *file).take(range.end - range.start).read_to_string(&mut text));
        Replay { schema: self.schema.clone(), text, position: 0 }
    }
}

/// The answers for one batch, to be taken in the order in which they were asked for.
#[derive(Default)]
pub(crate) struct Replay {
    schema: Arc<Schema>,
    text: String,
    position: usize,
}

impl Replay {
    fn next(&mut self) -> Vec<Possible> {
        let line = self.text[self.position..].split_inclusive('\n').next().unwrap_or_default();
        self.position += line.len();
        let lost = |_| {
            vec![
                vec![Err("the version's answer for this reading was lost".into())];
                self.schema.outputs.len()
            ]
        };
        read_answer(line, &self.schema).unwrap_or_else(lost)
    }

    pub(super) fn outcomes(&mut self, rows: &[usize], sink: &mut dyn Sink) {
        for &row in rows {
            let outputs = self.next();
            let count = outputs.iter().fold(1_usize, |count, possible| count.saturating_mul(possible.len()));
            if count as u64 > DRAWS {
                sink.finished(row, Err(TOO_MANY_DRAWS));
                continue;
            }
            // Listed values say nothing of which go together, so every combination counts.
            let mut stride = 1;
            let column = |possible: &Possible| {
                let own = std::mem::replace(&mut stride, 0);
                stride = own * possible.len();
                Values::Each((0..count).map(|lane| possible[lane / own % possible.len()].clone()).collect())
            };
            sink.outcomes(&Outcomes {
                groups: &[Group::listed(row, count)],
                values: &outputs.iter().map(column).collect::<Vec<_>>(),
            });
            sink.finished(row, Ok(0));
        }
    }
}
