//! Why a lane has no value. A fault travels with the lane, and so reaches only what needs it.

use crate::number::Undefined;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Undefined(Undefined),
    /// With the symbol of the input's, field's or column's name.
    Blank(u32),
    NoRow(Option<Culprit>),
    NoArm(Option<Culprit>),
    EmptyList,
    ZeroStep,
    /// No error of the formula's, but a refusal to go on.
    TooMuchWork,
}

/// The key that no row has, or the subject that no arm takes, where it is a text or a small whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Culprit {
    /// Which of the keys it is.
    pub position: u8,
    pub code: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub cause: Cause,
    /// An index into the origins of the program.
    pub origin: u32,
}

impl Fault {
    pub fn new(cause: Cause, origin: u32) -> Self {
        Self { cause, origin }
    }
}
