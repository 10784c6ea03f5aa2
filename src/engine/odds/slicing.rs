//! Cutting a distribution into slices of about equal chance, so that readings with different values can be added up.
//!
//! The values are laid out on a line from the least to the greatest, each as wide as it is likely. The line is cut
//! into equal slices, and a value belongs to the slice that its middle lies in.

use super::distribution::{Distribution, Run};

pub(super) const SLICES: usize = 32;

/// The middles of evenly likely values can fall exactly on the cuts. This keeps rounding from deciding their slice.
const NUDGE: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub struct Slicing {
    /// The chance of each slice. Values are not split between slices, so these are not quite equal.
    pub(super) chances: [f64; SLICES],
    pub(super) upper_half_chance: f64,
    /// How many values lie before each slice.
    values_before: [u64; SLICES],
}

/// All that slicing needs to know about a run.
#[derive(PartialEq, Eq, Hash)]
pub struct RunShape {
    count: u64,
    chance_bits: u64,
}

/// `successes` is counted as so many tries, and is never sliced.
fn runs_to_slice(distribution: &Distribution) -> &[Run] {
    if distribution.is_successes() { &[] } else { &distribution.runs }
}

impl Slicing {
    /// Distributions with the same shape have the same slicing, whatever their values are.
    pub fn shape(distribution: &Distribution) -> Vec<RunShape> {
        let shape = |run: &Run| RunShape { count: run.count(), chance_bits: run.chance_each.to_bits() };
        runs_to_slice(distribution).iter().map(shape).collect()
    }

    pub fn of(distribution: &Distribution) -> Self {
        let mut slicing = Self { values_before: [u64::MAX; SLICES], ..Self::default() };
        let mut values_placed = 0;
        let mut chance_placed = 0.0;
        let mut slices_begun = 0_usize;
        for run in runs_to_slice(distribution) {
            let mut values_left = run.count();
            // Each round places as many of the run's values as belong to one slice.
            while values_left > 0 {
                let next_middle = chance_placed + run.chance_each / 2.0;
                let slice = (next_middle * SLICES as f64 + NUDGE) as usize;
                let slice = slice.clamp(slices_begun.saturating_sub(1), SLICES - 1);
                let room = (slice + 1) as f64 / SLICES as f64 - chance_placed;
                let values = ((room / run.chance_each + 0.5) as u64).clamp(1, values_left);
                let chance = run.chance_each * values as f64;

                slicing.values_before[slices_begun..slice + 1].fill(values_placed);
                slicing.chances[slice] += chance;
                slices_begun = slice + 1;
                chance_placed += chance;
                values_placed += values;
                values_left -= values;
            }
        }
        slicing.upper_half_chance = slicing.chances[SLICES / 2..].iter().sum();
        slicing
    }

    /// The slice of the value that has this many others below it.
    #[inline]
    pub(super) fn slice_of(&self, rank: u64) -> usize {
        self.values_before[1..].partition_point(|values| *values <= rank)
    }
}
