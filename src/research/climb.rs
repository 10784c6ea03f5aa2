//! Changing one thing in a formula, and keeping the change if it is better.
//!
//! Three searches do this, each on its own kind of formula: `edits` on text, `fit` on the settings of params and
//! roundings, and `discover` on trees of doubles. They share the climb, and the changes that are worth trying.

use crate::plain_numbers::{Fraction, plainest_between};
use engine::base::progress::Progress;
use engine::number::Rounding;

/// What a climb is after.
pub trait Goal<T> {
    fn is_better(&self, candidate: &T, than: &T) -> bool;

    /// Whether the step from `current` to `next` is worth taking.
    fn gains_enough(&self, next: &T, current: &T) -> bool {
        self.is_better(next, current)
    }
}

/// The usual goal: a lower cost, in steps that each save at least `least_gain`.
pub struct LowerCost<T> {
    pub cost: fn(&T) -> f64,
    pub least_gain: f64,
}

impl<T> Goal<T> for LowerCost<T> {
    fn is_better(&self, candidate: &T, than: &T) -> bool {
        (self.cost)(candidate) < (self.cost)(than)
    }

    fn gains_enough(&self, next: &T, current: &T) -> bool {
        self.is_better(next, current) && (self.cost)(next) + self.least_gain <= (self.cost)(current)
    }
}

/// For `most_steps`, where something else ends the climb, such as a budget.
pub const NO_STEP_LIMIT: usize = usize::MAX;

/// Moves to the best neighbour again and again, until that gains too little, the steps run out or the user
/// interrupts. Among equally good neighbours the first wins.
///
/// A search that scores thousands of neighbours at once may hand over only the best of them.
pub fn climb<T, Neighbours: IntoIterator<Item = T>>(
    start: T,
    goal: &impl Goal<T>,
    most_steps: usize,
    progress: &Progress,
    mut neighbours_of: impl FnMut(&T) -> Neighbours,
) -> T {
    let mut current = start;
    for _ in 0..most_steps {
        if progress.is_interrupted() {
            break;
        }
        let neighbours = neighbours_of(&current).into_iter();
        match neighbours.reduce(|best, next| if goal.is_better(&next, &best) { next } else { best }) {
            Some(best) if goal.gains_enough(&best, &current) => current = best,
            _ => break,
        }
    }
    current
}

/// The roundings that are tried where a formula has none, the commonest first.
pub const USUAL_ROUNDINGS: [Rounding; 3] = [Rounding::Floor, Rounding::HalfUp, Rounding::Ceil];

/// The roundings to try on these values: the usual ones, and `trunc` where it can differ from `floor`.
pub fn roundings_to_add(values: &[f64]) -> Vec<Rounding> {
    let mut roundings = USUAL_ROUNDINGS.to_vec();
    if values.iter().any(|value| *value < 0.0) {
        roundings.push(Rounding::Trunc);
    }
    roundings
}

/// The roundings to try in place of one that a formula has, the plainest first. Taking it out is a change of its own.
pub fn roundings_to_swap_in() -> impl Iterator<Item = Rounding> {
    Rounding::ALL.into_iter().filter(|rounding| *rounding != Rounding::Keep)
}

/// A number with more decimal places than this is not taken to have a last digit.
const MOST_PLACES: i32 = 9;
/// The plainest number above a constant and below it is tried within each of these shares of its size.
const NEARBY_SHARES: [f64; 6] = [0.1, 0.03, 0.01, 0.003, 0.001, 0.0002];

/// The constants to try in place of this one. The likeliest come first, so a search whose tries are costly can take
/// only a few. For 1.35 the list starts with 1.36 and 1.34, and goes on to whole numbers and plain fractions.
pub fn constants_next_to(value: f64) -> Vec<f64> {
    let mut constants = Vec::new();
    if let Some(scale) = scale_of_last_digit(value) {
        let digits = (value * scale).round();
        constants.extend([(digits + 1.0) / scale, (digits - 1.0) / scale]);
    }
    constants.extend([value.round() - 1.0, value.round(), value.round() + 1.0, value - 1.0, value + 1.0]);
    if let Some(fraction) = Fraction::of(value) {
        let top = (fraction.top as f64).copysign(value);
        let bottom = fraction.bottom as f64;
        for by in [-1.0, 1.0] {
            constants.extend([(top + by) / bottom, top / (bottom + by), (2.0 * top + by) / (2.0 * bottom)]);
        }
    }
    for share in NEARBY_SHARES {
        let furthest = share * value.abs();
        let nearest = furthest / 10.0;
        constants.push(plainest_between(value + nearest, value + furthest));
        constants.push(plainest_between(value - furthest, value - nearest));
    }

    let mut different = Vec::new();
    for constant in constants {
        if constant.is_finite() && constant != value && !different.contains(&constant) {
            different.push(constant);
        }
    }
    different
}

/// The least power of ten that makes the value whole, such as 100 for 1.35.
fn scale_of_last_digit(value: f64) -> Option<f64> {
    let is_whole = |digits: f64| (digits - digits.round()).abs() <= digits.abs() * 1e-14;
    (0..=MOST_PLACES).map(|places| 10_f64.powi(places)).find(|scale| is_whole(value * scale))
}

/// With room for no more constants than this, only the nearest of a range are tried.
const FEW_CONSTANTS: usize = 32;

/// A param may only take the values of its range, so its neighbours are counted in steps along that range. These are
/// the distances to try each way for about `room` constants in all: the nearest, and then ever sparser ones.
pub fn distances_along_range(room: usize, range_size: u64) -> Vec<i64> {
    if room <= FEW_CONSTANTS {
        return (0..=room as i64 / 2).collect();
    }
    let near = room as i64 / 4;
    let growth = (range_size as f64 / near as f64).powf(1.0 / near as f64);
    let far = (1..=near).map(|power| (near as f64 * growth.powi(power as i32)) as i64);
    (0..=near).chain(far).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_climb_stops_at_a_small_gain_at_its_limit_and_on_an_interrupt() {
        let progress = Progress::default();
        let goal = LowerCost { cost: |value: &f64| *value, least_gain: 2.0 };
        let climbed = |most_steps| climb(16.0, &goal, most_steps, &progress, |at| [at * 2.0, at / 2.0]);
        assert_eq!(climbed(NO_STEP_LIMIT), 2.0);
        assert_eq!(climbed(1), 8.0);
        progress.interrupt();
        assert_eq!(climbed(NO_STEP_LIMIT), 16.0);
    }

    #[test]
    fn the_last_digit_is_changed_first() {
        assert_eq!(constants_next_to(1.35)[..2], [1.36, 1.34]);
        assert_eq!(constants_next_to(100.0)[..2], [101.0, 99.0]);
        assert!(constants_next_to(1.0 / 3.0).contains(&0.25));
    }
}
