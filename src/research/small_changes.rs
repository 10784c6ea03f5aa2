//! The changes to a rounding or a constant that a [climb](crate::climb) tries.

use crate::plain_numbers::{Fraction, plainest_between};
use engine::number::Rounding;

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
    if let Some(scale) = scale_that_makes_whole(value) {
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
fn scale_that_makes_whole(value: f64) -> Option<f64> {
    let is_whole = |digits: f64| (digits - digits.round()).abs() <= digits.abs() * 1e-14;
    (0..=MOST_PLACES).map(|places| 10_f64.powi(places)).find(|scale| is_whole(value * scale))
}

/// With a count of no more than this, only the nearest of a range are tried.
const FEW_CONSTANTS: usize = 32;

/// A param may only take the values of its range, so its neighbours are counted in steps along that range. These are
/// the distances to try each way for about `count` constants in all. The first half are 0, 1, 2 and so on. The rest
/// grow by a steady factor until they span the range, as in 20, 40, 80.
pub fn distances_along_range(count: usize, range_size: u64) -> Vec<i64> {
    if count <= FEW_CONSTANTS {
        return (0..=count as i64 / 2).collect();
    }
    let near = count as i64 / 4;
    let growth = (range_size as f64 / near as f64).powf(1.0 / near as f64);
    let far = (1..=near).map(|power| (near as f64 * growth.powi(power as i32)) as i64);
    (0..=near).chain(far).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_digit_is_changed_first() {
        assert_eq!(constants_next_to(1.35)[..2], [1.36, 1.34]);
        assert_eq!(constants_next_to(100.0)[..2], [101.0, 99.0]);
        assert!(constants_next_to(1.0 / 3.0).contains(&0.25));
    }
}
