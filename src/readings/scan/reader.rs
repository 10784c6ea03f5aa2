//! Handing the jobs of reading out to threads, and putting their results back in order.

use super::history::{History, HistoryFiller};
use super::memory::ReadingMemory;
use crate::formats::{self, Job, Jobs, Patterns, Piece, finished_job, single_job};
use crate::rows::RowReader;
use crate::sets::{CHUNK_BYTES, Set};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::files::FileSystem;
use engine::schema::Schema;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Names a batch. The name is the same in every scan of the same files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BatchKey {
    job: usize,
    /// The index among the job's parts.
    part: usize,
    /// The index among the part's batches.
    batch: usize,
}

impl BatchKey {
    /// A key for a batch that comes from no file.
    pub fn numbered(number: usize) -> Self {
        Self { job: number, part: 0, batch: 0 }
    }
}

/// Reads the sets of one suite, whatever their formats.
#[derive(Clone)]
pub struct Reader {
    pub rows: RowReader,
    patterns: Option<Arc<Patterns>>,
    history: Arc<History>,
    /// With this, a set is read only once.
    pub memory: Option<Arc<ReadingMemory>>,
}

impl Reader {
    pub fn new(
        files: &dyn FileSystem,
        schema: Arc<Schema>,
        patterns: Option<Arc<Patterns>>,
        history: History,
    ) -> Result<Self, Problems> {
        Ok(Self { rows: RowReader::new(files, schema)?, patterns, history: Arc::new(history), memory: None })
    }

    /// Calls `work` on each batch, in parallel, and `gather` on each part of a set, in order.
    pub fn scan<T: Send>(
        &self,
        sets: &[Arc<Set>],
        progress: &Progress,
        work: impl Fn(&Arc<Set>, BatchKey, Batch) -> T + Sync,
        gather: impl FnMut(Piece<T>) + Send,
    ) {
        progress.add_to_total(sets.iter().map(|set| set.bytes).sum());
        let gatherer = Mutex::new(InOrderGatherer { next_job: 0, waiting: BTreeMap::new(), gather });
        self.jobs(sets).enumerate().par_bridge().for_each(|(job_index, job)| {
            let mut done = Vec::new();
            for (part_index, part) in job().into_iter().enumerate() {
                done.push(map_batches(part, progress, |set, batch_index, batch| {
                    work(set, BatchKey { job: job_index, part: part_index, batch: batch_index }, batch)
                }));
            }
            gatherer.lock().unwrap_or_else(PoisonError::into_inner).add(job_index, done);
        });
    }

    /// Returns every batch at once. Problems are dropped.
    pub fn batches(&self, sets: &[Arc<Set>]) -> Vec<(Arc<Set>, Batch)> {
        let mut batches = Vec::new();
        self.scan(
            sets,
            &Progress::default(),
            |set, _, batch| (set.clone(), batch),
            |part| batches.extend(part.batches),
        );
        batches
    }

    /// Visits every batch in order, on this thread, until `visit` returns false.
    pub fn scan_in_order(&self, sets: &[Arc<Set>], mut visit: impl FnMut(BatchKey, &Batch) -> bool) {
        for (job_index, job) in self.jobs(sets).enumerate() {
            for (part_index, part) in job().into_iter().enumerate() {
                for (batch_index, batch) in part.batches.iter().enumerate() {
                    if !visit(BatchKey { job: job_index, part: part_index, batch: batch_index }, batch) {
                        return;
                    }
                }
            }
        }
    }

    fn jobs(&self, sets: &[Arc<Set>]) -> impl Iterator<Item = Job> + Send {
        sets.iter().flat_map(|set| {
            if set.bytes > CHUNK_BYTES as u64 {
                return self.jobs_of_set(set);
            }
            // A small file is one job, so that even opening it happens in parallel with the others.
            let reader = self.clone();
            let set = set.clone();
            single_job(Box::new(move || reader.jobs_of_set(&set).flat_map(|job| job()).collect()))
        })
    }

    fn jobs_of_set(&self, set: &Arc<Set>) -> Jobs {
        let from_file = || formats::jobs(set, self.rows.for_set(set), self.patterns.as_ref());
        let jobs = match &self.memory {
            Some(memory) => {
                let pieces =
                    memory.pieces(set, &self.rows.schema, || from_file().flat_map(|job| job()).collect());
                Box::new(pieces.into_iter().map(finished_job))
            }
            None => from_file(),
        };
        if self.history.0.is_empty() {
            return jobs;
        }
        // Looking back needs the rows in order. So they are read as the jobs are handed out, and only graded in parallel.
        let mut filler = HistoryFiller::new(self.history.clone());
        Box::new(jobs.flat_map(|job| job()).map(move |part| finished_job(filler.fill(part))))
    }
}

/// Replaces each batch of the part with what `work` makes of it, given its set and its index.
fn map_batches<T: Send>(
    part: Piece,
    progress: &Progress,
    work: impl Fn(&Arc<Set>, usize, Batch) -> T + Sync,
) -> Piece<T> {
    let Piece { set, batches, problems, unseen, log, bytes } = part;
    let bytes_per_batch = bytes / batches.len().max(1) as u64;
    let run = |(index, batch)| {
        let result = work(&set, index, batch);
        progress.advance(bytes_per_batch);
        result
    };
    let batches = if set.is_large() {
        batches.into_iter().enumerate().map(run).collect()
    } else {
        batches.into_par_iter().enumerate().map(run).collect()
    };
    Piece { set, batches, problems, unseen, log, bytes }
}

/// Takes the results of jobs as they finish, and passes them to `gather` in the order of the jobs.
struct InOrderGatherer<T, Gather> {
    next_job: usize,
    /// The results of jobs that finished before an earlier one.
    waiting: BTreeMap<usize, Vec<Piece<T>>>,
    gather: Gather,
}

impl<T, Gather: FnMut(Piece<T>)> InOrderGatherer<T, Gather> {
    fn add(&mut self, job_index: usize, parts: Vec<Piece<T>>) {
        self.waiting.insert(job_index, parts);
        while let Some(parts) = self.waiting.remove(&self.next_job) {
            for part in parts {
                (self.gather)(part);
            }
            self.next_job += 1;
        }
    }
}
