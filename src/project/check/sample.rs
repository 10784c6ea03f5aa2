//! Readings with every version's grades, for the page: all of a small suite, and a fair sample of a huge one.

use super::listing::Listed;
use crate::plan::Judged;
use engine::base::seeded::Seeded;
use engine::base::seeded::fingerprint;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Of the readings that some version misses, and again of the others.
const KEPT: usize = 5000;

/// For each version that ran, the reading.
pub type Across = Vec<Option<Listed>>;

#[derive(Debug, Default)]
pub struct Sample {
    /// Misses, then the others; each by its lot and its position. The lowest lots are kept.
    kept: [BTreeMap<(u64, u64), Across>; 2],
    pub totals: [u64; 2],
    cutoffs: Sampler,
}

/// The complements of the highest lots still worth keeping, so that zero lets everything in.
#[derive(Clone, Debug, Default)]
pub(super) struct Sampler(Arc<[AtomicU64; 2]>);

#[derive(Default)]
pub(super) struct Picked {
    totals: [u64; 2],
    readings: Vec<(usize, u64, u64, Across)>,
}

impl Sampler {
    pub fn pick(&self, judged: &Judged) -> Picked {
        let mut picked = Picked::default();
        let set = fingerprint(judged.set.place().to_string().bytes().map(u64::from));
        for row in (0..judged.batch.len()).filter(|row| !judged.selection.is_left_out(*row)) {
            let class =
                usize::from(!judged.graded.iter().flatten().any(|graded| graded.worst(row).is_miss()));
            let lot = Seeded::new(set ^ judged.batch.lines[row] << 10 ^ row as u64).u64(..);
            if lot <= !self.0[class].load(Relaxed) {
                let under = |(version, graded): (usize, &Option<_>)| {
                    Some(Listed::new(judged, version, graded.as_ref()?, row))
                };
                picked.readings.push((
                    class,
                    lot,
                    picked.totals.iter().sum(),
                    judged.graded.iter().enumerate().map(under).collect(),
                ));
            }
            picked.totals[class] += 1;
        }
        picked
    }
}

impl Sample {
    pub(super) fn sampler(&self) -> Sampler {
        self.cutoffs.clone()
    }

    pub(super) fn add(&mut self, picked: Picked) {
        let before: u64 = self.totals.iter().sum();
        for (class, lot, position, reading) in picked.readings {
            self.kept[class].insert((lot, before + position), reading);
            if self.kept[class].len() > KEPT {
                self.kept[class]
                    .pop_last()
                    .into_iter()
                    .for_each(|((lot, _), _)| self.cutoffs.0[class].store(!lot, Relaxed));
            }
        }
        self.totals = [0, 1].map(|class| self.totals[class] + picked.totals[class]);
    }

    /// Misses and the others by turns, so that any first part is a fair sample of both; each with its
    /// position in file order, and whether it is a miss.
    pub fn by_priority(&self) -> impl Iterator<Item = (u64, bool, &Across)> {
        let mut classes = self.kept.each_ref().map(BTreeMap::iter);
        (0..2 * KEPT).filter_map(move |turn| {
            classes[turn % 2].next().map(|((_, position), reading)| (*position, turn % 2 == 0, reading))
        })
    }
}
