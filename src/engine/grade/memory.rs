//! Distributions that have been worked out already. A long log comes back to the same few again and again,
//! even where its inputs differ, since only what the draws work on counts.

use crate::formula::{Outcomes, Part};
use crate::odds::{Distribution, Slicing, Spread};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// In values. Past this, all is forgotten.
const ROOM: usize = 400_000;
/// What one distribution takes beside its values, and the most that it may have.
const OVERHEAD: usize = 30;
const LARGEST: usize = 300;

pub(super) struct Known {
    pub distribution: Distribution,
    pub slicing: Arc<Slicing>,
    /// None where there was nothing to choose.
    pub spread: Option<Spread>,
    /// How many times it has been met in the batch in hand.
    pub times: f64,
}

/// For a formula with one output.
#[derive(Default)]
pub(super) struct Memory {
    places: FxHashMap<Box<[i64]>, usize>,
    /// None for one that is not kept.
    pub known: Vec<Option<Known>>,
    /// By shape. Sharing them keeps the memory small enough for the processor's caches.
    slicings: FxHashMap<Vec<[u64; 2]>, Arc<Slicing>>,
    size: usize,
}

impl Memory {
    /// Each row's place in `known`, given the columns of `Loaded::likeness`; and the first row for each new place.
    pub fn places(&mut self, likeness: &[Vec<i64>], rows: &[usize]) -> (Vec<usize>, Vec<usize>) {
        if self.size > ROOM {
            *self = Self::default();
        }
        let (mut key, mut places, mut fresh) = (Vec::new(), Vec::with_capacity(rows.len()), Vec::new());
        for &row in rows {
            key.clear();
            key.extend(likeness.iter().map(|column| column[row.min(column.len() - 1)]));
            places.push(self.places.get(&key[..]).copied().unwrap_or_else(|| {
                self.places.insert(key[..].into(), self.known.len());
                self.known.push(None);
                self.size += OVERHEAD;
                fresh.push(row);
                self.known.len() - 1
            }));
        }
        (places, fresh)
    }

    /// Takes the outcomes of the new places from `first` on.
    pub fn learn(&mut self, first: usize, outcomes: &Outcomes) {
        let Ok(parts) = &outcomes.parts else { return };
        for reading in 0..outcomes.rows.len() {
            self.known[first + reading] = self.learnt(parts, reading);
        }
    }
    fn learnt(&mut self, parts: &[Part], reading: usize) -> Option<Known> {
        let mut distribution = Distribution::default();
        distribution.fill(&[(parts, reading)], 0);
        if distribution.error.is_some() || distribution.size() > LARGEST || parts[0].caveats[reading].is_cut {
            return None;
        }
        self.size += distribution.size();
        let slicing = self
            .slicings
            .entry(Slicing::shape(&distribution))
            .or_insert_with(|| Arc::new(Slicing::of(&distribution)));
        let spread = if parts[0].has_choice(reading) { distribution.spread(false) } else { None };
        Some(Known { slicing: slicing.clone(), spread, times: 0.0, distribution })
    }
}
