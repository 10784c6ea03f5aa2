//! Reading many sets on many threads, with the results in order and little in memory.

use super::history::{History, HistoryFiller};
use super::pasted;
use super::piece::{Job, Jobs, Piece, ready};
use super::rows::RowReader;
use super::set::CHUNK_BYTES;
use super::set::{Format, Set};
use super::{delimited, json, log, workbook};
use crate::Patterns;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::files::FileSystem;
use engine::schema::Schema;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Names a batch, the same in every scan of the same files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BatchKey(usize, usize, usize);

impl BatchKey {
    /// For batches that come from no file.
    pub fn numbered(number: usize) -> Self {
        Self(number, 0, 0)
    }
}

#[derive(Clone)]
pub struct Reader {
    pub rows: RowReader,
    patterns: Option<Arc<Patterns>>,
    history: Arc<History>,
}

impl Reader {
    pub fn new(
        files: &dyn FileSystem,
        schema: Arc<Schema>,
        patterns: Option<Arc<Patterns>>,
        history: History,
    ) -> Result<Self, Problems> {
        Ok(Self { rows: RowReader::new(files, schema)?, patterns, history: Arc::new(history) })
    }

    /// A set that is looked back in is read in order, as its jobs are handed out. Only its grading is shared.
    fn open(&self, set: &Arc<Set>) -> Jobs {
        if self.history.0.is_empty() {
            return self.reading_jobs(set);
        }
        let mut filler = HistoryFiller::new(self.history.clone());
        Box::new(self.reading_jobs(set).flat_map(|job| job()).map(move |piece| ready(filler.fill(piece))))
    }

    fn reading_jobs(&self, set: &Arc<Set>) -> Jobs {
        let (own, rows) = (set.clone(), self.rows.for_set(set));
        let jobs = match (set.format, &self.patterns) {
            (Format::Log, Some(patterns)) => log::jobs(own, rows, patterns.clone()),
            (Format::Delimited | Format::Log, _) => delimited::jobs(own, rows),
            (Format::Json | Format::JsonLines, _) => json::jobs(own, rows),
            (Format::Pasted, _) => {
                pasted::read(&own, &rows).map(|piece| Box::new(std::iter::once(ready(piece))) as Jobs)
            }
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
                for piece in pieces {
                    gather(piece);
                }
                *next += 1;
            }
        });
    }

    /// Every batch at once, with no word of problems.
    pub fn batches(&self, sets: &[Arc<Set>]) -> Vec<(Arc<Set>, Batch)> {
        let mut all = Vec::new();
        self.scan(
            sets,
            &Progress::default(),
            |set, _, batch| (set.clone(), batch),
            |piece| all.extend(piece.batches),
        );
        all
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
