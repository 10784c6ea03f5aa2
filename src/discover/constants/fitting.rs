//! Fitting a shape's free constants, by least squares whose weights follow the errors.

use super::equations::{FreeConstants, Trial};
use super::noise::{Growth, Noise, Outliers};
use super::thresholds::with_better_thresholds;
use crate::math::{dot, multiplied};
use crate::tree::{Op, Tree};
use crate::workspace::Workspace;
use research::climb::{LowerCost, climb};

const MOST_ROUNDS: usize = 25;
/// Where outliers are heeded, that is for only this many rounds.
const ROUNDS_HEEDING_OUTLIERS: usize = 3;
const FIRST_DAMPING: f64 = 1e-9;
/// A fit is done once a round saves fewer bits than this.
const LEAST_BITS_GAINED: f64 = 0.2;
/// After this many rounds, a fit is given up if several more like the last would not reach the bits to beat.
const ROUNDS_BEFORE_GIVING_UP: usize = 3;
const ROUNDS_HOPED_FOR: f64 = 6.0;
const MOST_THRESHOLD_MOVES: usize = 3;
/// The effort, for each row, of choosing the noise at the end.
const EFFORT_OF_CHOOSING_NOISE: u64 = 60;

/// A shape with its constants fitted.
#[derive(Clone, Debug)]
pub struct Fitted {
    pub tree: Tree,
    /// What is added to the tree's result, in place of a rounding.
    pub shift: f64,
    pub noise: Noise,
    /// The bits that it takes to tell its errors.
    pub error_bits: f64,
}

impl Fitted {
    /// Runs it on the workspace's tape, and returns seen less predicted for each row.
    pub fn errors(&self, workspace: &mut Workspace) -> Option<Vec<f64>> {
        let (_, trial) = FreeConstants::load(workspace, &self.tree, self.shift)?;
        Some(trial.errors)
    }
}

#[derive(Clone, Copy)]
pub struct FitOptions {
    /// How the errors are taken to grow during the fit. At the end, the growth that suits them best is chosen.
    pub growth: Growth,
    /// What the first rounds do with outliers. The later rounds always ignore them.
    pub outliers: Outliers,
    /// The fit is cut short once it is plain that its errors will not take fewer bits than this.
    pub bits_to_beat: f64,
}

impl FitOptions {
    /// For a tree whose constants may be far from right.
    pub fn from_afar(growth: Growth) -> Self {
        Self { growth, outliers: Outliers::Heeded, bits_to_beat: f64::MAX }
    }
}

/// Fits the free constants and the thresholds. None where the tree has no finite value in some row.
pub fn fit_constants(workspace: &mut Workspace, tree: &Tree, options: FitOptions) -> Option<Fitted> {
    let fitted = fit_free_constants(workspace, tree, options)?;
    // A threshold has no slope to follow, so it is moved by itself, and the rest is then fitted again.
    let goal = LowerCost { cost: |fitted: &Fitted| fitted.error_bits, least_gain: 0.0 };
    let error_model = workspace.error_model;
    Some(climb(fitted, &goal, MOST_THRESHOLD_MOVES, workspace.progress, |fitted| {
        let cost_of_row = |row, error: f64| error_model.cost_of_row(row, error - fitted.shift, fitted.noise);
        let moved = with_better_thresholds(workspace, &fitted.tree, cost_of_row)?;
        fit_free_constants(workspace, &moved, FitOptions { outliers: Outliers::Ignored, ..options })
    }))
}

fn fit_free_constants(workspace: &mut Workspace, tree: &Tree, options: FitOptions) -> Option<Fitted> {
    let error_model = workspace.error_model;
    let grid = workspace.samples.grid;
    let heeding_rounds = if options.outliers == Outliers::Heeded { ROUNDS_HEEDING_OUTLIERS } else { 0 };
    let (free, mut trial) = FreeConstants::load(workspace, tree, 0.0)?;
    let mut damping = FIRST_DAMPING;
    let mut bits_before = f64::MAX;
    for round in 0..MOST_ROUNDS {
        let noise = error_model.noise(&trial.errors, options.growth);
        let bits = error_model.bits(&trial.errors, noise);
        let gain = bits_before - bits;
        bits_before = bits;
        let is_hopeless =
            round > ROUNDS_BEFORE_GIVING_UP && bits - ROUNDS_HOPED_FOR * gain > options.bits_to_beat;
        if round > heeding_rounds && (gain < LEAST_BITS_GAINED || is_hopeless) {
            break;
        }

        let outliers = if round < heeding_rounds { Outliers::Heeded } else { Outliers::Ignored };
        let weights = error_model.weights(&trial.errors, noise, outliers);
        let cost = |trial: &Trial| match outliers {
            Outliers::Heeded => dot(&multiplied(&trial.errors, &weights), &trial.errors),
            Outliers::Ignored => error_model.bits(&trial.errors, noise) + trial.shift_bits(grid),
        };
        let equations = free.equations(workspace, &trial, &weights);
        match free.step(workspace, &equations, &trial, &mut damping, cost) {
            Some(next) => trial = next,
            // The next round needs the tape back at the last good constants.
            None if outliers == Outliers::Heeded => trial = free.try_values(workspace, trial.constants)?,
            None => break,
        }
    }

    let (noise, bits) = error_model.best_noise(&trial.errors);
    workspace.spend_per_row(EFFORT_OF_CHOOSING_NOISE);
    let mut values = trial.constants.iter().copied();
    let tree = tree.map_free(&mut |old| Op::Free(values.next().unwrap_or(old)));
    Some(Fitted { tree, shift: trial.shift(), noise, error_bits: bits + trial.shift_bits(grid) })
}
