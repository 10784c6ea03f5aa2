//! The types of a formula's values.

use super::builtins::Builtin;
use super::syntax::Name;
use crate::schema::{Field, Kind};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Bool,
    Text(Texts),
    List(Arc<Type>),
    Record(Arc<[(String, Type)]>),
    /// Its low end, high end and step, which are written out as a list only where they must be.
    Range,
    /// These four hold the table's index in the checked tree.
    Table(usize),
    Row(usize),
    /// All of a column, for `interpolate`.
    Column {
        table: usize,
        column: usize,
    },
    /// Not read yet: each use of a table's cell decides what it is read as.
    Cell {
        table: usize,
        column: usize,
    },
    /// One of these; which, may depend on the reading.
    Function(Arc<[Function]>),
    /// Not known yet. None is left in a checked tree.
    Open(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// By the index of its definition.
    Defined(usize),
    Builtin(&'static Builtin),
}

/// What is known of a text while checking, so that a misspelt choice can be caught.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Texts {
    Any,
    /// An input's name, and its choices.
    Choice(Arc<str>, Arc<[Arc<str>]>),
    Written(Arc<[Name]>),
}

impl Type {
    pub const TEXT: Self = Self::Text(Texts::Any);

    pub fn list_of(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn of_field(field: &Field) -> Self {
        match &field.kind {
            Kind::Int | Kind::Number => Self::Number,
            Kind::Bool => Self::Bool,
            Kind::Text => Self::TEXT,
            Kind::Choice(values) => Self::Text(Texts::Choice(field.name.as_str().into(), values.clone())),
            Kind::List(item) => Self::list_of(Self::of_field(item)),
            Kind::Record(fields) => {
                Self::Record(fields.iter().map(|field| (field.name.clone(), Self::of_field(field))).collect())
            }
        }
    }

    /// What a table's cell is parsed as, where it can be read as this type at all.
    pub fn cell_kind(&self) -> Option<Kind> {
        match self {
            Self::Number => Some(Kind::Number),
            Self::Bool => Some(Kind::Bool),
            Self::Text(_) => Some(Kind::Text),
            Self::List(item) if !matches!(**item, Self::List(_)) => {
                Some(Kind::List(Box::new(Field::new("item", item.cell_kind()?))))
            }
            _ => None,
        }
    }

    /// Without what was known of one value's texts.
    pub fn general(&self) -> Self {
        match self {
            Self::Text(_) => Self::TEXT,
            Self::List(item) if matches!(**item, Self::Text(_)) => Self::list_of(Self::TEXT),
            other => other.clone(),
        }
    }

    /// Of one of a record's fields.
    pub fn position_of(&self, field: &str) -> usize {
        let Self::Record(fields) = self else { return 0 };
        fields.iter().position(|(name, _)| name == field).unwrap_or(0)
    }

    /// Whether it stands for a part of the formula, and not for something that a reading has.
    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Function(_) | Self::Table(_) | Self::Column { .. })
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Self::Number | Self::Open(_) => "a number",
            Self::Bool => "a condition",
            Self::Text(_) => "text",
            Self::List(item) => match **item {
                Self::Number => "a list of numbers",
                Self::Bool => "a list of conditions",
                Self::Text(_) => "a list of texts",
                Self::Record(_) => "a list of records",
                _ => "a list",
            },
            Self::Record(_) => "a record",
            Self::Range => "a range",
            Self::Table(_) => "a table",
            Self::Row(_) => "a table's row",
            Self::Column { .. } => "a table's column",
            Self::Cell { .. } => "a table's cell",
            Self::Function(_) => "a function",
        }
    }
}
