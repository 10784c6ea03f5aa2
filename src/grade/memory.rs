//! Distributions that have been worked out already. A long log comes back to the same few again and again,
//! even where its inputs differ, since only what the draws work on counts.

use crate::formula::{Outcomes, Part};
use crate::odds::{Distribution, Slicing, Spread};
use rustc_hash::FxHashMap;

/// In values. Past this, all is forgotten.
const ROOM: usize = 400_000;
/// What one distribution takes beside its values, and the most that it may have.
const OVERHEAD: usize = 30;
const LARGEST: usize = 300;

pub(super) struct Known {
    pub distribution: Distribution,
    pub slicing: Slicing,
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
        for (reading, place) in self.known[first..][..outcomes.rows.len()].iter_mut().enumerate() {
            *place = Known::new(parts, reading);
            self.size += place.as_ref().map_or(0, |known| known.distribution.size());
        }
    }
}

impl Known {
    fn new(parts: &[Part], reading: usize) -> Option<Self> {
        let mut distribution = Distribution::default();
        distribution.fill(&[(parts, reading)], 0);
        let is_kept = distribution.error.is_none()
            && distribution.size() <= LARGEST
            && !parts[0].caveats[reading].is_cut;
        is_kept.then(|| Self {
            slicing: Slicing::of(&distribution),
            spread: distribution.spread(false).filter(|_| parts[0].has_choice(reading)),
            times: 0.0,
            distribution,
        })
    }
}
