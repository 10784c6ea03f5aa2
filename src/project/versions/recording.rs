//! An outside version's answers, taken down in one pass and graded in another. A program may hold back
//! every answer until its input ends, so its readings cannot wait for them in memory.

use super::api::{Answers, Inputs, Version};
use super::ready::{Engine, ReadyVersion};
use super::replay::Replay;
use super::spool::Spool;
use engine::base::problem::{Place, Problem};
use engine::columns::Column;
use engine::files::ScratchFile;
use engine::grade::{Question, questions};
use engine::schema::Schema;
use readings::BatchKey;
use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Recorder<'a> {
    ready: &'a ReadyVersion,
    place: &'a Place,
    version: MutexGuard<'a, Box<dyn Version>>,
    answers: Answers,
    stopped: Option<String>,
}

impl<'a> Recorder<'a> {
    /// None for a version that needs no recording.
    pub fn start(ready: &'a ReadyVersion, schema: &Arc<Schema>) -> Option<Self> {
        let Engine::Outside { place, version, files } = &ready.engine else { return None };
        let version = version.lock().unwrap_or_else(PoisonError::into_inner);
        Some(Self {
            ready,
            place,
            version,
            answers: Answers(Spool::new(schema.clone(), files.scratch_file())),
            stopped: None,
        })
    }

    /// Returns whether the version can go on.
    pub fn ask(&mut self, key: BatchKey, inputs: &[Column], rows: &[usize]) -> bool {
        let (schema, ready) = (self.answers.0.schema.clone(), self.ready);
        questions(&schema, ready.applies.as_deref(), inputs, rows, &mut |question| {
            match question {
                Question::Plain(rows) => self.predict(key, inputs, rows.iter().copied()),
                Question::Hidden { drawn, .. } => self.predict(key, &drawn.columns, 0..drawn.numbers.len()),
                Question::TooManyDraws(_) => {}
            }
            self.stopped.is_none()
        });
        self.stopped.is_none()
    }

    fn predict(&mut self, key: BatchKey, inputs: &[Column], rows: impl Iterator<Item = usize>) {
        if self.stopped.is_some() {
            return;
        }
        let columns =
            || self.answers.0.schema.inputs.iter().zip(inputs).filter(|(field, _)| !field.role.is_derived());
        let reading =
            |row| Inputs(columns().map(|(field, column)| (field.name.clone(), column.get(row))).collect());
        let readings: Vec<Inputs> = rows.map(reading).collect();
        self.answers.0.expect(key, readings.len());
        let outcome = self.version.predict(&readings, &mut self.answers);
        self.stopped = outcome.err().or(self.answers.0.failure().map(String::from));
    }

    pub fn finish(mut self) -> Result<Recording, Problem> {
        let stopped = self.stopped.take().or_else(|| self.version.finish(&mut self.answers).err());
        let spool = self.answers.0;
        let stored = match stopped.or(spool.failure().map(String::from)).or(spool.shortfall()) {
            Some(cause) => Err(cause),
            None => spool.file.into_inner().map_err(|error| error.to_string()),
        };
        let file = stored.map_err(|cause| {
            Problem::new(format!("the version `{}` stopped: {cause}", self.ready.name)).at(self.place.clone())
        })?;
        Ok(Recording { schema: spool.schema, file: Mutex::new(file), batches: spool.batches })
    }
}

pub struct Recording {
    schema: Arc<Schema>,
    file: Mutex<Box<dyn ScratchFile>>,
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
        Replay::new(self.schema.clone(), text)
    }
}
