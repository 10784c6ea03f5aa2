//! Why arithmetic has no answer.

use crate::base::limits::NUMBER_TOO_LARGE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Undefined {
    DivisionByZero,
    /// An exact number is over the limit on its size.
    TooLarge,
    /// A number is outside the range of floating point.
    Overflow,
    NotReal,
    NotWhole,
    /// A bit operation was given a fraction.
    BitsOfFraction,
    /// A bit operation met a float too large to hold every bit.
    BitsLost,
    NegativeShift,
    /// `significant` was asked for an impossible number of digits.
    BadDigitCount,
}

impl Undefined {
    pub fn describe(self) -> &'static str {
        match self {
            Self::DivisionByZero => "division by zero",
            Self::TooLarge => NUMBER_TOO_LARGE,
            Self::Overflow => "the number is outside the range of floating point",
            Self::NotReal => "the result is not a real number",
            Self::NotWhole => "a whole number is needed",
            Self::BitsOfFraction => {
                "a bit operation needs whole numbers, and is given a fraction; round it first"
            }
            Self::BitsLost => {
                "a bit operation meets a number too large for floating point to keep every bit; use `numbers exact`"
            }
            Self::NegativeShift => "a shift cannot be by a negative number of bits",
            Self::BadDigitCount => "the number of significant digits must be a whole number from 1 to 1233",
        }
    }
}
