//! The places where `fit` may vary a formula. Each becomes a column, so one program runs every candidate.

use super::syntax::Span;
use crate::number::{Number, Rounding};
use crate::schema::Choices;

#[derive(Clone, Debug, Default)]
pub struct Freedom {
    pub rounding: bool,
    pub order: bool,
    /// In order of table, column and row.
    pub cells: Vec<VariedCell>,
    /// The definitions that may vary; all, where this is empty.
    pub only: Vec<String>,
}

/// A cell of one of the checked tree's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellAddress {
    pub table: usize,
    pub column: usize,
    pub row: usize,
}

#[derive(Clone, Debug)]
pub struct VariedCell {
    pub address: CellAddress,
    pub start: Number,
    pub choices: Choices,
}

#[derive(Clone, Debug)]
pub struct Knob {
    pub name: String,
    pub site: Site,
    pub settings: KnobSettings,
}

/// What a new setting changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A param's value.
    Param(Span),
    Cell(CellAddress),
    /// The name of a rounding function, where it is called.
    Rounding(Span),
    /// The body of a step or function, which a rounding may be put around.
    Result(Span),
    Pipeline(Span),
}

#[derive(Clone, Debug)]
pub enum KnobSettings {
    /// The column holds the value.
    Numbers { start: Number, choices: Choices },
    /// The column holds an index into these expressions.
    Options { start: usize, options: Vec<Span> },
    /// The column holds an index into `Rounding::ALL`.
    Roundings { start: Rounding },
    /// There is a column for each place, which holds the index of the stage that comes there.
    Orders { stages: Vec<Span> },
}

impl Knob {
    /// How many columns it takes.
    pub fn width(&self) -> usize {
        if let KnobSettings::Orders { stages } = &self.settings { stages.len() } else { 1 }
    }
}
