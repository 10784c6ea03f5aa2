//! What a suite's readings hold, and how one typed cell is read.

mod cell;
mod json;
mod lists;
mod numerals;
mod parse;

pub(crate) use cell::{Cell, Choices};
pub(crate) use json::AsJson;
pub(crate) use numerals::{Decimal, Style};
pub(crate) use parse::{Raw, parse_flag};

use crate::base::names::fold;
use crate::number::Number;
use std::path::PathBuf;
use std::sync::Arc;

/// Columns that every suite has, beside its own.
pub(crate) const REMARK_COLUMNS: [&str; 4] = ["disputed", "note", "by", "link"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub inputs: Vec<Field>,
    pub outputs: Vec<Output>,
    /// The columns that together name a reading.
    pub id: Vec<String>,
}

impl Schema {
    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == name)
    }

    /// The input that a typed column name stands for.
    pub fn input_called(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.answers_to(name))
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.name.as_str())
    }

    pub fn output_names(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|output| output.field.name.as_str())
    }

    /// The inputs that have a lookup, each after any that it takes as a key; or one in a circle.
    pub fn lookup_order(&self) -> Result<Vec<usize>, usize> {
        let mut waiting: Vec<usize> =
            (0..self.inputs.len()).filter(|i| self.inputs[*i].lookup.is_some()).collect();
        let mut order = Vec::new();
        while let Some(first) = waiting.first() {
            let keys = |input: usize| self.inputs[input].lookup.iter().flat_map(|lookup| &lookup.by);
            let ready = waiting.iter().position(|input| keys(*input).all(|key| !waiting.contains(key)));
            let ready = ready.ok_or(*first)?;
            order.push(waiting.remove(ready));
        }
        Ok(order)
    }

    /// Inputs, then outputs: the order of a batch's columns.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().chain(self.outputs.iter().map(|output| &output.field))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub kind: Kind,
    pub aliases: Vec<String>,
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub unit: Option<String>,
    pub default: Option<Cell>,
    pub optional: bool,
    /// Typed by a formula's use of it, with no config to say that its column may be left out.
    pub inferred: bool,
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
            min: None,
            max: None,
            unit: None,
            default: None,
            optional: false,
            inferred: false,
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
pub(crate) struct Lookup {
    pub path: PathBuf,
    pub name: String,
    /// The inputs that are the table's keys.
    pub by: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub field: Field,
    pub tolerance: Tolerance,
    /// The input that this output equals when nothing happened.
    pub baseline: Option<usize>,
}

impl Output {
    pub fn new(field: Field, tolerance: Tolerance) -> Self {
        // Yes and no count as 1 and 0, and one is never nearly the other.
        let tolerance = if field.kind == Kind::Bool { Tolerance::Absolute(Number::ZERO) } else { tolerance };
        Self { field, tolerance, baseline: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tolerance {
    Absolute(Number),
    /// Of the observed value.
    Percent(Number),
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::Absolute(3.into())
    }
}

impl Tolerance {
    /// How far from this observed value is still lenient.
    pub fn around(&self, observed: &Number) -> Number {
        match self {
            Self::Absolute(most) => most.clone(),
            Self::Percent(most) => &(most * &observed.abs()) * &Number::ratio(1, 100),
        }
    }
}

impl std::str::FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percent = text.trim().strip_suffix('%');
        let amount =
            percent.unwrap_or(text).trim().parse::<Number>().ok().filter(|amount| !amount.is_negative());
        let amount = amount
            .ok_or("a tolerance is a number of 0 or more, such as 3 or 0.01, or a share such as \"1%\"")?;
        Ok(if percent.is_some() { Self::Percent(amount) } else { Self::Absolute(amount) })
    }
}

impl std::fmt::Display for Tolerance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Absolute(amount) => write!(f, "{amount}"),
            Self::Percent(amount) => write!(f, "{amount}%"),
        }
    }
}
