//! Powers, roots, logarithms and angles of exact numbers.
//!
//! The answer is exact if it is a fraction. Otherwise it is libm's answer, rounded to [`SIGNIFICANT_DIGITS`] digits.

use super::decimal::SIGNIFICANT_DIGITS;
use super::fraction::Number;
use super::undefined::Undefined;
use crate::base::limits::MAX_NUMBER_BITS;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive};

/// A function of one number whose result is usually irrational.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Irrational {
    Sqrt,
    Exp,
    Ln,
    Log10,
    Log2,
    Sin,
    Cos,
    Tan,
}

impl Irrational {
    /// Whether the function has a real result for numbers of this value's sign. For an exact number, the value given is
    /// just -1, 0 or 1. The page's runtime has the same rule, as `demandDomain`.
    pub fn accepts_sign_of(self, value: f64) -> bool {
        match self {
            Self::Sqrt => value >= 0.0,
            Self::Exp | Self::Sin | Self::Cos | Self::Tan => true,
            Self::Ln | Self::Log10 | Self::Log2 => value > 0.0,
        }
    }

    pub fn of_float(self, value: f64) -> f64 {
        match self {
            Self::Sqrt => libm::sqrt(value),
            Self::Exp => libm::exp(value),
            Self::Ln => libm::log(value),
            Self::Log10 => libm::log10(value),
            Self::Log2 => libm::log2(value),
            Self::Sin => libm::sin(value),
            Self::Cos => libm::cos(value),
            Self::Tan => libm::tan(value),
        }
    }

    pub fn of_exact(self, value: &Number) -> Result<Number, Undefined> {
        let sign = f64::from(value.cmp(&Number::ZERO) as i8);
        if !self.accepts_sign_of(sign) {
            return Err(Undefined::NotReal);
        }
        if self == Self::Sqrt
            && let Some(root) = value.exact_root(2)
        {
            return Ok(root);
        }
        if matches!(self, Self::Sin | Self::Cos | Self::Tan)
            && let Some(degrees) = whole_degrees(value)
        {
            return self.of_degrees(degrees.rem_euclid(360));
        }
        approximate(self.of_float(as_double(value)?))
    }

    /// Works out an angle that was written with `pi()`. That has only 12 digits, so `sin(pi())` would otherwise be
    /// slightly off zero.
    fn of_degrees(self, degrees: i64) -> Result<Number, Undefined> {
        match (self, degrees % 180) {
            (Self::Sin | Self::Tan, 0) | (Self::Cos, 90) => Ok(Number::ZERO),
            (Self::Tan, 90) => Err(Undefined::DivisionByZero),
            _ => approximate(self.of_float((degrees as f64).to_radians())),
        }
    }
}

/// The value of `pi()` in a formula with exact numbers.
fn pi() -> Number {
    Number::ratio(314_159_265_359, 100_000_000_000)
}

/// The angle in degrees, if it is a whole number of them.
fn whole_degrees(radians: &Number) -> Option<i64> {
    (radians * &180.into()).divided_by(&pi())?.to_i64()
}

/// `atan2` of exact numbers. On the axes and the diagonals, the result is an exact multiple of `pi()`.
pub(super) fn exact_atan2(y: &Number, x: &Number) -> Result<Number, Undefined> {
    let angle = libm::atan2(as_double(y)?, as_double(x)?);
    if y.is_zero() || x.is_zero() || y.abs() == x.abs() {
        return Ok(&pi() * &Number::ratio(angle.to_degrees().round() as i64, 180));
    }
    approximate(angle)
}

/// The nearest double, unless the number is too large or too small for a double to keep its digits.
fn as_double(value: &Number) -> Result<f64, Undefined> {
    let double = value.to_f64();
    if double.is_normal() || value.is_zero() { Ok(double) } else { Err(Undefined::Overflow) }
}

/// The double as an exact number, rounded to [`SIGNIFICANT_DIGITS`] digits.
fn approximate(value: f64) -> Result<Number, Undefined> {
    format!("{value:.*e}", SIGNIFICANT_DIGITS as usize - 1).parse().map_err(|_| Undefined::Overflow)
}

impl Number {
    /// The root of this degree, if it is a fraction.
    fn exact_root(&self, degree: u32) -> Option<Self> {
        let big = self.to_big();
        let root = BigRational::new_raw(big.numer().nth_root(degree), big.denom().nth_root(degree));
        let is_exact =
            Pow::pow(root.numer(), degree) == *big.numer() && Pow::pow(root.denom(), degree) == *big.denom();
        is_exact.then(|| root.into())
    }

    pub fn power(&self, exponent: &Self) -> Result<Self, Undefined> {
        if self.is_zero() && exponent.is_negative() {
            return Err(Undefined::DivisionByZero);
        }
        if exponent.is_whole() {
            return self.whole_power(exponent);
        }
        if self.is_negative() {
            return Err(Undefined::NotReal);
        }
        let fraction = exponent.to_big();
        let degree = fraction.denom().to_u32().filter(|degree| u64::from(*degree) <= MAX_NUMBER_BITS);
        match degree.and_then(|degree| self.exact_root(degree)) {
            Some(root) => root.whole_power(&fraction.numer().clone().into()),
            None => approximate(libm::pow(as_double(self)?, as_double(exponent)?)),
        }
    }

    fn whole_power(&self, exponent: &Self) -> Result<Self, Undefined> {
        if exponent.is_zero() {
            return Ok(Self::ONE);
        }
        if self.is_zero() || self.abs() == Self::ONE {
            let is_odd = exponent.to_big().numer().bit(0);
            return Ok(if is_odd { self.clone() } else { self.abs() });
        }
        // A power that is sure to be over the limit is refused before it is worked out.
        let may_fit =
            |times: &i64| times.unsigned_abs().saturating_mul(self.bit_length() - 1) <= MAX_NUMBER_BITS;
        let times = exponent.to_i64().filter(may_fit).ok_or(Undefined::TooLarge)?;
        Self::from(Pow::pow(&*self.to_big(), times as i32)).within_limit()
    }
}
