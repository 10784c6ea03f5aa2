//! Reading many sets on many threads, with the results in order and little in memory.

use super::chunks::{CHUNK_BYTES, Chunks, lines};
use super::delimited::{self, Heading, Records};
use super::{Batch, Format, LogCount, RowReader, Set, json, log, workbook};
use crate::base::json::{Json, Value};
use crate::base::problem::Problems;
use crate::base::progress::Progress;
use crate::config::{Patterns, Suite};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// A stretch of one set, with each batch as it was read or as what the work made of it.
pub(crate) struct Piece<T = Batch> {
    pub set: Arc<Set>,
    pub batches: Vec<T>,
    pub problems: Problems,
    /// The first line and the count of rows that have no value seen.
    pub unseen: Option<(u64, u64)>,
    /// For a log, its lines so far.
    pub log: Option<LogCount>,
    pub(super) bytes: u64,
}

impl Piece {
    pub(super) fn new(set: &Arc<Set>) -> Self {
        Self {
            set: set.clone(),
            batches: Vec::new(),
            problems: Problems::default(),
            unseen: None,
            log: None,
            bytes: 0,
        }
    }

    pub(super) fn failed(set: &Arc<Set>, problems: impl Into<Problems>) -> Self {
        Self { problems: problems.into(), ..Self::new(set) }
    }
}

pub(super) type Job = Box<dyn FnOnce() -> Vec<Piece> + Send>;
pub(super) type Jobs = Box<dyn Iterator<Item = Job> + Send>;

pub(super) fn ready(piece: Piece) -> Job {
    Box::new(|| vec![piece])
}

/// Names a batch, the same in every scan of the same files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BatchKey(usize, usize, usize);

impl BatchKey {
    /// For batches that come from no file.
    pub fn numbered(number: usize) -> Self {
        Self(number, 0, 0)
    }
}

#[derive(Clone)]
pub(crate) struct Reader {
    pub rows: RowReader,
    patterns: Option<Arc<Patterns>>,
}

impl Reader {
    pub fn new(suite: &Suite) -> Result<Self, Problems> {
        Ok(Self { rows: RowReader::new(suite.schema.clone())?, patterns: suite.patterns.clone() })
    }

    fn open(&self, set: &Arc<Set>) -> Jobs {
        let (own, rows) = (set.clone(), self.rows.for_set(set));
        let jobs = match (set.format, &self.patterns) {
            (Format::Log, Some(patterns)) => log::jobs(own, rows, patterns.clone()),
            (Format::Delimited | Format::Log, _) => delimited::jobs(own, rows),
            (Format::Json, _) => json::array_jobs(own, rows),
            (Format::JsonLines, _) => json::line_jobs(own, rows),
            (Format::Xlsx | Format::Ods, _) => {
                return Box::new(std::iter::once(Box::new(move || workbook::read(&own, &rows)) as Job));
            }
        };
        match jobs {
            // An empty piece first, so that a set with no rows is still heard of.
            Ok(jobs) => Box::new(std::iter::once(ready(Piece::new(set))).chain(jobs)),
            Err(problems) => Box::new(std::iter::once(ready(Piece::failed(set, problems)))),
        }
    }

    fn jobs(&self, sets: &[Arc<Set>]) -> impl Iterator<Item = Job> + Send {
        sets.iter().flat_map(|set| -> Jobs {
            if set.bytes > CHUNK_BYTES as u64 {
                return self.open(set);
            }
            // A small file is also opened on the thread that reads it.
            let (reader, set) = (self.clone(), set.clone());
            Box::new(std::iter::once(
                Box::new(move || reader.open(&set).flat_map(|job| job()).collect()) as Job
            ))
        })
    }

