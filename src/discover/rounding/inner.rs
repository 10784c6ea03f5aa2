//! Roundings inside a formula. A shape that has `x / 4` where the game has `x // 4` is left with errors that rise and
//! drop like a sawtooth as `x` grows. The period of that sawtooth gives the rounding away.

use super::along_input::with_the_input_rounded;
use super::parts::{RoundablePart, SCALES, ScaledRounding, roundable_parts};
use crate::constants::{Fitted, Outliers};
use crate::math::{dot, is_nearly_whole, multiplied, square_roots, sum_over_pairs};
use crate::shapes::Vocabulary;
use crate::tree::{Op, Tape, Tree, free, number, rounded};
use crate::workspace::Workspace;
use engine::number::Rounding;
use research::plain_numbers::{Fraction, constant_bits};
use research::small_changes::roundings_to_add;
use std::ops::RangeInclusive;

/// How many rounded shapes are proposed in all, and for one part.
const MOST_PROPOSED: usize = 16;
const MOST_PROPOSED_PER_PART: usize = 4;
/// Besides its written scales, a part is tried at this many of those with the strongest sawtooth.
const STRONGEST_SCALES: usize = 5;
/// A scale is looked at if a rounding there would account for between these multiples of the squared errors.
const LEAST_SHARE_OF_ERRORS: f64 = 0.015;
const MOST_SHARE_OF_ERRORS: f64 = 4.0;
/// The error of a rounding has a variance of one over this.
const INVERSE_VARIANCE_OF_ROUNDING: f64 = 12.0;
/// The values of a part must span at least this many teeth.
const FEWEST_TEETH: f64 = 1.5;
/// The errors cannot tell apart scales that differ by a whole number, so a scale loses 1 of strength for this many bits.
const BITS_PER_STRENGTH: f64 = 200.0;
/// With such a divisor, a game may add to a whole number before it divides, as in `(x + 2) // 5`.
const DIVISORS_WITH_OFFSETS: RangeInclusive<u64> = 3..=20;
/// No rounding is trusted to leave less than this share of the squared errors.
const LEAST_SHARE_LEFT: f64 = 1e-3;
const BITS_FOR_NOT_BEING_FLOOR: f64 = 1.0;
/// The effort, for each row, of looking at one part.
const EFFORT_OF_A_PART: u64 = 700;

pub(super) struct RoundedShape {
    pub tree: Tree,
    /// The bits that the rounding should save, less those that it adds.
    pub worth: f64,
}

/// The shape with each of the roundings that its errors point to. `snapped` is the fitted tree with plain constants,
/// since only those can go inside a rounding.
pub fn with_inner_roundings(
    workspace: &mut Workspace,
    fitted: &Fitted,
    snapped: &Tree,
    vocabulary: Vocabulary,
) -> Vec<Tree> {
    let Some(errors) = fitted.errors(workspace) else { return Vec::new() };
    let samples = workspace.samples;
    let root_weights = square_roots(&workspace.error_model.weights(&errors, fitted.noise, Outliers::Ignored));
    let errors = multiplied(&errors, &root_weights);
    workspace.evaluate(snapped);
    workspace.tape.differentiate(samples);

    let mut part_tape = Tape::default();
    let mut shapes = Vec::new();
    for part in roundable_parts(snapped) {
        let slopes = multiplied(workspace.tape.slopes(part.place), part_tape.evaluate(&part.factor, samples));
        let sawtooth = Sawtooth {
            effect: multiplied(&slopes, &root_weights),
            values: part_tape.evaluate(&part.inside, samples),
            errors: &errors,
        };
        shapes.extend(best_shapes_for(&part, &sawtooth, snapped));
        workspace.spend_per_row(EFFORT_OF_A_PART);
        if vocabulary == Vocabulary::Arithmetic && matches!(part.inside.op, Op::Input(_)) {
            shapes.extend(with_the_input_rounded(workspace, &part, &sawtooth, snapped));
        }
    }
    workspace.spend(part_tape.effort);
    keep_best(&mut shapes, MOST_PROPOSED);
    shapes.into_iter().map(|shape| shape.tree).collect()
}

fn best_shapes_for(part: &RoundablePart, sawtooth: &Sawtooth, snapped: &Tree) -> Vec<RoundedShape> {
    let mut shapes = Vec::new();
    for scale in sawtooth.strongest_scales().into_iter().chain(part.written_scales()) {
        let Some(best) = sawtooth.best_rounding_at(scale) else { continue };
        // The other constants may have made up for the rounding's mean effect, or a new one may have to.
        for added in [number(0.0), free(-best.mean_effect)] {
            let tree = snapped.with_node_at(part.place, part.rounded(best.rounding, added));
            shapes.push(RoundedShape { tree, worth: best.worth });
        }
    }
    keep_best(&mut shapes, MOST_PROPOSED_PER_PART);
    shapes
}

fn keep_best(shapes: &mut Vec<RoundedShape>, count: usize) {
    shapes.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    shapes.truncate(count);
}

