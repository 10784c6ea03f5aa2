//! A reading's values are laid out from the least to the greatest, each as wide as it is likely, and that line is
//! cut into equal slices. A value belongs to the slice that its middle lies in.

use super::distribution::{Distribution, Run};

pub(super) const SLICES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Slicing {
    /// Each slice's chance, which on whole numbers is not quite its width.
    pub(super) chances: [f64; SLICES],
    /// The chance of the upper half of the slices.
    pub(super) upper: f64,
    /// How many values lie before each slice.
    before: [u64; SLICES],
}

/// Successes are counted as so many tries, and never sliced.
fn sliced_runs(distribution: &Distribution) -> &[Run] {
    if distribution.is_successes() { &[] } else { &distribution.runs }
}

impl Slicing {
    /// The same for distributions that are sliced alike, whatever their values.
    pub fn shape(distribution: &Distribution) -> Vec<[u64; 2]> {
        sliced_runs(distribution).iter().map(|run| [run.count(), run.each.to_bits()]).collect()
    }
    pub fn of(distribution: &Distribution) -> Self {
        let mut slicing = Self { before: [u64::MAX; SLICES], ..Self::default() };
        let (mut below, mut rank, mut reached) = (0.0, 0, 0_usize);

        for run in sliced_runs(distribution) {
            let mut done = 0;
            while done < run.count() {
                // Nudged, since the middles of even rolls fall just on the cuts.
                let slice = (((below + run.each / 2.0) * SLICES as f64 + 1e-9) as usize)
                    .clamp(reached.max(1) - 1, SLICES - 1);
                let fitting = ((slice + 1) as f64 / SLICES as f64 - below) / run.each + 0.5;
                let values = (fitting as u64).clamp(1, run.count() - done);
                slicing.before[reached..slice + 1].fill(rank + done);
                slicing.chances[slice] += run.each * values as f64;
                (done, below, reached) = (done + values, below + run.each * values as f64, slice + 1);
            }
            rank += done;
        }
        slicing.upper = slicing.chances[SLICES / 2..].iter().sum();
        slicing
    }

    /// Of the value that has this many others below it.
    #[inline]
    pub(super) fn slice_of(&self, rank: u64) -> usize {
        self.before[1..].partition_point(|before| *before <= rank)
    }
}
