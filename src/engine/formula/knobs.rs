//! A knob is one thing in a formula that `fit` may vary: a param, a table's cell, a rounding, or the order of a
//! pipeline. Each knob is compiled as a further input column, so that one program runs every candidate.

use super::syntax::Span;
use crate::number::{Number, Rounding};
use crate::schema::Choices;

/// What `fit` may vary besides the params.
#[derive(Clone, Debug, Default)]
pub struct Freedom {
    /// Whether roundings may be changed and added.
    pub rounding: bool,
    /// Whether the stages of pipelines may change places.
    pub order: bool,
    /// The cells that may vary, sorted by their addresses.
    pub cells: Vec<VariedCell>,
    /// The names of the definitions that may vary. If this is empty, all of them may.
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
    /// The value that the table has.
    pub start: Number,
    pub choices: Choices,
}

#[derive(Clone, Debug)]
pub struct Knob {
    pub name: String,
    pub site: Site,
    pub settings: KnobSettings,
}

/// The part of the formula or of a table that must be rewritten when a knob is given a new setting.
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

/// The settings that a knob may have. `start` is the one that the formula is written with.
#[derive(Clone, Debug)]
pub enum KnobSettings {
    /// The column holds the value.
    Numbers { start: Number, choices: Choices },
    /// The column holds an index into these expressions.
    Options { start: usize, options: Vec<Span> },
    /// The column holds an index into `Rounding::ALL`.
    Roundings { start: Rounding },
    /// There is a column for each place in the pipeline, which holds the index of the stage that comes there.
    Orders { stages: Vec<Span> },
}

impl KnobSettings {
    /// Whether the column holds a param or a cell that is a whole number at every setting.
    pub(super) fn are_whole_numbers(&self) -> bool {
        matches!(self, Self::Numbers { start, choices } if start.is_whole() && choices.are_whole())
    }
}

impl Knob {
    /// How many columns it takes.
    pub fn width(&self) -> usize {
        if let KnobSettings::Orders { stages } = &self.settings { stages.len() } else { 1 }
    }
}
