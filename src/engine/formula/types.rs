//! The types of a formula's values.

use super::builtins::Builtin;
use super::syntax::Name;
use crate::schema::{Field, FieldKind};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Bool,
    Text(KnownText),
    List(Arc<Type>),
    Record(Arc<[(String, Type)]>),
    /// A low end, a high end and a step. A range is turned into a list only where it must be.
    Range,
    /// This variant and the next three hold an index into `Checked::tables`.
    Table(usize),
    Row(usize),
    /// A whole column, which only `interpolate` takes.
    Column {
        table: usize,
        column: usize,
    },
    /// A cell that has not been read yet. Each use of it decides what type it is read as.
    Cell {
        table: usize,
        column: usize,
    },
    /// One of these functions. Which one it is may depend on the reading.
    Function(Arc<[Function]>),
    /// A type that the checker has yet to work out. None is left in a checked tree.
    Open(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// A function of the formula's own, by the index of its definition.
    Defined(usize),
    Builtin(&'static Builtin),
}

/// What is known of a text while checking, so that a misspelt choice can be caught.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KnownText {
    Any,
    /// The text comes from an input that has a list of choices.
    Choice {
        input: Arc<str>,
        choices: Arc<[Arc<str>]>,
    },
    /// The text is one of these, which are written in the formula.
    Written(Arc<[Name]>),
}

impl Type {
    pub const TEXT: Self = Self::Text(KnownText::Any);

    pub fn list_of(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn of_field(field: &Field) -> Self {
        match &field.kind {
            FieldKind::Int | FieldKind::Number => Self::Number,
            FieldKind::Bool => Self::Bool,
            FieldKind::Text => Self::TEXT,
            FieldKind::Choice(choices) => {
                Self::Text(KnownText::Choice { input: field.name.as_str().into(), choices: choices.clone() })
            }
            FieldKind::List(item) => Self::list_of(Self::of_field(item)),
            FieldKind::Record(fields) => {
                Self::Record(fields.iter().map(|field| (field.name.clone(), Self::of_field(field))).collect())
            }
        }
    }

    /// The kind that a table's cell is parsed as to get this type, if a cell can have this type at all.
    pub fn cell_kind(&self) -> Option<FieldKind> {
        match self {
            Self::Number => Some(FieldKind::Number),
            Self::Bool => Some(FieldKind::Bool),
            Self::Text(_) => Some(FieldKind::Text),
            Self::List(item) if !matches!(**item, Self::List(_)) => {
                Some(FieldKind::List(Box::new(Field::new("item", item.cell_kind()?))))
            }
            _ => None,
        }
    }

    /// The same type, without what is known about which texts a value may be.
    pub(super) fn general(&self) -> Self {
        match self {
            Self::Text(_) => Self::TEXT,
            Self::List(item) if matches!(**item, Self::Text(_)) => Self::list_of(Self::TEXT),
            _ => self.clone(),
        }
    }

    /// The position of a field in a record of this type.
    pub fn position_of(&self, field: &str) -> usize {
        let Self::Record(fields) = self else { return 0 };
        fields.iter().position(|(name, _)| name == field).unwrap_or(0)
    }

    /// Whether a value of this type names a part of the formula, and is not data that a reading could hold.
    pub(super) fn is_reference(&self) -> bool {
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
