//! How the values seen scatter around a shape, as Student's t with three degrees of freedom. Its heavy tails mean that
//! a mistaken reading hardly moves the fit.
//!
//! This is not a price for a miss. A shape is not rounded yet, so it is a little off in every row, and fitting needs a
//! cost that changes smoothly with each error. Misses are priced only once a formula is finished, in `polish`.

use crate::columns::Samples;
use crate::math::sum_over_pairs;
use research::{quantile, quick_log2};

const DEGREES_OF_FREEDOM: f64 = 3.0;
/// Errors are taken to be no smaller than this share of the grid.
const FINEST_ERROR: f64 = 0.03;
/// Errors do not shrink to nothing with the value seen. So each size is first raised by this quantile of the sizes,
/// and by this many steps of the grid.
const QUANTILE_OF_SMALL_SIZES: f64 = 0.1;
const STEPS_ADDED_TO_SIZES: f64 = 2.0;
const ROUNDS_FOR_THE_VARIANCE: usize = 4;
/// Where outliers are heeded, this share of the errors get nearly their full weight.
const SHARE_HEEDED: f64 = 0.96;

/// How errors grow with the value seen.
#[derive(Clone, Copy, Debug)]
pub enum Growth {
    Flat,
    WithTheRoot,
    InProportion,
}

/// What a fit does with the rows that are far off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outliers {
    /// They are taken for mistakes, and get next to no weight.
    Ignored,
    /// All but the wildest few count, since a small group of them may follow a rule that the shape lacks.
    Heeded,
}

/// The scatter around one shape.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub growth: Growth,
    /// The square of the errors' scale.
    pub variance: f64,
}

/// How large each row's error is expected to be beside the others, under each kind of growth.
///
/// Each column holds precisions: one over the square of that relative size. The geometric mean of a column is 1.
pub struct ErrorModel {
    flat: Vec<f64>,
    with_the_root: Vec<f64>,
    in_proportion: Vec<f64>,
    least_variance: f64,
}

/// One step of expectation-maximisation toward the variance that suits the errors best.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn next_variance(errors: &[f64], precisions: &[f64], variance: f64) -> f64 {
    let weighted_square = |error: f64, precision: f64| {
        let square = error * error * precision;
        square / (DEGREES_OF_FREEDOM * variance + square)
    };
    (DEGREES_OF_FREEDOM + 1.0) * variance * sum_over_pairs(errors, precisions, weighted_square)
        / errors.len() as f64
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn sum_of_logs(errors: &[f64], precisions: &[f64], factor: f64) -> f64 {
    sum_over_pairs(errors, precisions, |error, precision| {
        quick_log2(1.0 + error * error * precision * factor)
    })
}

impl ErrorModel {
    pub fn new(samples: &Samples) -> Self {
        let sizes: Vec<f64> = samples.seen.iter().map(|seen| seen.abs()).collect();
        let added = quantile(&sizes, QUANTILE_OF_SMALL_SIZES) + STEPS_ADDED_TO_SIZES * samples.grid;
        let precisions = |power: f64| {
            let logs: Vec<f64> = sizes.iter().map(|size| -power * libm::log2(size + added)).collect();
            let mean = logs.iter().sum::<f64>() / logs.len() as f64;
            logs.iter().map(|log| libm::exp2(log - mean)).collect()
        };
        Self {
            flat: precisions(0.0),
            with_the_root: precisions(1.0),
            in_proportion: precisions(2.0),
            least_variance: (FINEST_ERROR * samples.grid).powi(2),
        }
    }

    fn precisions(&self, growth: Growth) -> &[f64] {
        match growth {
            Growth::Flat => &self.flat,
            Growth::WithTheRoot => &self.with_the_root,
            Growth::InProportion => &self.in_proportion,
        }
    }

    /// The noise with this growth that suits the errors best, or nearly.
    pub fn noise(&self, errors: &[f64], growth: Growth) -> Noise {
        let precisions = self.precisions(growth);
        let least = self.least_variance;
        // The geometric mean starts it off near the answer, however wild the outliers are.
        let mut variance =
            least * libm::exp2(sum_of_logs(errors, precisions, 1.0 / least) / errors.len() as f64);
        for _ in 0..ROUNDS_FOR_THE_VARIANCE {
            variance = next_variance(errors, precisions, variance).max(least);
        }
        Noise { growth, variance }
    }

    /// The bits that it takes to tell the errors, less an amount that is the same for every shape.
    pub fn bits(&self, errors: &[f64], Noise { growth, variance }: Noise) -> f64 {
        let tails = sum_of_logs(errors, self.precisions(growth), 1.0 / (DEGREES_OF_FREEDOM * variance));
        errors.len() as f64 * 0.5 * libm::log2(variance / self.least_variance)
            + (DEGREES_OF_FREEDOM + 1.0) / 2.0 * tails
    }

    /// The same for one row, up to a factor and an amount that are the same for any error.
    pub fn cost_of_row(&self, row: usize, error: f64, noise: Noise) -> f64 {
        libm::log2(DEGREES_OF_FREEDOM * noise.variance + error.powi(2) * self.precisions(noise.growth)[row])
    }

    /// The noise of any growth that suits the errors best, and their bits under it.
    pub fn best_noise(&self, errors: &[f64]) -> (Noise, f64) {
        let mut best_noise = self.noise(errors, Growth::Flat);
        let mut fewest_bits = self.bits(errors, best_noise);
        for growth in [Growth::WithTheRoot, Growth::InProportion] {
            let noise = self.noise(errors, growth);
            let bits = self.bits(errors, noise);
            if bits < fewest_bits {
                best_noise = noise;
                fewest_bits = bits;
            }
        }
        (best_noise, fewest_bits)
    }

    /// The weight of each row, for a step of least squares that lessens the bits.
    pub fn weights(&self, errors: &[f64], noise: Noise, outliers: Outliers) -> Vec<f64> {
        let rows = || errors.iter().zip(self.precisions(noise.growth));
        let mut variance = noise.variance;
        if outliers == Outliers::Heeded {
            let squares: Vec<f64> = rows().map(|(error, precision)| error * error * precision).collect();
            variance = variance.max(quantile(&squares, SHARE_HEEDED));
        }
        let weight = |(error, precision): (&f64, &f64)| {
            (DEGREES_OF_FREEDOM + 1.0) * precision
                / (DEGREES_OF_FREEDOM * variance + error * error * precision)
        };
        rows().map(weight).collect()
    }
}
