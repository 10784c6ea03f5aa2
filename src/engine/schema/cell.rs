//! One value of a reading, after it has been read.

use crate::base::names::fold_text;
use crate::base::names::text_code;
use crate::base::wording::joined;
use crate::number::Number;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cell {
    Blank,
    Number(Number),
    Bool(bool),
    Text(Arc<str>),
    List(Arc<[Cell]>),
    /// Named, so that a report can show it without the schema.
    Record(Arc<[(String, Cell)]>),
    /// `210..214`; an observed bound such as `>=212` has one end.
    Between(Option<Number>, Option<Number>),
    Shown(Box<Displayed>),
    /// A value seen that was written with a last digit of 0, as `0.50` and `10%` are. That digit sets the default tolerance.
    /// It does not equal the same `Number`, so compare cells through `unpadded`.
    Padded(Box<Displayed>),
    /// `?`: any value that the field declares.
    Unknown,
}

/// A value seen as the game displayed it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Displayed {
    pub value: Number,
    /// What its last digit stands for.
    pub step: Number,
}

impl Cell {
    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::Between(..) | Self::Unknown)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Blank => true,
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Yes and no count as 1 and 0.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Shown(shown) | Self::Padded(shown) => Some(shown.value.clone()),
            Self::Bool(flag) => Some(i64::from(*flag).into()),
            _ => None,
        }
    }

    /// A value that was only displayed, as the number that it reads as.
    pub fn plain(self) -> Self {
        if let Self::Shown(shown) = &self { Self::Number(shown.value.clone()) } else { self.unpadded() }
    }

    /// `0.50` as `0.5`, so that the two are equal.
    pub fn unpadded(self) -> Self {
        if let Self::Padded(padded) = &self { Self::Number(padded.value.clone()) } else { self }
    }

    /// The number that a prediction is held against: for a text, its code.
    pub fn code(&self) -> Option<Number> {
        if let Self::Text(text) = self { Some(text_code(text).into()) } else { self.number() }
    }

    /// The form in which equal values are identical, whatever their spelling.
    pub fn folded(&self) -> Self {
        match self {
            Self::Text(text) => Self::Text(fold_text(text).into()),
            Self::List(items) => Self::List(items.iter().map(Self::folded).collect()),
            Self::Record(fields) => {
                Self::Record(fields.iter().map(|(name, cell)| (name.clone(), cell.folded())).collect())
            }
            other => other.clone().unpadded(),
        }
    }

    /// As `Display`, but with long numbers cut short.
    pub fn brief(&self) -> String {
        match self {
            Self::Number(number) => number.brief(),
            Self::Shown(shown) => shown.value.brief(),
            Self::Padded(padded) => as_displayed(&padded.value, &padded.step),
            Self::List(items) => format!("[{}]", joined(items.iter().map(Self::brief), "; ")),
            Self::Blank => "blank".to_owned(),
            other => other.to_string(),
        }
    }
}

/// As a contributor would type it.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Shown(shown) | Self::Padded(shown) => shown.value.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => f.write_str(&list_text(items.iter().map(Self::to_string).collect())),
            Self::Record(fields) => {
                f.write_str(&joined(fields.iter().map(|(_, cell)| cell).filter(|cell| !cell.is_empty()), " "))
            }
            Self::Between(Some(low), Some(high)) => write!(f, "{low}..{high}"),
            Self::Between(Some(low), None) => write!(f, ">={low}"),
            Self::Between(None, Some(high)) => write!(f, "<={high}"),
            Self::Between(None, None) | Self::Unknown => f.write_str("?"),
        }
    }
}

/// Items as one cell. A lone item with a comma gets a semicolon too, or it would be read back as two.
pub fn list_text(items: Vec<String>) -> String {
    match &items[..] {
        [only] if only.contains(',') => format!("{only};"),
        _ => items.join("; "),
    }
}

/// With the last digit where it was typed.
pub fn as_displayed(value: &Number, step: &Number) -> String {
    let digits = value.divided_by(step).unwrap_or(Number::ZERO);
    match step.decimal_places() {
        Some(0) if *step == Number::ONE => value.to_decimal(),
        Some(0) => format!("{digits}e{}", step.to_decimal().len() - 1),
        places => {
            let (text, places) = (value.to_decimal(), places.unwrap_or(0) as usize);
            let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
            format!("{whole}.{decimals:0<places$}")
        }
    }
}
