//! A fault says why a lane has no value. It travels with the lane, and so reaches only the results that need it.

use crate::base::limits;
use crate::base::wording::counted;
use crate::number::{Number, Undefined};

/// An index into a program's origins, which say where each operation was written.
pub type OriginId = u32;

/// The origin of what comes from no place in the formula, as an input does.
pub const NO_ORIGIN: OriginId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub cause: Cause,
    pub origin: OriginId,
}

impl Fault {
    pub fn new(cause: Cause, origin: OriginId) -> Self {
        Self { cause, origin }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Undefined(Undefined),
    /// An input, a field or a table's cell is blank. This holds the code of its name.
    Blank(i64),
    /// The row that `previous` reads has a blank or only a bound. This holds the code of the look back's name.
    Unrecorded(i64),
    NoRow(Option<MissingKey>),
    NoArm(Option<MissingKey>),
    /// The number is below the first key of a table.
    BelowKeys(Option<MissingKey>),
    EmptyList,
    BadIndex(BadIndex),
    ZeroStep,
    BadOdds(BadOdds),
    /// The formula made no error, but working the value out would take too much.
    OverLimit(Limit),
}

/// A key that no row has, or a subject that no arm takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MissingKey {
    /// Which of the table's keys it is.
    pub position: u8,
    /// The whole number, or the code of the text.
    pub code: i64,
}

impl MissingKey {
    /// None for a fraction, since a fault has no room for one.
    pub fn new(position: usize, value: &Number) -> Option<Self> {
        Some(Self { position: position.try_into().ok()?, code: value.to_i64()? })
    }
}

/// What is wrong with the position in `list[position]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadIndex {
    Fraction,
    BelowOne,
    /// The position is None if it is too large to hold here.
    PastTheEnd {
        position: Option<u32>,
        items: u32,
    },
}

impl BadIndex {
    /// What is wrong with this position however long the list is, if anything.
    pub fn for_any_list(position: &Number) -> Option<Self> {
        if !position.is_whole() {
            Some(Self::Fraction)
        } else if *position < Number::ONE {
            Some(Self::BelowOne)
        } else {
            None
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Fraction => "the position of an item must be a whole number".into(),
            Self::BelowOne => {
                "items are numbered from 1: the first is list[1], and the last is list[count(list)]".into()
            }
            Self::PastTheEnd { position, items } => {
                let item = position.map_or("such item".into(), |position| format!("item {position}"));
                format!("there is no {item}, since the list has {}", counted(items, "item"))
            }
        }
    }
}

/// What is wrong with the arguments of `random`, `happens` or `successes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadOdds {
    ChanceBelowZero,
    ChanceAboveOne,
    BadNumberOfTries,
    NegativeWeight,
    AllWeightsZero,
    LengthsDiffer { items: u32, weights: u32 },
}

impl BadOdds {
    pub fn describe(self) -> String {
        match self {
            Self::ChanceBelowZero => "a chance is from 0 to 1, and this one is below 0".into(),
            Self::ChanceAboveOne => "a chance is from 0 to 1 (25% is 0.25), and this one is above 1".into(),
            Self::BadNumberOfTries => "the number of tries must be a whole number from 0 to 10^12".into(),
            Self::NegativeWeight => "a weight is negative".into(),
            Self::AllWeightsZero => "every weight is 0".into(),
            Self::LengthsDiffer { items, weights } => {
                let items = counted(items, "item");
                let weights = counted(weights, "weight");
                format!("each item needs one weight, but this has {items} and {weights}")
            }
        }
    }
}

/// One of the limits on the work for a single reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Operations,
    OperationsOverDraws,
    ValuesOfOneDraw,
    Draws,
    States,
}

impl Limit {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Operations => limits::TOO_MANY_OPERATIONS,
            Self::OperationsOverDraws => limits::TOO_MANY_OPERATIONS_OVER_DRAWS,
            Self::ValuesOfOneDraw => limits::TOO_MANY_VALUES,
            Self::Draws => limits::TOO_MANY_DRAWS,
            Self::States => limits::TOO_MANY_STATES,
        }
    }
}
