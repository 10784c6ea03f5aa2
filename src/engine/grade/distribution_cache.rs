//! A cache of distributions, for a formula with one output.
//!
//! A long log comes back to the same few distributions again and again. That is so even when its inputs differ, since
//! only the numbers that the draws work on matter.

use crate::formula::{JointOutcomes, Outcomes};
use crate::odds::{Distribution, RunShape, Slicing, Spread};
use rustc_hash::FxHashMap;
use std::sync::Arc;

// These sizes are all in the unit of `Distribution::size`.

/// A cache that has grown beyond this is emptied.
const MAX_CACHE_SIZE: usize = 400_000;
/// What a slot takes, beside its distribution.
const SLOT_SIZE: usize = 30;
/// A larger distribution is not kept.
const MAX_DISTRIBUTION_SIZE: usize = 300;

pub(super) struct CachedDistribution {
    pub distribution: Distribution,
    pub slicing: Arc<Slicing>,
    /// This is `None` if there was only one outcome.
    pub spread: Option<Spread>,
    /// How many readings of the current batch have had their values counted for the odds, but not yet what was expected
    /// of them.
    pub pending_times: f64,
}

#[derive(Default)]
pub(super) struct DistributionCache {
    slot_by_key: FxHashMap<Box<[i64]>, usize>,
    /// A slot holds `None` if its distribution is not kept.
    slots: Vec<Option<CachedDistribution>>,
    /// Sharing slicings keeps this cache small enough for the processor's caches.
    slicing_by_shape: FxHashMap<Vec<RunShape>, Arc<Slicing>>,
    size: usize,
}

/// Where the distributions of some rows are in the cache.
pub(super) struct Slots {
    pub of_rows: Vec<usize>,
    /// The first row of each slot that is new. Their outcomes must be worked out and stored.
    pub new_rows: Vec<usize>,
    /// The new slots are numbered from here on.
    pub first_new: usize,
}

impl DistributionCache {
    /// Finds or adds a slot for each row. A row's key is its number in each of `key_columns`, where a column with a single
    /// number has that number in every row.
    pub fn assign_slots(&mut self, key_columns: &[Vec<i64>], rows: &[usize]) -> Slots {
        if self.size > MAX_CACHE_SIZE {
            *self = Self::default();
        }
        let mut slots = Slots {
            of_rows: Vec::with_capacity(rows.len()),
            new_rows: Vec::new(),
            first_new: self.slots.len(),
        };
        let mut key = Vec::new();
        for &row in rows {
            key.clear();
            key.extend(key_columns.iter().map(|column| column[row.min(column.len() - 1)]));
            let slot = match self.slot_by_key.get(&key[..]) {
                Some(slot) => *slot,
                None => {
                    slots.new_rows.push(row);
                    self.add_slot(&key)
                }
            };
            slots.of_rows.push(slot);
        }
        slots
    }

    fn add_slot(&mut self, key: &[i64]) -> usize {
        let slot = self.slots.len();
        self.slot_by_key.insert(key.into(), slot);
        self.slots.push(None);
        self.size += SLOT_SIZE;
        slot
    }

    #[inline]
    pub fn get(&mut self, slot: usize) -> Option<&mut CachedDistribution> {
        self.slots[slot].as_mut()
    }

    /// Stores the distribution of each reading among the outcomes, in the slots from `first_slot` on.
    pub fn store(&mut self, first_slot: usize, outcomes: &Outcomes) {
        let Ok(parts) = &outcomes.parts else { return };
        for reading in 0..outcomes.rows.len() {
            self.slots[first_slot + reading] = self.distribution_to_keep(parts, reading);
        }
    }

    /// The result is `None` for a distribution that is too large, or that is not enough to grade a reading by.
    fn distribution_to_keep(
        &mut self,
        parts: &[JointOutcomes],
        reading: usize,
    ) -> Option<CachedDistribution> {
        let mut distribution = Distribution::default();
        distribution.fill(&[(parts, reading)], 0);
        let is_complete = distribution.error.is_none() && !parts[0].caveats[reading].skips_unlikely_values;
        if !is_complete || distribution.size() > MAX_DISTRIBUTION_SIZE {
            return None;
        }
        self.size += distribution.size();
        let slicing = self
            .slicing_by_shape
            .entry(Slicing::shape(&distribution))
            .or_insert_with(|| Arc::new(Slicing::of(&distribution)));
        let spread = if parts[0].has_choice(reading) { distribution.spread() } else { None };
        Some(CachedDistribution { distribution, slicing: slicing.clone(), spread, pending_times: 0.0 })
    }
}
