//! The built-in functions that take two numbers, other than the arithmetic operators.

use super::irrational::exact_atan2;
use super::{Number, NumberModel, Rounding, Undefined};
use crate::base::limits::MAX_NUMBER_BITS;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryFunction {
    Bits(BitOperation),
    Atan2,
    /// Rounds the first number to as many significant digits as the second says.
    Significant,
}

/// An operation on whole numbers of any size. Negative ones are taken in two's complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOperation {
    Xor,
    And,
    Or,
    ShiftLeft,
    ShiftRight,
}

impl BinaryFunction {
    pub fn of_exact(self, a: &Number, b: &Number) -> Result<Number, Undefined> {
        match self {
            Self::Bits(operation) => operation.of(a, b),
            Self::Atan2 => exact_atan2(a, b),
            Self::Significant => {
                let digits =
                    b.as_decimal_places().filter(|digits| *digits > 0).ok_or(Undefined::BadDigitCount)?;
                a.significant_by(Rounding::HalfUp, digits).within_limit()
            }
        }
    }

    pub fn of_floats(self, model: NumberModel, a: f64, b: f64) -> Result<f64, Undefined> {
        if self == Self::Atan2 {
            // Adding zero turns -0.0 into 0.0. Nothing else in a formula can tell the two apart, so `atan2` must not.
            return Ok(model.round_to_precision(libm::atan2(a + 0.0, b + 0.0)));
        }
        let exact = |float| Number::from_f64_exactly(float).ok_or(Undefined::Overflow);
        let result = model.nearest_float(&self.of_exact(&exact(a)?, &exact(b)?)?);
        let mantissa_bits =
            if model == NumberModel::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        let may_have_lost_bits = |float: f64| float.abs() >= (1_u64 << mantissa_bits) as f64;
        if matches!(self, Self::Bits(_)) && [a, b, result].into_iter().any(may_have_lost_bits) {
            return Err(Undefined::BitsLost);
        }
        Ok(result)
    }
}

impl BitOperation {
    fn of(self, a: &Number, b: &Number) -> Result<Number, Undefined> {
        if let (Some(a), Some(b)) = (a.to_i64(), b.to_i64())
            && let Some(result) = self.of_small(a, b)
        {
            return Ok(result.into());
        }
        if !a.is_whole() || !b.is_whole() {
            return Err(Undefined::BitsOfFraction);
        }
        Number::from(self.of_big(a.to_big().numer(), b.to_big().numer())?).within_limit()
    }

    /// The result, or `None` if it cannot be worked out in machine integers.
    fn of_small(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Xor => Some(a ^ b),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::ShiftLeft => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
            Self::ShiftRight => a.checked_shr(b.try_into().ok()?),
        }
    }

    fn of_big(self, a: &BigInt, b: &BigInt) -> Result<BigInt, Undefined> {
        // Shifting by more than the limit gives the same result as shifting by the limit: no bits left, or too many.
        let shift = || b.to_u64().map_or(MAX_NUMBER_BITS, |bits| bits.min(MAX_NUMBER_BITS));
        Ok(match self {
            Self::Xor => a ^ b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::ShiftLeft | Self::ShiftRight if b.is_negative() => return Err(Undefined::NegativeShift),
            Self::ShiftLeft => a << shift(),
            Self::ShiftRight => a >> shift(),
        })
    }
}
