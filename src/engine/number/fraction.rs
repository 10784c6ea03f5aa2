//! An exact number. It is held in machine integers while it fits, and in big integers beyond that.

use super::lowest_terms::{product, wide_gcd};
use super::undefined::Undefined;
use crate::base::limits::MAX_NUMBER_BITS;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

/// A fraction in lowest terms. Each value has one form, so equality and hashing can be derived.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    /// A numerator and a denominator. The denominator is positive. The numerator is never `i64::MIN`, so it can
    /// always be negated.
    Small(i64, i64),
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self(Form::Small(0, 1));
    pub const ONE: Self = Self(Form::Small(1, 1));

    /// `denominator` must be positive.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        if denominator == 1 { numerator.into() } else { Self::reduced(numerator.into(), denominator.into()) }
    }

    fn reduced(numerator: i128, denominator: i128) -> Self {
        if let (Some(numerator), Some(denominator)) = (to_small(numerator), to_small(denominator)) {
            if denominator == 1 {
                return Self(Form::Small(numerator, 1));
            }
            let common = (numerator % denominator).gcd(&denominator);
            return Self(Form::Small(numerator / common, denominator / common));
        }
        let common = wide_gcd(numerator.unsigned_abs(), denominator.unsigned_abs()) as i128;
        BigRational::new_raw((numerator / common).into(), (denominator / common).into()).into()
    }

    /// The numerator and the denominator, if both fit in machine integers.
    pub fn small_parts(&self) -> Option<(i64, i64)> {
        match self.0 {
            Form::Small(numerator, denominator) => Some((numerator, denominator)),
            Form::Big(_) => None,
        }
    }

    /// `[a, b, c, d]`, where this number is `a/b` and the other is `c/d`. They are widened, so that no product of two
    /// of them can overflow.
    fn wide_parts(&self, other: &Self) -> Option<[i128; 4]> {
        let (a, b) = self.small_parts()?;
        let (c, d) = other.small_parts()?;
        Some([a.into(), b.into(), c.into(), d.into()])
    }

    pub fn to_big(&self) -> Cow<'_, BigRational> {
        match &self.0 {
            Form::Small(numerator, denominator) => {
                Cow::Owned(BigRational::new_raw((*numerator).into(), (*denominator).into()))
            }
            Form::Big(big) => Cow::Borrowed(big),
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.small_parts().filter(|(_, denominator)| *denominator == 1).map(|(numerator, _)| numerator)
    }

    pub fn is_whole(&self) -> bool {
        self.small_parts().map_or_else(|| self.to_big().is_integer(), |(_, denominator)| denominator == 1)
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Small(0, _))
    }

    pub fn is_negative(&self) -> bool {
        self.small_parts().map_or_else(|| self.to_big().is_negative(), |(numerator, _)| numerator < 0)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The length in bits of the numerator or the denominator, whichever is longer.
    pub fn bit_length(&self) -> u64 {
        let big = self.to_big();
        big.numer().bits().max(big.denom().bits())
    }

    /// The number itself, unless it is over the limit on the size of exact numbers.
    pub fn within_limit(self) -> Result<Self, Undefined> {
        if self.small_parts().is_some() || self.bit_length() <= MAX_NUMBER_BITS {
            Ok(self)
        } else {
            Err(Undefined::TooLarge)
        }
    }

    /// The quotient, or `None` if the divisor is zero.
    pub fn divided_by(&self, divisor: &Self) -> Option<Self> {
        if divisor.is_zero() {
            return None;
        }
        Some(match self.wide_parts(divisor) {
            Some([a, b, c, d]) => Self::reduced(a * d * c.signum(), b * c.abs()),
            None => product(&self.to_big(), &divisor.to_big().recip()).into(),
        })
    }

    pub fn power_of_ten(exponent: i64) -> Self {
        let magnitude = exponent.unsigned_abs() as u32;
        match 10_i64.checked_pow(magnitude) {
            Some(power) if exponent >= 0 => power.into(),
            Some(power) => Self(Form::Small(1, power)),
            None if exponent >= 0 => BigInt::from(10).pow(magnitude).into(),
            None => BigRational::new_raw(1.into(), BigInt::from(10).pow(magnitude)).into(),
        }
    }

    /// The nearest double, which is infinite if the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        // Whole numbers up to this size are exact as doubles, so that only the division rounds.
        const MAX_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        match self.small_parts() {
            Some((numerator, 1)) => numerator as f64,
            Some((numerator, denominator))
                if numerator.unsigned_abs() <= MAX_EXACT && denominator as u64 <= MAX_EXACT =>
            {
                numerator as f64 / denominator as f64
            }
            _ => self.to_big().to_f64().unwrap_or(f64::INFINITY),
        }
    }

    /// The exact value of a finite double. For the double 0.1, that is 0.1000000000000000055…
    pub fn from_f64_exactly(value: f64) -> Option<Self> {
        BigRational::from_float(value).map(Self::from)
    }
}

/// The value as `Form::Small` may hold it.
fn to_small(value: i128) -> Option<i64> {
    i64::try_from(value).ok().filter(|value| *value != i64::MIN)
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        if value == i64::MIN { BigInt::from(value).into() } else { Self(Form::Small(value, 1)) }
    }
}

impl From<BigInt> for Number {
    fn from(value: BigInt) -> Self {
        BigRational::from_integer(value).into()
    }
}

impl From<BigRational> for Number {
    fn from(value: BigRational) -> Self {
        match (value.numer().to_i128().and_then(to_small), value.denom().to_i64()) {
            (Some(numerator), Some(denominator)) => Self(Form::Small(numerator, denominator)),
            _ => Self(Form::Big(Arc::new(value))),
        }
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: Self) -> Number {
        match self.wide_parts(other) {
            Some([a, b, c, d]) => Number::reduced(a * d + c * b, b * d),
            None => (&*self.to_big() + &*other.to_big()).into(),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Mul for &Number {
    type Output = Number;

    fn mul(self, other: Self) -> Number {
        match self.wide_parts(other) {
            Some([a, b, c, d]) => Number::reduced(a * c, b * d),
            None => product(&self.to_big(), &other.to_big()).into(),
        }
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        match &self.0 {
            Form::Small(numerator, denominator) => Number(Form::Small(-numerator, *denominator)),
            Form::Big(big) => (-&**big).into(),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some([a, b, c, d]) = self.wide_parts(other) {
            return (a * d).cmp(&(c * b));
        }
        // BigRational's comparison is avoided, since it recurses once for each term of a continued fraction.
        let left = self.to_big();
        let right = other.to_big();
        (left.numer() * right.denom()).cmp(&(right.numer() * left.denom()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_one_form_on_both_sides_of_the_machine_limit() {
        let largest = Number::from(i64::MAX);
        assert_eq!(&(&largest + &Number::ONE) - &Number::ONE, largest);
        assert_eq!(-&Number::from(i64::MIN), &largest + &Number::ONE);
    }
}
