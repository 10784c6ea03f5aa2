//! Why a lane has no value. A fault travels with the lane, and so reaches only what needs it.

use crate::base::limits;
use crate::base::wording::counted;
use crate::number::Number;
use crate::number::Undefined;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Undefined(Undefined),
    /// With the symbol of the input's, field's or column's name.
    Blank(i64),
    /// The same for `previous`, where the row before has a blank or a bound.
    Unrecorded(i64),
    NoRow(Option<Culprit>),
    NoArm(Option<Culprit>),
    /// The number is below the first key of a table.
    BelowKeys(Option<Culprit>),
    EmptyList,
    BadIndex(BadIndex),
    ZeroStep,
    BadOdds(BadOdds),
    /// No error of the formula's, but a refusal to go on.
    Past(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadIndex {
    Fraction,
    BelowOne,
    PastTheEnd { position: Option<u32>, items: u32 },
}

impl BadIndex {
    pub fn whatever_the_list(position: &Number) -> Option<Self> {
        if position.is_whole() {
            (*position < Number::ONE).then_some(Self::BelowOne)
        } else {
            Some(Self::Fraction)
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Fraction => "the position of an item must be a whole number".into(),
            Self::BelowOne => {
                "items count from 1: the first is list[1], and the last list[count(list)]".into()
            }
            Self::PastTheEnd { position, items } => {
                let item = position.map_or("such item".into(), |position| format!("item {position}"));
                format!("there is no {item}, since the list has {}", counted(items, "item"))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadOdds {
    ChanceBelowZero,
    ChanceAboveOne,
    Tries,
    NegativeWeight,
    NoWeight,
    Lengths { items: u32, weights: u32 },
}

impl BadOdds {
    pub fn describe(self) -> String {
        match self {
            Self::ChanceBelowZero => "a chance is from 0 to 1, and this one is below 0".into(),
            Self::ChanceAboveOne => "a chance is from 0 to 1 (25% is 0.25), and this one is above 1".into(),
            Self::Tries => "the number of tries must be a whole number from 0 to 10^12".into(),
            Self::NegativeWeight => "a weight is negative".into(),
            Self::NoWeight => "every weight is 0".into(),
            Self::Lengths { items, weights } => {
                format!(
                    "each item needs one weight, and this has {} and {}",
                    counted(items, "item"),
                    counted(weights, "weight")
                )
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Operations,
    OperationsOverDraws,
    Draws,
    States,
}

impl Limit {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Operations => limits::TOO_MANY_OPERATIONS,
            Self::OperationsOverDraws => limits::TOO_MUCH_DRAWING,
            Self::Draws => limits::TOO_MANY_DRAWS,
            Self::States => limits::TOO_MANY_STATES,
        }
    }
}

/// The key that no row has, or the subject that no arm takes, where it is a text or a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Culprit {
    /// Which of the keys it is.
    pub position: u8,
    pub code: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub cause: Cause,
    /// An index into the origins of the program.
    pub origin: u32,
}

impl Fault {
    pub fn new(cause: Cause, origin: u32) -> Self {
        Self { cause, origin }
    }
}
