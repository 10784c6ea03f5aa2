//! One step of weighted least squares, by Levenberg and Marquardt's method.
//!
//! Beside a tree's free constants there is always one more, the shift, which is added to the result. It stands for the
//! mean effect of a rounding that the tree does not have yet, so that no true constant has to make up for that.

use crate::math::{Matrix, dot, multiplied};
use crate::tree::{Op, Tape, Tree};
use crate::workspace::Workspace;

/// A rounding of the result shifts it by about this share of the grid.
const USUAL_SHIFT: f64 = 0.4;
/// Under a normal distribution, this is what it costs to lie one standard deviation away: 1 / (2 ln 2).
pub const BITS_PER_SQUARED_DEVIATION: f64 = 0.72;
/// Squared errors that add up to more than this count as no answer.
const LARGEST_SQUARED_ERRORS: f64 = 1e100;
/// A step that fails is tried again with more damping, and one that works leaves less for the next.
const TRIES_PER_STEP: usize = 5;
const DAMPING_FACTOR: f64 = 30.0;
const LEAST_DAMPING: f64 = 1e-13;
const LEAST_DAMPING_AFTER_A_FAILURE: f64 = 1e-5;
const EFFORT_OF_AN_ERROR: u64 = 8;

/// Some values for the constants, with the errors that they leave.
#[derive(Clone)]
pub struct Trial {
    /// The free constants in the order of their places, and last the shift.
    pub constants: Vec<f64>,
    /// Seen less predicted, in each row.
    pub errors: Vec<f64>,
}

impl Trial {
    pub fn shift(&self) -> f64 {
        self.constants[self.constants.len() - 1]
    }

    /// What the shift costs for not being 0.
    pub fn shift_bits(&self, grid: f64) -> f64 {
        BITS_PER_SQUARED_DEVIATION * (self.shift() / (USUAL_SHIFT * grid)).powi(2)
    }
}

/// Their solution is the change to each constant that would leave the least weighted squared errors.
pub struct NormalEquations {
    pub matrix: Matrix,
    right: Vec<f64>,
}

/// The free constants of the tree that is on the workspace's tape. It is of no use once another tree has been loaded.
pub struct FreeConstants {
    places: Vec<usize>,
}

impl FreeConstants {
    /// Puts the tree on the tape and runs it. None where some row has no finite value.
    pub fn load(workspace: &mut Workspace, tree: &Tree, shift: f64) -> Option<(Self, Trial)> {
        workspace.tape.load(tree);
        let (places, mut constants): (Vec<usize>, Vec<f64>) = workspace.tape.free_constants().unzip();
        constants.push(shift);
        let free = Self { places };
        let trial = free.try_values(workspace, constants)?;
        Some((free, trial))
    }

    /// How many there are, without the shift.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// Runs the tree with these constants. None where some row has no finite value.
    pub fn try_values(&self, workspace: &mut Workspace, constants: Vec<f64>) -> Option<Trial> {
        for (place, value) in self.places.iter().zip(&constants) {
            workspace.tape.set(*place, Op::Free(*value));
        }
        let shift = constants[self.count()];
        let rows = workspace.tape.run(workspace.samples).iter().zip(&workspace.samples.seen);
        let errors: Vec<f64> = rows.map(|(predicted, seen)| seen - predicted - shift).collect();
        workspace.spend_per_row(EFFORT_OF_AN_ERROR);
        (dot(&errors, &errors) < LARGEST_SQUARED_ERRORS).then_some(Trial { constants, errors })
    }

    /// `trial` must have the constants that were run last.
    pub fn equations(&self, workspace: &mut Workspace, trial: &Trial, weights: &[f64]) -> NormalEquations {
        workspace.tape.differentiate(workspace.samples);
        // The shift is added to the root, and so has the root's slopes.
        let slopes: Vec<&[f64]> =
            self.places.iter().chain([&0]).map(|place| workspace.tape.slopes(*place)).collect();
        let mut matrix = Matrix::zeros(slopes.len());
        let mut right = Vec::with_capacity(slopes.len());
        for row in 0..slopes.len() {
            let weighted = multiplied(slopes[row], weights);
            right.push(dot(&weighted, &trial.errors));
            for column in 0..=row {
                let cell = dot(&weighted, slopes[column]);
                matrix[(row, column)] = cell;
                matrix[(column, row)] = cell;
            }
        }

        // The shift is pulled toward 0, as if one more reading had said that it is 0.
        let shift = self.count();
        let pull = (USUAL_SHIFT * workspace.samples.grid).powi(-2);
        matrix[(shift, shift)] += pull;
        right[shift] -= pull * trial.shift();

        let column_operations = 4 + (self.count() as u64 + 2).pow(2) / 3;
        workspace.spend(Tape::effort_of_a_column(weights.len()) * column_operations);
        NormalEquations { matrix, right }
    }

    /// Takes one step from `from` that lessens `cost`, with more damping until it does. None if no step does.
    pub fn step(
        &self,
        workspace: &mut Workspace,
        equations: &NormalEquations,
        from: &Trial,
        damping: &mut f64,
        cost: impl Fn(&Trial) -> f64,
    ) -> Option<Trial> {
        let cost_before = cost(from);
        for _ in 0..TRIES_PER_STEP {
            if let Some(factored) = equations.matrix.cholesky(*damping) {
                let changes = factored.solve(&equations.right);
                let constants =
                    from.constants.iter().zip(changes).map(|(value, change)| value + change).collect();
                if let Some(next) = self.try_values(workspace, constants)
                    && cost(&next) < cost_before
                {
                    *damping = (*damping / DAMPING_FACTOR).max(LEAST_DAMPING);
                    return Some(next);
                }
            }
            *damping = (*damping * DAMPING_FACTOR).max(LEAST_DAMPING_AFTER_A_FAILURE);
        }
        None
    }
}
