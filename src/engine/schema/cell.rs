//! One value of a reading, after it has been read.

use crate::base::names::{fold_text, text_code};
use crate::base::wording::joined;
use crate::number::Number;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// `==` and hashing compare how a value was written, not only what it is: `0.50` differs from `0.5`, and `Fire` from
/// `fire`. To ask whether two cells hold the same value, compare their [`Cell::folded`] forms.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cell {
    Blank,
    Number(Number),
    Bool(bool),
    Text(Arc<str>),
    List(Arc<[Cell]>),
    /// One item of a list that has several fields. It holds their names, so that a report can show it without the schema.
    Record(Arc<[(String, Cell)]>),
    /// A range such as `210..214`. A bound such as `>=212` has only one of the ends.
    Between(Option<Number>, Option<Number>),
    /// A value seen that the game rounded or cut for display, so that the true value is only near it.
    Shown(Box<WrittenNumber>),
    /// A value seen that is not whole and was written with a last digit of 0, as `0.50` and `10%` are.
    ///
    /// It is an ordinary, exact number. It has a variant to itself only because the default tolerance depends on the
    /// last digit written, which the number alone does not tell.
    ///
    /// **It is not `==` to the `Cell::Number` of the same value, and the pattern `Cell::Number(_)` does not match it.**
    /// So read a value seen with [`Cell::number`], and call [`Cell::without_trailing_zero`] before comparing or hashing
    /// it. Only values seen take this form, and only for an output with the default tolerance.
    NumberWithTrailingZero(Box<WrittenNumber>),
    /// `?`, which stands for any of the values that the field declares.
    Unknown,
}

/// A number, with the precision that it was written to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WrittenNumber {
    pub value: Number,
    /// What the last digit stands for: 0.01 in `0.50`, and 100 in `8.5k`. It is 0 for a fraction such as `1/3`.
    pub step: Number,
}

impl Cell {
    /// Whether the cell stands for several possible values, as a range, a bound or `?` does.
    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::Between(..) | Self::Unknown)
    }

    /// Whether the cell is blank, or is a list with no items.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Blank => true,
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }

    /// The cell's number, however it was written. Yes and no count as 1 and 0.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Shown(written) | Self::NumberWithTrailingZero(written) => Some(written.value.clone()),
            Self::Bool(flag) => Some(i64::from(*flag).into()),
            _ => None,
        }
    }

    /// Turns both a shown value and a number with a trailing zero into a `Cell::Number`. Other cells stay as they are.
    pub fn into_plain_number(self) -> Self {
        match self {
            Self::Shown(written) | Self::NumberWithTrailingZero(written) => Self::Number(written.value),
            cell => cell,
        }
    }

    /// Turns `0.50` into the `Cell::Number` 0.5, so that the two are equal. Other cells stay as they are.
    pub fn without_trailing_zero(self) -> Self {
        match self {
            Self::NumberWithTrailingZero(written) => Self::Number(written.value),
            cell => cell,
        }
    }

    /// The number that a prediction is compared with. For a text, that is its [`text_code`].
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
            cell => cell.clone().without_trailing_zero(),
        }
    }

    /// As `Display`, but with long numbers cut short.
    pub fn brief(&self) -> String {
        match self {
            Self::Number(number) => number.brief(),
            Self::Shown(shown) => shown.value.brief(),
            Self::NumberWithTrailingZero(written) => as_displayed(&written.value, &written.step),
            Self::List(items) => format!("[{}]", joined(items.iter().map(Self::brief), "; ")),
            Self::Blank => "blank".to_owned(),
            cell => cell.to_string(),
        }
    }
}

/// Writes the cell as a contributor would type it.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Shown(written) | Self::NumberWithTrailingZero(written) => written.value.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => f.write_str(&list_text(items.iter().map(Self::to_string).collect())),
            Self::Record(fields) => {
                let cells = fields.iter().map(|(_, cell)| cell).filter(|cell| !cell.is_empty());
                f.write_str(&joined(cells, " "))
            }
            Self::Between(Some(low), Some(high)) => write!(f, "{low}..{high}"),
            Self::Between(Some(low), None) => write!(f, ">={low}"),
            Self::Between(None, Some(high)) => write!(f, "<={high}"),
            Self::Between(None, None) | Self::Unknown => f.write_str("?"),
        }
    }
}

/// Writes a list's items as one cell. A lone item with a comma gets a semicolon too, or it would be read back as two.
pub fn list_text(items: Vec<String>) -> String {
    match &items[..] {
        [only] if only.contains(',') => format!("{only};"),
        _ => items.join("; "),
    }
}

/// Writes a number down to the digit that stands for `step`. So 0.5 with a step of 0.01 is `0.50`, and 8500 with a step
/// of 100 is `85e2`.
pub fn as_displayed(value: &Number, step: &Number) -> String {
    match step.decimal_places() {
        Some(0) if *step == Number::ONE => value.to_decimal(),
        Some(0) => {
            let digits = value.divided_by(step).unwrap_or(Number::ZERO);
            let exponent = step.to_decimal().len() - 1;
            format!("{digits}e{exponent}")
        }
        places => {
            let places = places.unwrap_or(0) as usize;
            let text = value.to_decimal();
            let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
            format!("{whole}.{decimals:0<places$}")
        }
    }
}
