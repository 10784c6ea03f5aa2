//! What a miss costs in a search, in bits.
//!
//! The price is the engine's, [`engine::grade::miss_bits`]: `MISS_BITS` for missing at all, and two more bits each
//! time the distance doubles. The engine works it out from exact numbers. This file gives the same price for
//! doubles, and the one surcharge that searches add to it.

use crate::quick_log2;
use engine::grade::{ERROR_BITS, MISS_BITS};

const BITS_PER_DOUBLING: f64 = 2.0;
/// Having no answer costs as much as a miss whose distance has doubled this many times.
pub const NO_ANSWER_DOUBLINGS: f64 = (ERROR_BITS - MISS_BITS) / BITS_PER_DOUBLING;
/// A distance of this size or more, or one that is not a number, stands for having no answer.
const NO_ANSWER_DISTANCE: f64 = 1e300;
/// An event seen once in N tries may have a chance as low as about 1 / (64 N). That is this many bits rarer than 1 / N.
const RAREST_EVENT_BITS: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct MissPrice {
    /// What each miss costs in the search beyond what the engine charges. It is 0 up to about 16,000 tries.
    pub surcharge: f64,
}

impl MissPrice {
    /// The price for readings that hold this many tries in all.
    ///
    /// Among millions of tries, an event that came once is more surprising than a miss is at the engine's price.
    /// Misses must then cost more, or the best formula would be one that calls the event impossible.
    pub fn among(tries: f64) -> Self {
        Self { surcharge: (libm::log2(tries) + RAREST_EVENT_BITS - MISS_BITS).max(0.0) }
    }

    /// The bits for one miss. The distance is in units of the last digit seen, so 7.3 misses 7.5 by 2.
    #[inline(always)]
    pub fn bits(self, distance: f64) -> f64 {
        MISS_BITS + self.surcharge + BITS_PER_DOUBLING * doublings(distance)
    }
}

/// The part of the price that depends on the distance: `log2(1 + distance)`.
///
/// Where nearly every value misses, a search follows this part alone, since exact values are then only luck.
/// It grows slowly, so a few wrong readings cannot drag the search far.
#[inline(always)]
pub fn doublings(distance: f64) -> f64 {
    if distance < NO_ANSWER_DISTANCE { quick_log2(1.0 + distance) } else { NO_ANSWER_DOUBLINGS }
}

/// [`doublings`] to within 0.09, for a finite distance. A double's exponent is nearly its logarithm, so this only reads
/// the double as an integer. That is cheap enough for `fit` to do on every value of millions of candidates.
#[inline(always)]
pub fn rough_doublings(distance: f64) -> f64 {
    ((1.0 + distance).to_bits() - 1_f64.to_bits()) as i64 as f64 / (1_u64 << 52) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use engine::grade::{Target, miss_bits};
    use engine::number::{Number, NumberModel};
    use engine::schema::Cell;

    #[test]
    fn the_price_is_the_engines() {
        let price = MissPrice::among(1000.0);
        let zero = Target::new(&Cell::Number(Number::ZERO), NumberModel::Exact).unwrap();
        for distance in [1, 2, 37, 1_000_000_i64] {
            assert!((price.bits(distance as f64) - miss_bits(&zero, Some(&distance.into()))).abs() < 1e-3);
        }
        assert_eq!(price.bits(f64::NAN), miss_bits(&zero, None));
    }
}
