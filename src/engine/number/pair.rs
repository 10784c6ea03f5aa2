//! Functions of two numbers that are no operators.

use super::irrational::exact_atan2;
use super::{Model, Number, Rounding, Undefined};
use crate::base::limits::NUMBER_BITS;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pair {
    Bits(BitOperation),
    Atan2,
    Significant,
}

/// On whole numbers of any size; a negative one is in two's complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOperation {
    Xor,
    And,
    Or,
    ShiftLeft,
    ShiftRight,
}

impl Pair {
    pub fn of_exact(self, a: &Number, b: &Number) -> Result<Number, Undefined> {
        match self {
            Self::Bits(operation) => operation.of(a, b),
            Self::Atan2 => exact_atan2(a, b),
            Self::Significant => {
                let digits = b.as_places().filter(|digits| *digits > 0).ok_or(Undefined::Digits)?;
                a.significant_by(Rounding::HalfUp, digits).within_limit()
            }
        }
    }

    pub fn of_floats(self, model: Model, a: f64, b: f64) -> Result<f64, Undefined> {
        if self == Self::Atan2 {
            // Adding zero takes the sign from a zero, which a formula cannot otherwise see.
            return Ok(model.narrow(libm::atan2(a + 0.0, b + 0.0)));
        }
        let exact = |float| Number::from_binary(float).ok_or(Undefined::Overflow);
        let result = model.float(&self.of_exact(&exact(a)?, &exact(b)?)?);
        let first_in_doubt = if model == Model::F32 { 1_u64 << 24 } else { 1 << 53 } as f64;
        if matches!(self, Self::Bits(_)) && [a, b, result].iter().any(|own| own.abs() >= first_in_doubt) {
            return Err(Undefined::BitsLost);
        }
        Ok(result)
    }
}

impl BitOperation {
    fn of(self, a: &Number, b: &Number) -> Result<Number, Undefined> {
        if let Some(result) = a.to_i64().zip(b.to_i64()).and_then(|(a, b)| self.of_small(a, b)) {
            return Ok(result.into());
        }
        if !a.is_whole() || !b.is_whole() {
            return Err(Undefined::BitsOfFraction);
        }
        Number::from(self.of_big(a.big().numer(), b.big().numer())?).within_limit()
    }

    /// None where machine integers will not do.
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
        // A longer shift gives what this one does: no bits left, or too many.
        let shift = || b.to_u64().map_or(NUMBER_BITS, |bits| bits.min(NUMBER_BITS));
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
