//! How many bits it takes to tell the values seen, given a formula.

use super::nearest::{Predicted, Seen};
use super::target::Target;
use crate::formula::{Part, Values, World};
use crate::number::{Chance, Number};
use crate::odds::Distribution;

pub const MISS_BITS: f64 = 20.0;
/// As much as a miss by a million million.
pub const ERROR_BITS: f64 = 100.0;
/// Less than this is only the rounding of a chance of 1.
const NO_BITS: f64 = 1e-13;

/// What a prediction costs for missing; nothing if it is exact. None stands for no answer.
pub fn miss_bits(target: &Target, predicted: Option<&Number>) -> f64 {
    let Some(predicted) = predicted else { return ERROR_BITS };
    let seen = target.nearest(predicted);
    if seen == predicted {
        return 0.0;
    }
    let in_last_digits =
        &target.difference(predicted).abs() * &Number::power_of_ten(seen.decimal_places().unwrap_or(0));
    match in_last_digits.to_f64() {
        distance if distance.is_finite() => MISS_BITS + 2.0 * libm::log2(1.0 + distance),
        _ => MISS_BITS + 2.0 * in_last_digits.bits() as f64,
    }
}

/// The prediction for a whole number seen, and its bits. None where `Distribution::look_up` cannot tell.
#[inline]
pub fn judge_whole(
    distribution: &Distribution,
    seen: i64,
    logarithms: &mut Logarithms,
) -> Option<(i64, f64)> {
    Some(match distribution.look_up(seen)? {
        (nearest, chance) if nearest == seen => {
            (seen, Some(-logarithms.of(chance)).filter(|bits| *bits >= NO_BITS).unwrap_or(0.0))
        }
        (nearest, _) => (nearest, MISS_BITS + 2.0 * logarithms.of(1.0 + nearest.abs_diff(seen) as f64)),
    })
}

/// Remembers recent logarithms to base 2, since the same chances come again and again.
pub struct Logarithms([(f64, f64); 64]);

impl Default for Logarithms {
    fn default() -> Self {
        Self([(1.0, 0.0); 64])
    }
}

impl Logarithms {
    #[inline]
    fn of(&mut self, value: f64) -> f64 {
        let known = &mut self.0[(value.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize];
        if known.0 != value {
            *known = (value, libm::log2(value));
        }
        known.1
    }
}

/// The sum of `miss_bits` over whole numbers. The distances are multiplied up, since a logarithm is slow.
pub(super) fn misses_bits(observed: &[i64], predicted: &[i64]) -> f64 {
    let distances = || observed.iter().zip(predicted).map(|(seen, predicted)| seen.abs_diff(*predicted));
    let misses = distances().filter(|distance| *distance > 0).count();
    if misses == 0 {
        return 0.0;
    }
    let (mut bits, mut product) = (0.0, 1.0);
    for distance in distances() {
        product *= 1.0 + distance as f64;
        if product > 1e280 {
            (bits, product) = (bits + libm::log2(product), 1.0);
        }
    }
    MISS_BITS * misses as f64 + 2.0 * (bits + libm::log2(product))
}

/// How much of a lane's chance falls on values that are exact.
fn share(part: &Part, column: usize, lane: usize, target: &Target) -> Chance {
    let [low, high] = target.wholes;
    let is_exact = match (part.run(column, lane), &part.columns[column]) {
        (Some([first, last]), _) => {
            let (from, to) = (first.max(low), last.min(high));
            return match part.successes(column, lane) {
                _ if from > to => Chance::NEVER,
                Some(binomial) => binomial.between(from as u64, to as u64),
                None => Chance::new((to - from + 1) as f64 / (last - first + 1) as f64),
            };
        }
        (None, Values::Whole(wholes)) => (low..=high).contains(&wholes[lane]),
        (None, Values::Each(each)) => each[lane].as_ref().is_ok_and(|value| target.holds(value)),
    };
    if is_exact { Chance::CERTAIN } else { Chance::NEVER }
}

fn answer_share(part: &Part, column: usize, lane: usize) -> Chance {
    if part.columns[column].get(lane).is_ok() { Chance::CERTAIN } else { Chance::NEVER }
}

impl Seen<'_> {
    /// Sets each output's bits. Outputs may share draws, so each in `order` is told given those before it.
    pub fn surprise(self, worlds: &[World], predicted: &[Predicted], order: &[usize], bits: &mut [f64]) {
        let is_exact = |output: usize| match (&self.targets[output], &predicted[output]) {
            (Some(target), Ok(predicted)) => target.holds(predicted),
            _ => false,
        };
        let mut before = None;
        for (position, &output) in order.iter().enumerate() {
            if !is_exact(output) {
                let missed = |target| miss_bits(target, predicted[output].as_ref().ok());
                bits[output] = self.targets[output].as_ref().map_or(0.0, missed);
                continue;
            }
            let so_far = *before.get_or_insert_with(|| self.bits_of_answering(worlds, is_exact));
            let now = self.chance(worlds, is_exact, |other| order[..=position].contains(&other)).bits();
            bits[output] = if now - so_far < NO_BITS { 0.0 } else { now - so_far };
            before = Some(now);
        }
    }

    /// The chance that this outcome comes about and gives the values seen.
    pub fn chance_in_lane(self, part: &Part, lane: usize) -> Chance {
        self.columns(part).fold(part.weights[lane], |chance, (column, _, target)| {
            chance * share(part, column, lane, target)
        })
    }

    /// A value of an `any` or a hidden input that has no answer is ruled out, so the chances are taken among the others.
    fn bits_of_answering(self, worlds: &[World], counts: impl Fn(usize) -> bool) -> f64 {
        match worlds {
            [(parts, reading)]
                if parts.iter().all(|part| !part.caveats[*reading].has_any || part.has_no_errors()) =>
            {
                0.0
            }
            _ => self.chance(worlds, counts, |_| false).bits(),
        }
    }

    /// Summed over the worlds: the chance that each output which `counts` has an answer, and if it `is_told` an exact one.
    fn chance(
        self,
        worlds: &[World],
        counts: impl Fn(usize) -> bool,
        is_told: impl Fn(usize) -> bool,
    ) -> Chance {
        let of_part = |part: &Part, reading: usize| {
            let columns = self.columns(part).filter(|(_, output, _)| counts(*output));
            let in_lane = |lane: usize| {
                let mut chance = part.weights[lane];
                for (column, output, target) in columns.clone() {
                    chance = chance
                        * if is_told(output) {
                            share(part, column, lane, target)
                        } else {
                            answer_share(part, column, lane)
                        };
                }
                chance
            };
            if columns.clone().next().is_none() {
                Chance::CERTAIN
            } else {
                part.lanes(reading).fold(Chance::NEVER, |all, lane| all + in_lane(lane))
            }
        };
        let of_world = |(parts, reading): &World| {
            parts.iter().fold(Chance::CERTAIN, |all, part| all * of_part(part, *reading))
        };
        worlds.iter().fold(Chance::NEVER, |all, world| all + of_world(world))
    }
}
