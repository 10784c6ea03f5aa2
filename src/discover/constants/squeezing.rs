//! Squeezing: looking for plain constants that leave no error larger than a rounding would make.
//!
//! The values seen lie on a grid, such as the whole numbers. If the game only rounds the shape's result, then the right
//! constants put every prediction within half a step of its value. That pins them down far more closely than least
//! squares do.

use super::equations::{FreeConstants, Trial};
use super::fitting::Fitted;
use super::snapping::{Estimate, MOST_OPTIONS, Options};
use crate::tree::Tree;
use crate::workspace::Workspace;
use research::plain_numbers::{PlainNumber, plainest_between};

// These are in steps of the grid.
/// An error may be this large. It is a half, with room for the rounding errors of doubles.
const LARGEST_ERROR: f64 = 0.500_001;
/// The fit aims at a little less than that.
const ERROR_AIMED_AT: f64 = 0.495;
/// A row whose error is larger than this is taken for a mistake, and does not count.
const ERROR_OF_A_MISTAKE: f64 = 1.3;

/// At least this share of the rows must count.
const LEAST_SHARE_COUNTED: f64 = 0.9;
/// Where no plain option works, the plainest number within each of these shares of a standard deviation is tried.
const SHARES_OF_A_DEVIATION: [f64; 4] = [0.5, 0.1, 0.01, 0.001];
const MOST_ROUNDS: usize = 20;
const FIRST_DAMPING: f64 = 1e-6;
/// Rows that are too far off pull hard. The others only hold the constants back a little.
const WEIGHT_OUTSIDE: f64 = 1e6;
const WEIGHT_INSIDE: f64 = 1e2;

/// The fitted tree with such constants, if there are any.
pub fn squeezed(workspace: &mut Workspace, fitted: &Fitted, estimate: Estimate) -> Option<Tree> {
    let grid = workspace.samples.grid;
    let errors = fitted.errors(workspace)?;
    let is_counted: Vec<bool> = errors.iter().map(|error| error.abs() < ERROR_OF_A_MISTAKE * grid).collect();
    let counted = is_counted.iter().filter(|is_counted| **is_counted).count();
    if (counted as f64 / errors.len() as f64) < LEAST_SHARE_COUNTED {
        return None;
    }

    let mut estimate = moved_within_steps(workspace, &fitted.tree, estimate, &is_counted)?;
    while let Some(Options { index, mut numbers }) = estimate.surest() {
        let mean = estimate.mean(index);
        numbers.truncate(MOST_OPTIONS);
        for share in SHARES_OF_A_DEVIATION {
            let reach = share * estimate.deviation(index);
            numbers.push(PlainNumber { value: plainest_between(mean - reach, mean + reach), bits: 0.0 });
        }
        estimate = numbers.into_iter().find_map(|number| {
            moved_within_steps(workspace, &fitted.tree, estimate.given(index, number), &is_counted)
        })?;
    }
    Some(estimate.applied_to(&fitted.tree))
}

/// Moves the constants that are not snapped until no counted row is off by more than half a step. None if that fails.
fn moved_within_steps(
    workspace: &mut Workspace,
    tree: &Tree,
    mut estimate: Estimate,
    is_counted: &[bool],
) -> Option<Estimate> {
    let grid = workspace.samples.grid;
    let excesses_over = |trial: &Trial, steps: f64| -> Vec<f64> {
        let excess = |(error, is_counted): (&f64, &bool)| {
            if *is_counted { error - error.clamp(-steps * grid, steps * grid) } else { 0.0 }
        };
        trial.errors.iter().zip(is_counted).map(excess).collect()
    };
    let weight = |(excess, is_counted): (&f64, &bool)| {
        let weight = if *excess == 0.0 { WEIGHT_INSIDE } else { WEIGHT_OUTSIDE };
        if *is_counted { weight / grid.powi(2) } else { 0.0 }
    };
    let cost = |trial: &Trial| {
        excesses_over(trial, ERROR_AIMED_AT).iter().map(|excess| excess * excess).sum::<f64>()
    };

    let (free, mut trial) = FreeConstants::load(workspace, &estimate.applied_to(tree), estimate.shift())?;
    let mut damping = FIRST_DAMPING;
    for _ in 0..MOST_ROUNDS {
        if excesses_over(&trial, LARGEST_ERROR).iter().all(|excess| *excess == 0.0) {
            estimate.set_open_values(&trial.constants);
            return Some(estimate);
        }
        let excesses =
            Trial { errors: excesses_over(&trial, ERROR_AIMED_AT), constants: trial.constants.clone() };
        let weights: Vec<f64> = excesses.errors.iter().zip(is_counted).map(weight).collect();
        let equations = free.equations(workspace, &excesses, &weights);
        trial = free.step(workspace, &equations, &trial, &mut damping, cost)?;
    }
    None
}
