//! The errors of a smooth shape, as Student's t with three degrees of freedom, whose heavy tails shrug off slips.

use super::samples::Samples;
use super::vectors::{quick_log2, total};
use research::quantile;

const DEGREES: f64 = 3.0;
/// Errors are taken to be no smaller than this share of the grid.
const FINEST: f64 = 0.03;

/// How errors grow with the value seen: not at all, with its root, or in proportion.
pub(super) struct Growths {
    /// For each way and row, one over the square of the error's relative size. Their geometric mean is 1.
    pub precisions: [Vec<f64>; 3],
    pub grid: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    pub growth: usize,
    /// The square of the errors' scale.
    pub variance: f64,
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn next_variance(errors: &[f64], precisions: &[f64], variance: f64) -> f64 {
    let weighed = |error: f64, precision: f64| {
        let square = error * error * precision;
        square / (DEGREES * variance + square)
    };
    (DEGREES + 1.0) * variance * total(errors, precisions, weighed) / errors.len() as f64
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn total_log(errors: &[f64], precisions: &[f64], factor: f64) -> f64 {
    total(errors, precisions, |error, precision| quick_log2(1.0 + error * error * precision * factor))
}

impl Growths {
    pub fn new(samples: &Samples) -> Self {
        let sizes: Vec<f64> = samples.seen.iter().map(|seen| seen.abs()).collect();
        let least = quantile(&sizes, 0.1) + 2.0 * samples.grid;
        let precisions = [0.0, 1.0, 2.0].map(|power: f64| {
            let logs: Vec<f64> = sizes.iter().map(|size| -power * libm::log2(size + least)).collect();
            let mean = logs.iter().sum::<f64>() / logs.len() as f64;
            logs.iter().map(|log| libm::exp2(log - mean)).collect()
        });
        Self { precisions, grid: samples.grid }
    }

    /// The noise of this growth that suits the errors best, or nearly.
    pub fn noise(&self, errors: &[f64], growth: usize) -> Noise {
        let (precisions, finest) = (&self.precisions[growth], (FINEST * self.grid).powi(2));
        // The geometric mean starts it off near the answer, however wild the slips are.
        let mut variance =
            finest * libm::exp2(total_log(errors, precisions, 1.0 / finest) / errors.len() as f64);
        for _ in 0..4 {
            variance = next_variance(errors, precisions, variance).max(finest);
        }
        Noise { growth, variance }
    }

    /// What it takes to tell the errors, but for a constant.
    pub fn bits(&self, errors: &[f64], Noise { growth, variance }: Noise) -> f64 {
        let tails = total_log(errors, &self.precisions[growth], 1.0 / (DEGREES * variance));
        errors.len() as f64 * 0.5 * libm::log2(variance / (FINEST * self.grid).powi(2))
            + (DEGREES + 1.0) / 2.0 * tails
    }

    /// Under the growth that suits them best.
    pub fn best(&self, errors: &[f64]) -> (Noise, f64) {
        let each =
            [0, 1, 2].map(|growth| self.noise(errors, growth)).map(|noise| (noise, self.bits(errors, noise)));
        each.into_iter().reduce(|best, next| if next.1 < best.1 { next } else { best }).unwrap_or(each[0])
    }

    /// For least squares that lessen the bits. A slip gets next to none.
    pub fn weights(&self, errors: &[f64], Noise { growth, variance }: Noise) -> Vec<f64> {
        let weight = |(error, precision): (&f64, &f64)| {
            (DEGREES + 1.0) * precision / (DEGREES * variance + error * error * precision)
        };
        errors.iter().zip(&self.precisions[growth]).map(weight).collect()
    }

    /// For least squares that heed every error but the few wildest, since a small group of them may be a rule of its own.
    pub fn blunt_weights(&self, errors: &[f64], noise: Noise) -> Vec<f64> {
        let squares: Vec<f64> = errors
            .iter()
            .zip(&self.precisions[noise.growth])
            .map(|(error, precision)| error * error * precision)
            .collect();
        self.weights(errors, Noise { variance: noise.variance.max(quantile(&squares, 0.96)), ..noise })
    }
}
