//! A factor such as `(1000 - 130 * (speed - 400) // 1900) / 1000`, whose rounding is too fine to show in the errors.
//!
//! Only a few rows tell such formulas apart, so the plain ones near the fitted line are all tried.

use super::along_input::fractions_near;
use super::outer::rounded_to_grid;
use crate::columns::Samples;
use crate::constants::{Estimate, FitOptions, Growth, fit_constants};
use crate::tree::{Mode, Op, Tree, free, input, number, product, sum, unrounded};
use crate::workspace::Workspace;
use engine::number::Rounding;
use research::small_changes::USUAL_ROUNDINGS;
use std::ops::RangeInclusive;

const MOST_DEVIATIONS: f64 = 4.0;
const RATES: RangeInclusive<f64> = 0.004..=2.0;
/// The factor counts in parts of a power of ten, and starts from about this many of them.
const STARTS: RangeInclusive<f64> = 50.0..=20_000.0;
const MOST_RATES: usize = 60;
/// The input is counted from 0, or from its least value rounded down to one of these.
const ROUND_STEPS: [f64; 3] = [10.0, 50.0, 100.0];

/// The shape with one of its factors rounded in this way, and with its result rounded.
pub fn with_a_rounded_rate(workspace: &mut Workspace, shape: &Tree) -> Option<Vec<Tree>> {
    let shape = Mode::Fresh.tidied(&unrounded(shape));
    let factors = shape.varying_factors();
    let mut trees = Vec::new();
    for (index, factor) in factors.iter().enumerate().filter(|(_, factor)| factor.op == Op::Sum) {
        if let [column] = factor.columns()[..]
            && workspace.samples.columns[column].choice_count.is_none()
            && workspace.samples.is_whole_column(column)
        {
            let others = product([&factors[..index], &factors[index + 1..]].concat());
            trees.extend(with_rates_of(workspace, &others, column).into_iter().flatten());
        }
    }
    Some(trees)
}

fn with_rates_of(workspace: &mut Workspace, others: &Tree, column: usize) -> Option<Vec<Tree>> {
    let samples = workspace.samples;
    let line = sum([product([free(0.0), input(column)]), free(0.0)]);
    let fitted =
        fit_constants(workspace, &product([line, others.clone()]), FitOptions::from_afar(Growth::Flat))?;
    let estimate = Estimate::new(workspace, &fitted)?;
    let mut trees = Vec::new();
    for scale in (0..9).map(|exponent| 10_f64.powi(exponent)) {
        let (slope, start) = (estimate.mean(0) * scale, estimate.mean(1) * scale);
        if !RATES.contains(&slope.abs()) || !STARTS.contains(&start) {
            continue;
        }
        for rate in
            fractions_near(slope.abs(), MOST_DEVIATIONS * estimate.deviation(0) * scale).take(MOST_RATES)
        {
            for origin in origins(samples, column) {
                let counted = product([number(rate.to_f64()), sum([input(column), number(-origin)])])
                    .wrapped_in(Op::Round(Rounding::Floor));
                let at_origin = (start + slope * origin + slope.signum() / 2.0).round();
                for base in [at_origin, at_origin - 1.0, at_origin + 1.0] {
                    let factor = sum([number(base), product([number(slope.signum()), counted.clone()])]);
                    let value = product([others.clone(), factor, number(1.0 / scale)]);
                    trees.extend(USUAL_ROUNDINGS[..2].iter().map(|rounding| {
                        Mode::Fresh.tidied(&rounded_to_grid(&value, *rounding, samples.grid))
                    }));
                }
            }
        }
    }
    Some(trees)
}

fn origins(samples: &Samples, column: usize) -> Vec<f64> {
    let least = samples.columns[column].values.iter().copied().fold(f64::MAX, f64::min);
    let mut origins: Vec<f64> =
        ROUND_STEPS.iter().map(|step| (least / step).floor() * step).chain([0.0]).collect();
    origins.dedup();
    origins
}