/// How strongly the pulls go up and down as `values * scale` goes through whole numbers. Two triangle waves a quarter
/// turn apart catch that whatever its phase.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn strength(values: &[f64], pulls: &[f64], scale: f64) -> f64 {
    let wave = |phase: f64| {
        sum_over_pairs(values, pulls, |value, pull| {
            let turns = value * scale + phase;
            pull * ((turns - turns.floor() - 0.5).abs() - 0.25)
        })
    };
    wave(0.0).powi(2) + wave(0.25).powi(2)
}

/// One part of the shape, in whose values a sawtooth is looked for.
pub(super) struct Sawtooth<'a> {
    pub values: &'a [f64],
    /// How the weighted result moves as the part grows by 1.
    pub effect: Vec<f64>,
    /// The weighted errors.
    pub errors: &'a [f64],
}

pub(super) struct WeighedRounding {
    pub rounding: ScaledRounding,
    pub worth: f64,
    /// How far it moves the scaled part on average.
    pub mean_effect: f64,
}

impl Sawtooth<'_> {
    fn strongest_scales(&self) -> Vec<f64> {
        let squared_effect = dot(&self.effect, &self.effect);
        let squared_errors = dot(self.errors, self.errors);
        // The finer the scale, the less a rounding there moves the result.
        let scale_that_explains =
            |share: f64| (squared_effect / (INVERSE_VARIANCE_OF_ROUNDING * share * squared_errors)).sqrt();
        let lowest = self.values.iter().copied().fold(f64::MAX, f64::min);
        let highest = self.values.iter().copied().fold(f64::MIN, f64::max);
        let coarsest = scale_that_explains(MOST_SHARE_OF_ERRORS).max(FEWEST_TEETH / (highest - lowest));
        let plausible = coarsest..scale_that_explains(LEAST_SHARE_OF_ERRORS);

        let pulls = multiplied(&self.effect, self.errors);
        let mut by_strength: Vec<(f64, f64)> = Vec::new();
        for &scale in SCALES.iter().filter(|scale| plausible.contains(scale)) {
            let handicap = constant_bits(scale) / BITS_PER_STRENGTH;
            by_strength.push((strength(self.values, &pulls, scale) / squared_effect - handicap, scale));
        }
        by_strength.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        by_strength.into_iter().take(STRONGEST_SCALES).map(|(_, scale)| scale).collect()
    }

    /// None if no rounding at this scale is worth its bits.
    fn best_rounding_at(&self, scale: f64) -> Option<WeighedRounding> {
        let weighed = self.roundings_at(scale).into_iter().map(|rounding| self.weighed(rounding));
        weighed.filter(|weighed| weighed.worth > 0.0).max_by(|a, b| a.worth.total_cmp(&b.worth))
    }

    fn roundings_at(&self, scale: f64) -> Vec<ScaledRounding> {
        let without_offset = |rounding| ScaledRounding { rounding, scale, offset: 0.0 };
        let mut roundings: Vec<ScaledRounding> =
            roundings_to_add(self.values).into_iter().map(without_offset).collect();
        if let Some(Fraction { bottom, .. }) = Fraction::of(scale)
            && DIVISORS_WITH_OFFSETS.contains(&bottom)
            && self.values.iter().all(|value| is_nearly_whole(*value))
        {
            // The largest offset is left out, since it is `ceil`.
            let offsets = (1..bottom - 1).map(|top| top as f64 / bottom as f64);
            roundings.extend(offsets.map(|offset| ScaledRounding {
                rounding: Rounding::Floor,
                scale,
                offset,
            }));
        }
        roundings
    }

    pub fn weighed(&self, scaled_rounding: ScaledRounding) -> WeighedRounding {
        let ScaledRounding { rounding, scale, offset } = scaled_rounding;
        let tooth = |(value, effect): (&f64, &f64)| {
            effect * (rounded(rounding, value * scale + offset) - value * scale)
        };
        let mut teeth: Vec<f64> = self.values.iter().zip(&self.effect).map(tooth).collect();
        let mean_effect = dot(&teeth, &self.effect) / dot(&self.effect, &self.effect);
        for (tooth, effect) in teeth.iter_mut().zip(&self.effect) {
            *tooth = (*tooth - mean_effect * effect) / scale;
        }

        let squared_errors_removed = 2.0 * dot(&teeth, self.errors) - dot(&teeth, &teeth);
        let share_left = (1.0 - squared_errors_removed / dot(self.errors, self.errors)).max(LEAST_SHARE_LEFT);
        let bits_saved = -0.5 * self.errors.len() as f64 * libm::log2(share_left);
        let rounding_bits = if rounding == Rounding::Floor { 0.0 } else { BITS_FOR_NOT_BEING_FLOOR };
        let worth = bits_saved - constant_bits(scale) - constant_bits(offset) - rounding_bits;
        WeighedRounding { rounding: scaled_rounding, worth, mean_effect }
    }
}
