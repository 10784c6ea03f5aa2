//! From fitted constants to plain ones. The surest is snapped first, and the others move to make up for it.

use super::fitting::{Bench, Fitted};
use super::plain;
use super::term::{Op, Term};
use super::vectors::{Matrix, quick_log2};

/// How many standard errors a plain number may lie from the fitted one.
const REACH: f64 = 3.5;
/// The bits for lying one standard error away.
const BITS_PER_SQUARE: f64 = 0.72;

/// What the samples say of the constants, as a normal distribution. Last among them is the shift.
#[derive(Clone)]
pub(super) struct Belief {
    pub means: Vec<f64>,
    covariance: Matrix,
    is_snapped: Vec<bool>,
    /// For the digits of those snapped, and for how far they were moved.
    pub bits: f64,
}

impl Bench<'_> {
    pub fn belief(&mut self, fitted: &Fitted) -> Option<Belief> {
        let (places, point) = self.load(&fitted.term, fitted.shift)?;
        // Weights for least squares overstate what heavy-tailed errors tell.
        let weights: Vec<f64> =
            self.growths.weights(&point.errors, fitted.noise).iter().map(|weight| 0.7 * weight).collect();
        let covariance = self.equations(&places, &point, &weights).0.factored(1e-13)?.inverse();
        self.tape.effort += 3000 * (places.len() as u64).pow(2);
        Some(Belief { means: point.constants, covariance, is_snapped: vec![false; places.len()], bits: 0.0 })
    }
}

impl Belief {
    pub fn deviation(&self, index: usize) -> f64 {
        self.covariance.at(index, index).max(0.0).sqrt().max(self.means[index].abs() * 1e-10).max(1e-13)
    }

    /// Plain values for one constant, the cheapest first, each with what it costs.
    pub fn options(&self, index: usize) -> Vec<(f64, f64)> {
        let (mean, deviation) = (self.means[index], self.deviation(index));
        let mut options = plain::near(mean, REACH * deviation);
        options
            .iter_mut()
            .for_each(|(value, bits)| *bits += BITS_PER_SQUARE * ((*value - mean) / deviation).powi(2));
        options.sort_by(|a, b| a.1.total_cmp(&b.1));
        options
    }

    /// The constant that lies nearest to a plain number, for how well it is known; with its options.
    pub fn surest(&self) -> Option<(usize, Vec<(f64, f64)>)> {
        let open = (0..self.is_snapped.len())
            .filter(|index| !self.is_snapped[*index])
            .map(|index| (index, self.options(index)));
        let saving = |(index, options): &(usize, Vec<(f64, f64)>)| {
            let runner_up = options.get(1).map_or(f64::MAX, |(_, bits)| *bits);
            runner_up.min(
                8.0 + 1.3 * quick_log2(1.0 + self.means[*index].abs().max(0.01) / self.deviation(*index)),
            ) - options[0].1
        };
        open.max_by(|a, b| saving(a).total_cmp(&saving(b)))
    }

    pub fn given(&self, index: usize, (value, bits): (f64, f64)) -> Self {
        let (mut next, size, variance) = (self.clone(), self.means.len(), self.deviation(index).powi(2));
        for row in (0..size).filter(|row| self.is_snapped.get(*row) != Some(&true)) {
            let share = self.covariance.at(row, index) / variance;
            next.means[row] += share * (value - self.means[index]);
            for column in 0..size {
                next.covariance.cells[row * size + column] -= share * self.covariance.at(index, column);
            }
        }
        (next.means[index], next.is_snapped[index], next.bits) = (value, true, self.bits + bits);
        next
    }

    /// Up to `width` ways to snap every constant, the cheapest first.
    pub fn snapped(self, width: usize) -> Vec<Self> {
        let mut beam = vec![self];
        for _ in 0..beam[0].is_snapped.len() {
            let branches = |belief: &Self| {
                let (index, options) = belief.surest()?;
                Some(
                    options
                        .into_iter()
                        .take(width.min(4))
                        .map(|option| belief.given(index, option))
                        .collect::<Vec<_>>(),
                )
            };
            beam = beam.iter().filter_map(branches).flatten().collect();
            beam.sort_by(|a, b| a.bits.total_cmp(&b.bits));
            beam.truncate(width);
        }
        beam
    }

    /// Takes a value for each constant that is not snapped, and for the shift.
    pub fn set_free(&mut self, values: &[f64]) {
        let open =
            self.means.iter_mut().enumerate().filter(|(index, _)| self.is_snapped.get(*index) != Some(&true));
        open.zip(values).for_each(|((_, mean), value)| *mean = *value);
    }

    /// The term with these values, and those that are snapped no longer free.
    pub fn applied(&self, term: &Term) -> Term {
        let mut constants = self.means.iter().zip(&self.is_snapped);
        term.map_free(&mut |old| match constants.next() {
            Some((value, true)) => Op::Number(*value),
            Some((value, false)) => Op::Free(*value),
            None => Op::Free(old),
        })
    }
}
