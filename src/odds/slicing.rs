//! A reading's values are laid out from the least to the greatest, each as wide as it is likely, and that line is
//! cut into equal slices. A value belongs to the slice that its middle lies in.

use super::distribution::Distribution;

pub(super) const SLICES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Slicing {
    /// Each slice's chance, which on whole numbers is not quite its width.
    pub(super) chances: [f64; SLICES],
    /// The chance of the upper half of the slices.
    pub(super) upper: f64,
    /// The code of the first value in each slice or beyond it.
    firsts: [i64; SLICES],
}

impl Slicing {
    pub fn of(distribution: &Distribution) -> Self {
        let (mut slicing, mut below, mut reached) =
            (Self { firsts: [i64::MAX; SLICES], ..Self::default() }, 0.0, 0_usize);
        // Successes are counted as so many tries, and never sliced.
        for run in distribution.runs.iter().filter(|_| !distribution.is_successes()) {
            let mut done = 0;
            while done < run.count() {
                // Nudged, since the middles of even rolls fall just on the cuts.
                let slice = (((below + run.each / 2.0) * SLICES as f64 + 1e-9) as usize)
                    .clamp(reached.max(1) - 1, SLICES - 1);
                let fitting = ((slice + 1) as f64 / SLICES as f64 - below) / run.each + 0.5;
                let values = (fitting as u64).clamp(1, run.count() - done);
                slicing.firsts[reached..slice + 1].fill(run.first + done as i64);
                slicing.chances[slice] += run.each * values as f64;
                (done, below, reached) = (done + values, below + run.each * values as f64, slice + 1);
            }
        }
        slicing.upper = slicing.chances[SLICES / 2..].iter().sum();
        slicing
    }

    #[inline]
    pub(super) fn slice_of(&self, code: i64) -> usize {
        self.firsts[1..].iter().filter(|first| **first <= code).count()
    }
}
