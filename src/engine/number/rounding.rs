//! The ways to make a number whole.

use super::fraction::Number;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Does not round at all.
    Keep,
    Floor,
    Ceil,
    HalfUp,
    Trunc,
    /// Rounds away from zero.
    Away,
    HalfDown,
    HalfEven,
    HalfAway,
}

impl Rounding {
    /// Every rounding, with the plainest first. `fit` prefers them in this order.
    pub const ALL: [Self; 9] = [
        Self::Keep,
        Self::Floor,
        Self::Ceil,
        Self::HalfUp,
        Self::Trunc,
        Self::Away,
        Self::HalfDown,
        Self::HalfEven,
        Self::HalfAway,
    ];

    /// The function's name in a formula.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::HalfUp => "round",
            Self::Trunc => "trunc",
            Self::Away => "away",
            Self::HalfDown => "round_half_down",
            Self::HalfEven => "round_half_even",
            Self::HalfAway => "round_half_away",
        }
    }

    /// Whether a number that is not whole is rounded up from its floor. `half` is how the part above the floor compares
    /// with 1/2.
    #[inline(always)]
    pub fn goes_up(self, half: Ordering, negative: bool, odd_floor: bool) -> bool {
        match self {
            Self::Keep | Self::Floor => false,
            Self::Ceil => true,
            Self::Trunc => negative,
            Self::Away => !negative,
            Self::HalfUp => half.is_ge(),
            Self::HalfDown => half.is_gt(),
            Self::HalfEven => half.is_gt() | (half.is_eq() & odd_floor),
            Self::HalfAway => half.is_gt() | (half.is_eq() & !negative),
        }
    }

    pub fn of_float(self, value: f64) -> f64 {
        let floor = value.floor();
        if self == Self::Keep || floor == value {
            return value;
        }
        // The value is compared with the midpoint, which is exact. `value - floor` would be rounded just below zero.
        let half = value.total_cmp(&(floor + 0.5));
        floor + f64::from(self.goes_up(half, value < 0.0, floor % 2.0 != 0.0))
    }
}

impl Number {
    pub fn rounded(&self, rounding: Rounding) -> Self {
        if rounding == Rounding::Keep || self.is_whole() {
            return self.clone();
        }
        if let Some((numerator, denominator)) = self.small_parts() {
            let (floor, rest) = numerator.div_mod_floor(&denominator);
            let up = rounding.goes_up(rest.cmp(&(denominator - rest)), numerator < 0, floor.is_odd());
            return (floor + i64::from(up)).into();
        }
        let big = self.to_big();
        let (floor, rest) = big.numer().div_mod_floor(big.denom());
        let up = !rest.is_zero()
            && rounding.goes_up((rest * 2_u8).cmp(big.denom()), big.is_negative(), floor.is_odd());
        (floor + u8::from(up)).into()
    }

    /// The floored remainder, which has the sign of the divisor. It is `None` if the divisor is zero.
    pub fn remainder(&self, divisor: &Self) -> Option<Self> {
        Some(self - &(&self.divided_by(divisor)?.rounded(Rounding::Floor) * divisor))
    }

    /// The fraction with the smallest denominator from `low` to `high`.
    pub fn simplest_between(low: &Self, high: &Self) -> Self {
        if high.is_negative() {
            return -&Self::simplest_between(&-high, &-low);
        }
        let whole = low.rounded(Rounding::Ceil).max(Self::ZERO);
        if whole <= *high {
            return whole;
        }
        // Both ends have the same whole part. What is left is inverted, as in a continued fraction.
        let floor = low.rounded(Rounding::Floor);
        let inverse = |number: &Self| Self::ONE.divided_by(number).unwrap_or(Self::ZERO);
        let inverted = Self::simplest_between(&inverse(&(high - &floor)), &inverse(&(low - &floor)));
        &floor + &inverse(&inverted)
    }

    /// Rounds to this many decimal places. With -2 places, that is to hundreds.
    pub fn rounded_to(&self, rounding: Rounding, places: i64) -> Self {
        &(self * &Self::power_of_ten(places)).rounded(rounding) * &Self::power_of_ten(-places)
    }
}

#[cfg(test)]
mod tests {
    use crate::number::Number;

    #[test]
    fn finds_the_simplest_fraction() {
        let simplest =
            |low, high| Number::simplest_between(&Number::ratio(low, 100), &Number::ratio(high, 100));
        assert_eq!(simplest(252, 267), Number::ratio(8, 3));
        assert_eq!(simplest(-267, -252), Number::ratio(-8, 3));
        assert_eq!(simplest(-150, 250), Number::ZERO);
        assert_eq!(simplest(125, 125), Number::ratio(5, 4));
    }
}
