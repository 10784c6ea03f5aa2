//! One input or output: its type, its limits, and what a blank means.

use super::cell::Cell;
use super::choices::Choices;
use crate::base::names::fold;
use crate::number::{Number, Steps};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Int,
    Number,
    Bool,
    Text,
    Choice(Arc<[Arc<str>]>),
    List(Box<Field>),
    /// Only as the element of a list.
    Record(Vec<Field>),
}

impl Kind {
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int | Self::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::Choice(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Number => "number",
            Self::Bool => "bool",
            Self::Text => "text",
            Self::Choice(_) => "choice",
            Self::List(_) => "list",
            Self::Record(_) => "record",
        }
    }
}

/// What an input is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Ordinary,
    /// It stands in for the formula's step of the same name.
    Step,
    /// With no config, a column of a tally that no formula uses. It only tells the tally's rows apart.
    Heading,
    /// What `previous` or `since` finds in the rows before. It is named by the call.
    History,
    /// The value of a formula's `unknown`, once that is solved.
    Unknown,
}

impl Role {
    /// Whether a formula asked for the input, and no file has a column for it.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::History | Self::Unknown)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub aliases: Vec<String>,
    /// What players call it, and a sentence about it.
    pub label: Option<String>,
    pub help: Option<String>,
    pub min: Option<Number>,
    pub max: Option<Number>,
    /// For an unknown that the user gives: the numbers that it is declared with.
    pub unknown_values: Option<Choices>,
    pub unit: Option<String>,
    pub default: Option<Cell>,
    pub optional: bool,
    /// For an output: the game rounded or cut it for display.
    pub is_shown: bool,
    /// Typed by a formula's use of it, with no config.
    pub inferred: bool,
    pub role: Role,
    /// Even if its cells may be blank: with no config, a missing column is more likely a misspelt one.
    pub needs_column: bool,
    /// A JSON pointer, in its parts.
    pub from: Option<Vec<String>>,
    pub lookup: Option<Lookup>,
}

impl Field {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            aliases: Vec::new(),
            label: None,
            help: None,
            min: None,
            max: None,
            unknown_values: None,
            unit: None,
            default: None,
            optional: false,
            is_shown: false,
            inferred: false,
            role: Role::Ordinary,
            needs_column: false,
            from: None,
            lookup: None,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub fn answers_to(&self, name: &str) -> bool {
        let name = fold(name);
        self.names().any(|own| fold(own) == name)
    }

    pub fn is_percent(&self) -> bool {
        self.unit.as_deref() == Some("%")
    }

    /// Every value that the config allows, where they can be counted.
    pub fn declared(&self) -> Option<Choices> {
        match &self.kind {
            Kind::Bool => Some(Choices::Listed(vec![Cell::Bool(false), Cell::Bool(true)])),
            Kind::Choice(values) => Some(Choices::Listed(values.iter().cloned().map(Cell::Text).collect())),
            Kind::Int => Steps::new(self.min.as_ref()?, self.max.as_ref()?, &Number::ONE).map(Choices::Steps),
            _ => self.unknown_values.clone(),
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

    /// What a blank cell becomes; none where the field must be given.
    pub fn when_blank(&self) -> Option<Cell> {
        match (&self.default, &self.kind) {
            (Some(default), _) => Some(default.clone()),
            (None, Kind::List(_)) => Some(Cell::List([].into())),
            (None, _) => self.optional.then_some(Cell::Blank),
        }
    }
}

/// Fills a blank input from the table's column of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub path: PathBuf,
    pub name: String,
    /// The inputs that are the table's keys.
    pub by: Vec<usize>,
}
