//! How much a small change to a formula would lessen its errors, told from one run of it. That makes it cheap
//! to weigh thousands of changes, of which only the best are fitted.

use super::tape::Tape;
use super::vectors::{dot, orthonormal, remove_along, times};

pub(super) struct Screen {
    pub roots: Vec<f64>,
    /// What the free constants can do by themselves, weighted.
    basis: Vec<Vec<f64>>,
    /// What they cannot, weighted.
    pub errors: Vec<f64>,
    pub total: f64,
}

impl Screen {
    /// The tape has been differentiated.
    pub fn new(tape: &Tape, errors: &[f64], weights: &[f64]) -> Self {
        let roots: Vec<f64> = weights.iter().map(|weight| weight.sqrt()).collect();
        let basis =
            orthonormal(tape.free_places().into_iter().map(|place| times(tape.slopes(place), &roots)));
        let mut errors = times(errors, &roots);
        remove_along(&mut errors, &basis);
        Self { total: dot(&errors, &errors).max(1e-30), roots, basis, errors }
    }

    pub fn cost(&self) -> u64 {
        (self.roots.len() as u64 + 30) * (self.basis.len() as u64 + 5) / 2
    }

    /// For a weighted change to the result: its best multiple, and the share of the squared errors which that removes.
    pub fn gain(&self, change: &[f64]) -> (f64, f64) {
        let (size, along) = (dot(change, change), dot(change, &self.errors));
        let new = size - self.basis.iter().map(|direction| dot(change, direction).powi(2)).sum::<f64>();
        if new > 1e-12 * size { (along / new, along * along / new / self.total) } else { (0.0, 0.0) }
    }

    /// The bits that removing this share of the squared errors saves.
    pub fn bits(&self, share: f64) -> f64 {
        -0.5 * self.roots.len() as f64 * libm::log2((1.0 - share).max(1e-4))
    }
}
