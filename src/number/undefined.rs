//! Why arithmetic has no answer.

use crate::base::limits::TOO_LARGE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Undefined {
    DivisionByZero,
    TooLarge,
    Overflow,
    NotReal,
    NotWhole,
}

impl Undefined {
    pub fn describe(self) -> &'static str {
        match self {
            Self::DivisionByZero => "division by zero",
            Self::TooLarge => TOO_LARGE,
            Self::Overflow => "the number is outside the range of floating point",
            Self::NotReal => "the result is not a real number",
            Self::NotWhole => "a whole number is needed",
        }
    }
}