    /// Calls `work` on each batch, in parallel, and `gather` on each piece, in order.
    pub fn scan<T: Send>(
        &self,
        sets: &[Arc<Set>],
        progress: &Progress,
        work: impl Fn(&Arc<Set>, BatchKey, Batch) -> T + Sync,
        gather: impl FnMut(Piece<T>) + Send,
    ) {
        progress.expect(sets.iter().map(|set| set.bytes).sum());
        let queue = Mutex::new((0, BTreeMap::new(), gather));
        self.jobs(sets).enumerate().par_bridge().for_each(|(number, job)| {
            let finish = |(index, piece): (usize, Piece)| {
                let Piece { set, batches, problems, unseen, log, bytes } = piece;
                let share = bytes / batches.len().max(1) as u64;
                let run = |(at, batch)| {
                    let done = work(&set, BatchKey(number, index, at), batch);
                    progress.advance(share);
                    done
                };
                let batches = if set.is_large() {
                    batches.into_iter().enumerate().map(run).collect()
                } else {
                    batches.into_par_iter().enumerate().map(run).collect()
                };
                Piece { set, batches, problems, unseen, log, bytes }
            };
            let pieces: Vec<Piece<T>> = job().into_iter().enumerate().map(finish).collect();
            let (next, waiting, gather) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(number, pieces);
            while let Some(pieces) = waiting.remove(next) {
                pieces.into_iter().for_each(&mut *gather);
                *next += 1;
            }
        });
    }

    /// Every batch in order, on this thread, for as long as `visit` says to go on.
    pub fn scan_in_order(&self, sets: &[Arc<Set>], mut visit: impl FnMut(BatchKey, &Batch) -> bool) {
        for (number, job) in self.jobs(sets).enumerate() {
            for (index, piece) in job().into_iter().enumerate() {
                if !piece
                    .batches
                    .iter()
                    .enumerate()
                    .all(|(at, batch)| visit(BatchKey(number, index, at), batch))
                {
                    return;
                }
            }
        }
    }
}

/// A file's column names and first rows, as text, read with no schema.
#[derive(Default)]
pub(crate) struct Sample {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub semicolons: bool,
}

impl Sample {
    pub(super) const ROWS: usize = 5000;

    fn add_object(&mut self, text: &str) {
        let Ok(Json { value: Value::Object(members), .. }) = Json::parse(text) else { return };
        let mut row = vec![String::new(); self.names.len()];
        for (key, value) in &members {
            let column = self.names.iter().position(|name| name == key).unwrap_or_else(|| {
                self.names.push(key.clone());
                row.push(String::new());
                row.len() - 1
            });
            row[column] = json::to_raw(value).to_text().unwrap_or_else(|_| value.text.to_owned());
        }
        self.rows.push(row);
    }
}

pub(crate) fn sample(set: &Set, is_known: &dyn Fn(&str) -> bool) -> Result<Sample, Problems> {
    let mut sample = Sample::default();
    match set.format {
        Format::Xlsx | Format::Ods => return workbook::sample(set, is_known),
        Format::Json => {
            let (source, spans) = json::array(set)?;
            spans.into_iter().take(Sample::ROWS).for_each(|span| sample.add_object(&source.text[span]));
        }
        Format::JsonLines => {
            let head = String::from_utf8_lossy(Chunks::open(set)?.head()?).into_owned();
            lines(&head, 1).for_each(|(_, text)| sample.add_object(text));
        }
        Format::Delimited | Format::Log => {
            let mut chunks = Chunks::open(set)?;
            let head = String::from_utf8_lossy(chunks.head()?);
            let heading = Heading::find(&head, is_known, &set.name)?;
            let mut records = Records::new(&head, heading.end, heading.next_line, heading.separator);
            // The last record of a full chunk may be cut short.
            let is_whole = |position: usize| head.len() < CHUNK_BYTES || position < head.len();
            while let Some(record) =
                records.next().filter(|_| sample.rows.len() < Sample::ROWS && is_whole(records.position))
            {
                sample.rows.extend(record.cells.map(|cells| cells.into_iter().map(String::from).collect()));
            }
            (sample.semicolons, sample.names) = (heading.separator == b';', heading.names);
        }
    }
    Ok(sample)
}
