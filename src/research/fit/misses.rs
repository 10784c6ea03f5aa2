//! Scoring candidates by whether they miss one value, where nothing is drawn.

use super::candidates::{Cost, MISS, Scores};
use engine::formula::Lanes;
use engine::grade::{Grade, Target};
use engine::number::{Model, Number};
use engine::schema::{Cell, Tolerance};

pub(super) struct SeenValue {
    pub output: usize,
    /// Whether an error costs by its size, and not by its grade.
    pub costs_its_loss: bool,
    target: Target,
    /// The exact span, and the lenient one, as floats of the model.
    floats: [[f64; 2]; 2],
    wholes: [[i64; 2]; 2],
    /// One over the last decimal place seen; 0 for text, whose errors have no size.
    precision: f64,
}

/// About `log2(1 + size)`: it grows slowly, so a few wrong readings cannot drag a search far.
#[inline(always)]
fn loss(size: f64) -> f64 {
    ((1.0 + size).to_bits() - 1_f64.to_bits()) as i64 as f64 / (1_u64 << 52) as f64
}

const ERROR_LOSS: f64 = 40.0;

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_costs<T: Copy + PartialOrd>(costs: &mut [Cost], values: &[T], windows: [[T; 2]; 2], weight: u64) {
    let [[low, high], [near_low, near_high]] = windows;
    for (cost, value) in costs.iter_mut().zip(values) {
        *cost += if (*value < low) | (*value > high) { MISS * weight } else { 0 };
        *cost += if (*value < near_low) | (*value > near_high) { weight } else { 0 };
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_losses<T: Copy>(
    losses: &mut [f64],
    values: &[T],
    as_float: impl Fn(T) -> f64,
    seen: &SeenValue,
    weight: f64,
) {
    let ([low, high], precision) = (seen.floats[0], seen.precision);
    for (own, value) in losses.iter_mut().zip(values) {
        let value = as_float(*value);
        *own += weight * loss((low - value).max(value - high).max(0.0) * precision);
    }
}

impl SeenValue {
    pub fn new(output: usize, observed: &Cell, tolerance: &Tolerance, model: Model) -> Option<Self> {
        let target = Target::new(observed, model)?;
        let places = observed.number().and_then(|number| number.decimal_places()).unwrap_or(0);
        Some(Self {
            output,
            costs_its_loss: false,
            floats: target.float_windows(tolerance, model),
            wholes: target.windows(tolerance, 1),
            precision: if target.is_text { 0.0 } else { 10_f64.powi(places as i32) },
            target,
        })
    }

    fn add_one(
        &self,
        predicted: Option<&Number>,
        tolerance: &Tolerance,
        weight: u64,
        scores: &mut Scores,
        lane: usize,
    ) {
        let grade = predicted.map_or(Grade::Error, |predicted| self.target.grade(predicted, tolerance));
        scores.costs[lane] +=
            weight * (MISS * u64::from(grade.is_miss()) + u64::from(grade >= Grade::Failed));
        if let Some(own) = scores.losses.get_mut(lane) {
            let size = |value: f64| {
                (self.floats[0][0] - value).max(value - self.floats[0][1]).max(0.0) * self.precision
            };
            *own += weight as f64 * predicted.map_or(ERROR_LOSS, |predicted| loss(size(predicted.to_f64())));
        }
    }

    pub fn add(&self, lanes: &Lanes, tolerance: &Tolerance, model: Model, weight: u64, scores: &mut Scores) {
        if !self.costs_its_loss {
            return self.add_grades(lanes, tolerance, model, weight, scores);
        }
        let mut own = Scores::new(scores.costs.len(), true);
        self.add_grades(lanes, tolerance, model, weight, &mut own);
        own.losses.into_iter().enumerate().for_each(|(lane, loss)| scores.add_bits(lane, loss));
    }

    fn add_grades(
        &self,
        lanes: &Lanes,
        tolerance: &Tolerance,
        model: Model,
        weight: u64,
        scores: &mut Scores,
    ) {
        let has_windows =
            self.target.has_windows_for_fractions(tolerance) || matches!(lanes.numerators(), Some((_, 1)));
        let is_plain = lanes.faults.is_none() && lanes.len() == scores.costs.len() && has_windows;
        match lanes.numerators() {
            Some((numerators, denominator)) if is_plain => {
                let windows =
                    if denominator == 1 { self.wholes } else { self.target.windows(tolerance, denominator) };
                add_costs(&mut scores.costs, numerators, windows, weight);
                let inverse = 1.0 / denominator as f64;
                add_losses(
                    &mut scores.losses,
                    numerators,
                    move |numerator| numerator as f64 * inverse,
                    self,
                    weight as f64,
                );
            }
            None if is_plain && model != Model::Exact => {
                add_costs(&mut scores.costs, &lanes.floats(), self.floats, weight);
                add_losses(&mut scores.losses, &lanes.floats(), |float| float, self, weight as f64);
            }
            _ => {
                for lane in 0..scores.costs.len() {
                    let predicted = lanes.fault(lane).is_none().then(|| lanes.number(lane, model));
                    self.add_one(predicted.as_ref(), tolerance, weight, scores, lane);
                }
            }
        }
    }
}
