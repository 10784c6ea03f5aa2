//! Scoring candidates by whether they miss one value, where nothing is drawn.

use super::scores::{COST_OF_A_MISS, Cost, Scores};
use crate::miss_price::{NO_ANSWER_DOUBLINGS, rough_doublings};
use engine::formula::Lanes;
use engine::grade::{Grade, Target};
use engine::number::{Number, NumberModel};
use engine::schema::{Cell, Tolerance};

/// The least and the most that a prediction may be.
#[derive(Clone, Copy)]
struct Window<T> {
    low: T,
    high: T,
}

/// The predictions that are exact, and those that are no worse than lenient.
#[derive(Clone, Copy)]
struct Windows<T> {
    exact: Window<T>,
    lenient: Window<T>,
}

impl<T> From<[[T; 2]; 2]> for Windows<T> {
    fn from([exact, lenient]: [[T; 2]; 2]) -> Self {
        let window = |[low, high]: [T; 2]| Window { low, high };
        Self { exact: window(exact), lenient: window(lenient) }
    }
}

/// One value that a reading saw.
pub struct SeenValue {
    pub output: usize,
    target: Target,
    /// For predictions that are floats of the number model.
    float_windows: Windows<f64>,
    /// For predictions that are whole numbers.
    whole_windows: Windows<i64>,
    /// How many units of the last digit seen make 1, such as 100 for 2.35. It is 0 for text, whose errors have no size.
    last_digits_in_one: f64,
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_costs<T: Copy + PartialOrd>(costs: &mut [Cost], predictions: &[T], windows: Windows<T>, weight: u64) {
    let Windows { exact, lenient } = windows;
    for (cost, predicted) in costs.iter_mut().zip(predictions) {
        *cost +=
            if (*predicted < exact.low) | (*predicted > exact.high) { COST_OF_A_MISS * weight } else { 0 };
        *cost += if (*predicted < lenient.low) | (*predicted > lenient.high) { weight } else { 0 };
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_losses<T: Copy>(
    losses: &mut [f64],
    predictions: &[T],
    as_float: impl Fn(T) -> f64,
    seen: &SeenValue,
    weight: f64,
) {
    for (loss, predicted) in losses.iter_mut().zip(predictions) {
        *loss += weight * seen.loss(as_float(*predicted));
    }
}

impl SeenValue {
    /// None for a blank cell.
    pub fn new(output: usize, observed: &Cell, tolerance: &Tolerance, model: NumberModel) -> Option<Self> {
        let target = Target::new(observed, model)?;
        let places = observed.number().and_then(|number| number.decimal_places()).unwrap_or(0);
        Some(Self {
            output,
            float_windows: target.float_windows(tolerance, model).into(),
            whole_windows: target.windows(tolerance, 1).into(),
            last_digits_in_one: if target.is_text { 0.0 } else { 10_f64.powi(places as i32) },
            target,
        })
    }

    #[inline(always)]
    fn loss(&self, predicted: f64) -> f64 {
        let Window { low, high } = self.float_windows.exact;
        rough_doublings((low - predicted).max(predicted - high).max(0.0) * self.last_digits_in_one)
    }

    /// Adds to each candidate's cost by the size of its error, and not by its grade.
    pub fn score_by_error_size(
        &self,
        predictions: &Lanes,
        tolerance: &Tolerance,
        model: NumberModel,
        weight: u64,
        scores: &mut Scores,
    ) {
        let mut by_grade = Scores::with_losses(scores.costs.len());
        self.score_by_grade(predictions, tolerance, model, weight, &mut by_grade);
        for (lane, loss) in by_grade.losses.into_iter().enumerate() {
            scores.add_bits(lane, loss);
        }
    }

    pub fn score_by_grade(
        &self,
        predictions: &Lanes,
        tolerance: &Tolerance,
        model: NumberModel,
        weight: u64,
        scores: &mut Scores,
    ) {
        let has_windows = self.target.has_windows_for_fractions(tolerance)
            || matches!(predictions.numerators(), Some((_, 1)));
        let can_be_done_in_bulk =
            predictions.faults.is_none() && predictions.len() == scores.costs.len() && has_windows;
        match predictions.numerators() {
            Some((numerators, denominator)) if can_be_done_in_bulk => {
                let windows = match denominator {
                    1 => self.whole_windows,
                    _ => self.target.windows(tolerance, denominator).into(),
                };
                add_costs(&mut scores.costs, numerators, windows, weight);
                let inverse = 1.0 / denominator as f64;
                let as_float = move |numerator: i64| numerator as f64 * inverse;
                add_losses(&mut scores.losses, numerators, as_float, self, weight as f64);
            }
            None if can_be_done_in_bulk && model != NumberModel::Exact => {
                let floats = predictions.floats();
                add_costs(&mut scores.costs, &floats, self.float_windows, weight);
                add_losses(&mut scores.losses, &floats, |float| float, self, weight as f64);
            }
            _ => {
                for lane in 0..scores.costs.len() {
                    let predicted =
                        predictions.fault(lane).is_none().then(|| predictions.number(lane, model));
                    self.score_one(predicted.as_ref(), tolerance, weight, scores, lane);
                }
            }
        }
    }

    fn score_one(
        &self,
        predicted: Option<&Number>,
        tolerance: &Tolerance,
        weight: u64,
        scores: &mut Scores,
        lane: usize,
    ) {
        let grade = predicted.map_or(Grade::Error, |predicted| self.target.grade(predicted, tolerance));
        let cost = COST_OF_A_MISS * u64::from(grade.is_miss()) + u64::from(grade >= Grade::Failed);
        scores.costs[lane] += weight * cost;
        if let Some(loss) = scores.losses.get_mut(lane) {
            *loss +=
                weight as f64 * predicted.map_or(NO_ANSWER_DOUBLINGS, |number| self.loss(number.to_f64()));
        }
    }
}
