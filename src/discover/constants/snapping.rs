//! From fitted constants to plain ones: 1.15 for 1.1497. The surest is snapped first, and the others move to make up for it.

use super::equations::{BITS_PER_SQUARED_DEVIATION, FreeConstants};
use super::fitting::Fitted;
use super::noise::Outliers;
use crate::math::Matrix;
use crate::tree::{Op, Tree};
use crate::workspace::Workspace;
use research::plain_numbers::{PlainNumber, constant_bits, plain_numbers_near};
use research::quick_log2;

/// A plain number may lie this many standard deviations from the fitted one.
const MOST_DEVIATIONS: f64 = 3.5;
/// At most this many plain numbers are followed up for one constant.
pub const MOST_OPTIONS: usize = 4;
/// Weights for least squares overstate what heavy-tailed errors tell, so they are cut to this share.
const SHARE_OF_WEIGHT_TRUSTED: f64 = 0.7;
const MOST_WHOLES_AWAY: i32 = 8;
const DAMPING: f64 = 1e-13;
/// No constant is taken to be known more closely than this, or than this share of its size.
const LEAST_DEVIATION: f64 = 1e-13;
const LEAST_RELATIVE_DEVIATION: f64 = 1e-10;
/// The effort of snapping every constant once, for each pair of constants.
const EFFORT_PER_PAIR: u64 = 3000;

/// What the samples say of a shape's constants, as a normal distribution. The last of them is the shift, which is
/// never snapped.
#[derive(Clone)]
pub struct Estimate {
    means: Vec<f64>,
    covariance: Matrix,
    /// For each constant but the shift.
    is_snapped: Vec<bool>,
    /// The bits for the digits of the snapped constants, and for how far they were moved.
    pub bits: f64,
}

/// One constant, and the plain numbers that it may be. The cheapest comes first.
pub struct Options {
    pub index: usize,
    pub numbers: Vec<PlainNumber>,
}

impl Estimate {
    pub fn new(workspace: &mut Workspace, fitted: &Fitted) -> Option<Self> {
        let (free, trial) = FreeConstants::load(workspace, &fitted.tree, fitted.shift)?;
        let mut weights = workspace.error_model.weights(&trial.errors, fitted.noise, Outliers::Ignored);
        for weight in &mut weights {
            *weight *= SHARE_OF_WEIGHT_TRUSTED;
        }
        let covariance = free.equations(workspace, &trial, &weights).matrix.cholesky(DAMPING)?.inverse();
        workspace.spend(EFFORT_PER_PAIR * (free.count() as u64).pow(2));
        Some(Self { means: trial.constants, covariance, is_snapped: vec![false; free.count()], bits: 0.0 })
    }

    /// What `snapped` takes for this many ways.
    pub fn effort_of_snapping(&self, ways: usize) -> u64 {
        ways as u64 * EFFORT_PER_PAIR * (self.means.len() as u64).pow(2)
    }

    pub fn mean(&self, index: usize) -> f64 {
        self.means[index]
    }

    pub fn shift(&self) -> f64 {
        self.means[self.means.len() - 1]
    }

    pub fn deviation(&self, index: usize) -> f64 {
        let deviation = self.covariance[(index, index)].max(0.0).sqrt();
        deviation.max(self.means[index].abs() * LEAST_RELATIVE_DEVIATION).max(LEAST_DEVIATION)
    }

    /// Whether this constant, or the shift, can still move.
    fn is_open(&self, index: usize) -> bool {
        self.is_snapped.get(index) != Some(&true)
    }

    fn options(&self, index: usize) -> Options {
        let mean = self.means[index];
        let deviation = self.deviation(index);
        let mut numbers = plain_numbers_near(mean, MOST_DEVIATIONS * deviation);
        for number in &mut numbers {
            number.bits += BITS_PER_SQUARED_DEVIATION * ((number.value - mean) / deviation).powi(2);
        }
        numbers.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        Options { index, numbers }
    }

