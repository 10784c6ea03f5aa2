//! One value of a reading, after it has been read.

use super::{Field, Kind};
use crate::base::names::fold;
use crate::base::wording::joined;
use crate::number::{Number, Steps};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Cell {
    Blank,
    Number(Number),
    Bool(bool),
    Text(Arc<str>),
    List(Arc<[Cell]>),
    /// Named, so that a report can show it without the schema.
    Record(Arc<[(String, Cell)]>),
    /// `210..214`; an observed bound such as `>=212` has one end.
    Between(Option<Number>, Option<Number>),
    /// `?`: any value that the field declares.
    Unknown,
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
            Self::Bool(flag) => Some(i64::from(*flag).into()),
            _ => None,
        }
    }

    /// The form in which equal values are identical, whatever their spelling.
    pub fn folded(&self) -> Self {
        match self {
            Self::Text(text) => Self::Text(fold(text).into()),
            Self::List(items) => Self::List(items.iter().map(Self::folded).collect()),
            Self::Record(fields) => {
                Self::Record(fields.iter().map(|(name, cell)| (name.clone(), cell.folded())).collect())
            }
            other => other.clone(),
        }
    }

    /// As `Display`, but with long numbers cut short.
    pub fn brief(&self) -> String {
        match self {
            Self::Number(number) => number.brief(),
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
            Self::Bool(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => f.write_str(&joined(items.iter(), "; ")),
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

/// The values that something may take, without listing a long range.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choices {
    Steps(Steps),
    Listed(Vec<Cell>),
}

impl Choices {
    pub fn count(&self) -> u64 {
        match self {
            Self::Steps(steps) => steps.count,
            Self::Listed(cells) => cells.len() as u64,
        }
    }

    pub fn nth(&self, index: u64) -> Cell {
        match self {
            Self::Steps(steps) => Cell::Number(steps.nth(index)),
            Self::Listed(cells) => cells[index as usize].clone(),
        }
    }

    pub fn position(&self, cell: &Cell) -> Option<u64> {
        match (self, cell) {
            (Self::Steps(steps), Cell::Number(number)) => steps.position(number),
            (Self::Steps(_), _) => None,
            (Self::Listed(cells), _) => cells.iter().position(|own| own == cell).map(|index| index as u64),
        }
    }

    /// How many combinations these make, saturating.
    pub fn combinations(all: &[Self]) -> u64 {
        all.iter().fold(1, |count, choices| count.saturating_mul(choices.count()))
    }

    /// The combination with this number, counting with the last varying fastest.
    pub fn combination(all: &[Self], mut index: u64) -> Vec<Cell> {
        let mut cells = vec![Cell::Blank; all.len()];
        for (cell, choices) in cells.iter_mut().zip(all).rev() {
            *cell = choices.nth(index % choices.count());
            index /= choices.count();
        }
        cells
    }
}

impl Field {
    /// Every value that the config allows, where they can be counted.
    pub fn declared(&self) -> Option<Choices> {
        match &self.kind {
            Kind::Bool => Some(Choices::Listed(vec![Cell::Bool(false), Cell::Bool(true)])),
            Kind::Choice(values) => Some(Choices::Listed(values.iter().cloned().map(Cell::Text).collect())),
            Kind::Int => Steps::new(self.min.as_ref()?, self.max.as_ref()?, &Number::ONE).map(Choices::Steps),
            _ => None,
        }
    }

    /// The values that a cell of this input may stand for: one, unless it is hidden.
    pub fn possible(&self, cell: &Cell) -> Choices {
        let hidden = match cell {
            Cell::Unknown => self.declared(),
            Cell::Between(Some(low), Some(high)) => Steps::new(low, high, &Number::ONE).map(Choices::Steps),
            _ => None,
        };
        hidden.unwrap_or_else(|| Choices::Listed(vec![cell.clone()]))
    }
}
