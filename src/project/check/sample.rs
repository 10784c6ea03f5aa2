//! The readings that the page lists, with every version's grades: all of a small suite, or a fair sample of a huge one.
//!
//! Each reading gets a random *ticket* that depends only on where the reading is, and those with the lowest tickets are
//! kept. So the sample is the same on every run, however the threads share the work. Readings that some version misses
//! are sampled apart from the others, so that rare misses still show.

use super::listed::ListedReading;
use crate::plan::BatchResults;
use engine::base::seeded::{Seeded, fingerprint};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const KEPT_OF_EACH_CLASS: usize = 5000;

/// The two classes of readings, as indexes into the arrays in this file.
const MISSES: usize = 0;
const OTHERS: usize = 1;

/// In a ticket's seed the line number is shifted by this much, to leave room for the 1,024 rows of a batch.
const ROW_BITS: u32 = 10;

/// One reading under each version. `None` stands for a version that did not run.
type UnderEachVersion = Vec<Option<ListedReading>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SampleKey {
    ticket: u64,
    /// How many readings come before this one in file order.
    position: u64,
}

#[derive(Debug, Default)]
pub struct Sample {
    kept: [BTreeMap<SampleKey, UnderEachVersion>; 2],
    /// How many readings some version misses, and how many others there are, whether or not they were kept.
    pub totals: [u64; 2],
    cutoffs: Cutoffs,
}

/// For each class, the highest ticket that could still be kept. The worker threads share this with the sample, so that
/// they do not prepare readings which would be thrown away.
#[derive(Clone, Debug)]
pub(super) struct Cutoffs(Arc<[AtomicU64; 2]>);

impl Default for Cutoffs {
    fn default() -> Self {
        Self(Arc::new([AtomicU64::new(u64::MAX), AtomicU64::new(u64::MAX)]))
    }
}

/// What one batch adds to the sample.
#[derive(Default)]
pub(super) struct BatchSample {
    totals: [u64; 2],
    candidates: Vec<Candidate>,
}

struct Candidate {
    class: usize,
    /// Its position counts from the start of the batch.
    key: SampleKey,
    reading: UnderEachVersion,
}

impl BatchSample {
    pub fn pick(batch_results: &BatchResults, cutoffs: &Cutoffs) -> Self {
        let batch = batch_results.batch;
        let set_hash = fingerprint(batch_results.set.place().to_string().bytes().map(u64::from));
        let mut sample = Self::default();
        for row in (0..batch.len()).filter(|row| !batch_results.selection.is_left_out(*row)) {
            let is_miss = batch_results.ran().any(|(_, graded)| graded.worst(row).is_miss());
            let class = if is_miss { MISSES } else { OTHERS };
            let ticket = Seeded::new(set_hash ^ (batch.lines[row] << ROW_BITS) ^ row as u64).u64(..);
            if ticket <= cutoffs.0[class].load(Relaxed) {
                let key = SampleKey { ticket, position: sample.totals.iter().sum() };
                sample.candidates.push(Candidate {
                    class,
                    key,
                    reading: under_each_version(batch_results, row),
                });
            }
            sample.totals[class] += 1;
        }
        sample
    }
}

fn under_each_version(batch_results: &BatchResults, row: usize) -> UnderEachVersion {
    let by_version = batch_results.by_version.iter().enumerate();
    by_version
        .map(|(version, graded)| Some(ListedReading::new(batch_results, version, graded.as_ref()?, row)))
        .collect()
}

impl Sample {
    pub(super) fn cutoffs(&self) -> Cutoffs {
        self.cutoffs.clone()
    }

    /// The batches must come in order.
    pub(super) fn add(&mut self, batch: BatchSample) {
        let readings_before: u64 = self.totals.iter().sum();
        for Candidate { class, mut key, reading } in batch.candidates {
            key.position += readings_before;
            let kept = &mut self.kept[class];
            kept.insert(key, reading);
            if kept.len() > KEPT_OF_EACH_CLASS
                && let Some((dropped, _)) = kept.pop_last()
            {
                self.cutoffs.0[class].store(dropped.ticket, Relaxed);
            }
        }
        self.totals[MISSES] += batch.totals[MISSES];
        self.totals[OTHERS] += batch.totals[OTHERS];
    }

    /// The misses and the others in turn, so that the list is a fair sample of both wherever it is cut off. Each
    /// reading comes with its position in file order, and with whether it is a miss.
    pub fn by_priority(&self) -> impl Iterator<Item = (u64, bool, &UnderEachVersion)> {
        let mut remaining = self.kept.each_ref().map(BTreeMap::iter);
        let turns = std::iter::repeat_n([MISSES, OTHERS], KEPT_OF_EACH_CLASS).flatten();
        turns.filter_map(move |class| {
            let (key, reading) = remaining[class].next()?;
            Some((key.position, class == MISSES, reading))
        })
    }
}