    /// How many bits the best option saves over the second best, or over spelling the fitted value out.
    fn lead_of_best(&self, options: &Options) -> f64 {
        const BITS_FOR_ANY_NUMBER: f64 = 8.0;
        const BITS_PER_BINARY_DIGIT: f64 = 1.3;
        const LEAST_SIZE: f64 = 0.01;
        let precision = self.means[options.index].abs().max(LEAST_SIZE) / self.deviation(options.index);
        let spelt_out = BITS_FOR_ANY_NUMBER + BITS_PER_BINARY_DIGIT * quick_log2(1.0 + precision);
        let second_best = options.numbers.get(1).map_or(f64::MAX, |number| number.bits);
        second_best.min(spelt_out) - options.numbers[0].bits
    }

    /// The options of the constant whose best option has the clearest lead. None once all are snapped.
    pub fn surest(&self) -> Option<Options> {
        let unsnapped = (0..self.is_snapped.len()).filter(|index| self.is_open(*index));
        unsnapped
            .map(|index| self.options(index))
            .max_by(|a, b| self.lead_of_best(a).total_cmp(&self.lead_of_best(b)))
    }

    /// The estimate of the other constants, given that this one is this number.
    pub fn given(&self, index: usize, number: PlainNumber) -> Self {
        let variance = self.deviation(index).powi(2);
        let mut next = self.clone();
        for row in (0..self.means.len()).filter(|row| self.is_open(*row)) {
            let share = self.covariance[(row, index)] / variance;
            next.means[row] += share * (number.value - self.means[index]);
            for column in 0..self.means.len() {
                next.covariance[(row, column)] -= share * self.covariance[(index, column)];
            }
        }
        next.means[index] = number.value;
        next.is_snapped[index] = true;
        next.bits += number.bits;
        next
    }

    /// Up to this many ways to snap every constant, the cheapest first. It is a beam search.
    pub fn snapped(self, ways: usize) -> Vec<Self> {
        self.beam(ways, |_, options| options.numbers.into_iter().take(ways.min(MOST_OPTIONS)).collect())
    }

    /// The same, but a constant may also be any whole number within reach. Dice leave the constants far less sure
    /// than a rounding does, and only just the right ones give the values seen.
    pub fn snapped_widely(self, ways: usize) -> Vec<Self> {
        self.beam(ways, |estimate, Options { index, mut numbers }| {
            numbers.truncate(MOST_OPTIONS);
            let (mean, deviation) = (estimate.mean(index), estimate.deviation(index));
            for value in (-MOST_WHOLES_AWAY..=MOST_WHOLES_AWAY).map(|away| mean.round() + f64::from(away)) {
                let deviations = (value - mean) / deviation;
                if deviations.abs() <= MOST_DEVIATIONS && numbers.iter().all(|number| number.value != value) {
                    numbers.push(PlainNumber {
                        value,
                        bits: constant_bits(value) + BITS_PER_SQUARED_DEVIATION * deviations.powi(2),
                    });
                }
            }
            numbers
        })
    }

    fn beam(self, ways: usize, followed: impl Fn(&Self, Options) -> Vec<PlainNumber>) -> Vec<Self> {
        let constant_count = self.is_snapped.len();
        let mut beam = vec![self];
        for _ in 0..constant_count {
            let mut next_beam = Vec::new();
            for estimate in &beam {
                let Some(options) = estimate.surest() else { continue };
                let index = options.index;
                next_beam.extend(
                    followed(estimate, options).into_iter().map(|number| estimate.given(index, number)),
                );
            }
            next_beam.sort_by(|a, b| a.bits.total_cmp(&b.bits));
            next_beam.truncate(ways);
            beam = next_beam;
        }
        beam
    }

    /// Takes a value for each constant that is not snapped, and last for the shift.
    pub fn set_open_values(&mut self, values: &[f64]) {
        let open: Vec<usize> = (0..self.means.len()).filter(|index| self.is_open(*index)).collect();
        for (index, value) in open.into_iter().zip(values) {
            self.means[index] = *value;
        }
    }

    /// The fitted tree with these values, and with the constants that are snapped no longer free.
    pub fn applied_to(&self, tree: &Tree) -> Tree {
        let mut constants = self.means.iter().zip(&self.is_snapped);
        tree.map_free(&mut |old| match constants.next() {
            Some((value, true)) => Op::Number(*value),
            Some((value, false)) => Op::Free(*value),
            None => Op::Free(old),
        })
    }
}
