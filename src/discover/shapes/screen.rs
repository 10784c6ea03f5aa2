//! How much a small change to a shape would lessen its errors, told from the slopes of one run.
//!
//! That makes it cheap to weigh thousands of changes, of which only the best are then fitted.

use crate::math::{dot, multiplied, orthonormal, remove_along, square_roots};
use crate::tree::Tape;

/// This stands in for squared errors that add up to 0, so that they can be divided by.
const LEAST_SQUARED_ERRORS: f64 = 1e-30;
/// A change brings nothing new if the free constants can do all but this share of it.
const LEAST_NEW_SHARE: f64 = 1e-12;
/// No change is trusted to leave less than this share of the squared errors.
const LEAST_SHARE_LEFT: f64 = 1e-4;

/// Every column here has each row multiplied by the root of its weight.
pub struct Screen {
    pub root_weights: Vec<f64>,
    /// The changes to the result that the free constants can make by themselves, as an orthonormal basis.
    basis: Vec<Vec<f64>>,
    /// The part of the errors that they cannot remove.
    errors: Vec<f64>,
    squared_errors: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Gain {
    /// The multiple of the change that does best.
    pub multiple: f64,
    /// The share of the squared errors that this removes.
    pub share_removed: f64,
}

impl Screen {
    /// The shape must be on the tape, with its slopes worked out.
    pub fn new(tape: &Tape, errors: &[f64], weights: &[f64]) -> Self {
        let root_weights = square_roots(weights);
        let basis = orthonormal(
            tape.free_constants().map(|(place, _)| multiplied(tape.slopes(place), &root_weights)),
        );
        let mut errors = multiplied(errors, &root_weights);
        remove_along(&mut errors, &basis);
        let squared_errors = dot(&errors, &errors).max(LEAST_SQUARED_ERRORS);
        Self { root_weights, basis, errors, squared_errors }
    }

    /// The simple operations that one call of `gain` takes.
    pub fn effort_per_change(&self) -> u64 {
        Tape::effort_of_a_column(self.errors.len()) * (self.basis.len() as u64 + 5) / 2
    }

    /// `change` is how the result would move in each row, times the root of that row's weight.
    pub fn gain(&self, change: &[f64]) -> Gain {
        let size = dot(change, change);
        let along_errors = dot(change, &self.errors);
        let new_size = size - self.basis.iter().map(|direction| dot(change, direction).powi(2)).sum::<f64>();
        if new_size > LEAST_NEW_SHARE * size {
            let share_removed = along_errors * along_errors / new_size / self.squared_errors;
            Gain { multiple: along_errors / new_size, share_removed }
        } else {
            Gain::default()
        }
    }

    /// The bits that removing this share of the squared errors saves.
    pub fn bits_saved(&self, share_removed: f64) -> f64 {
        -0.5 * self.errors.len() as f64 * libm::log2((1.0 - share_removed).max(LEAST_SHARE_LEFT))
    }
}
