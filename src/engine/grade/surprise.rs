//! The price of a value seen, in bits of surprise. Fewer bits are better, and the bits of several values add up.
//!
//! | the value seen | its price |
//! | --- | --- |
//! | is predicted with the chance `p` | `-log2(p)`, which is 0 for a formula that draws nothing |
//! | is missed by the distance `d` | [`MISS_BITS`] `+ 2 * log2(1 + d)` |
//! | has no prediction, because the version has no answer | [`ERROR_BITS`] |
//!
//! This is the project's one price of a miss. Whatever has to weigh misses against each other, or against anything
//! else, should call [`miss_bits`] or use these constants. Snapshots hold bits, so changing a price outdates them.

use super::target::Target;
use crate::number::Number;
use crate::odds::{Distribution, WholeLookup};

/// The fixed price of any miss, before its distance is charged.
///
/// A miss has the chance 0 under the formula, so its true surprise is infinite. But the reading may be a mistake, and
/// one mistake must not outweigh every other reading. So a miss is priced like an event with a chance of 2^-20, which
/// is about one in a million.
pub const MISS_BITS: f64 = 20.0;

/// The price of a value for which the version has no answer. That is about the price of a miss by 10^12.
pub const ERROR_BITS: f64 = 100.0;

/// What each doubling of a miss's distance adds to its price.
const BITS_PER_DOUBLING: f64 = 2.0;

/// The price of a prediction for missing its target: `MISS_BITS + 2 * log2(1 + distance)`.
///
/// An exact prediction costs 0, and `None`, which stands for no answer, costs [`ERROR_BITS`]. The tolerance plays no
/// part, so a lenient miss is priced in the same way as a failed one.
///
/// The distance is counted in the last decimal place of the value seen, ignoring trailing zeros. For a bound or a
/// range it is taken from the nearer end, and a wrong text is at the distance 1.
///
/// | seen | predicted | distance | bits |
/// | --- | --- | --- | --- |
/// | 100 | 101 | 1 | 22 |
/// | 100 | 115 | 15 | 28 |
/// | 2.5 | 2.8 | 3 | 24 |
pub fn miss_bits(target: &Target, predicted: Option<&Number>) -> f64 {
    let Some(predicted) = predicted else { return ERROR_BITS };
    let seen = target.nearest(predicted);
    if seen == predicted {
        return 0.0;
    }
    let places = seen.decimal_places().unwrap_or(0);
    let distance = &target.difference(predicted).abs() * &Number::power_of_ten(places);
    let doublings = match distance.to_f64() {
        float if float.is_finite() => libm::log2(1.0 + float),
        // For a distance too large for a double, its length in bits serves as its logarithm.
        _ => distance.bit_length() as f64,
    };
    MISS_BITS + BITS_PER_DOUBLING * doublings
}

/// The sum of [`miss_bits`] over two columns of whole numbers.
pub(super) fn total_miss_bits(observed: &[i64], predicted: &[i64]) -> f64 {
    // A factor is at most 2^64, so one more of them cannot make a product of this size overflow.
    const MAX_PRODUCT: f64 = 1e280;
    let distances = || observed.iter().zip(predicted).map(|(seen, predicted)| seen.abs_diff(*predicted));
    let misses = distances().filter(|distance| *distance > 0).count();
    if misses == 0 {
        return 0.0;
    }
    // A logarithm is slow, so one is taken of the product of many distances.
    let mut doublings = 0.0;
    let mut product = 1.0;
    for distance in distances() {
        product *= 1.0 + distance as f64;
        if product > MAX_PRODUCT {
            doublings += libm::log2(product);
            product = 1.0;
        }
    }
    MISS_BITS * misses as f64 + BITS_PER_DOUBLING * (doublings + libm::log2(product))
}

/// For a whole number seen, the nearest possible value and the price in bits. This is a quick way to the same result
/// as the general one. It gives `None` for a distribution that needs the general way.
#[inline]
pub fn nearest_and_bits(
    distribution: &Distribution,
    seen: i64,
    logarithms: &mut Logarithms,
) -> Option<(i64, f64)> {
    Some(match distribution.look_up_whole(seen)? {
        WholeLookup::Possible { chance } => (seen, without_rounding_error(-logarithms.log2(chance))),
        WholeLookup::Impossible { nearest } => {
            let distance = nearest.abs_diff(seen) as f64;
            (nearest, MISS_BITS + BITS_PER_DOUBLING * logarithms.log2(1.0 + distance))
        }
    })
}

/// Chances that should add up to 1 may be off by rounding. This turns the tiny surprise that results into 0.
#[inline]
pub(super) fn without_rounding_error(bits: f64) -> f64 {
    const MIN_BITS: f64 = 1e-13;
    if bits < MIN_BITS { 0.0 } else { bits }
}

/// A cache of recent logarithms, since the same chances come again and again.
pub struct Logarithms([CachedLogarithm; CACHE_SLOTS]);

const CACHE_SLOTS: usize = 64;

#[derive(Clone, Copy)]
struct CachedLogarithm {
    value: f64,
    log2: f64,
}

impl Default for Logarithms {
    fn default() -> Self {
        Self([CachedLogarithm { value: 1.0, log2: 0.0 }; CACHE_SLOTS])
    }
}

impl Logarithms {
    #[inline]
    fn log2(&mut self, value: f64) -> f64 {
        // Fibonacci hashing: the highest bits of this product pick the slot.
        let hash = value.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let cached = &mut self.0[(hash >> (u64::BITS - CACHE_SLOTS.ilog2())) as usize];
        if cached.value != value {
            *cached = CachedLogarithm { value, log2: libm::log2(value) };
        }
        cached.log2
    }
}
