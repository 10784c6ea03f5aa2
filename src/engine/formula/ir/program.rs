//! A block of operations, with what is needed to speak of its results.

use super::ops::Block;
use crate::base::problem::Place;
use crate::formula::checked::Cases;
use crate::formula::checked::Checked;
use crate::formula::lanes::Symbols;
use crate::formula::load::Formula;
use crate::formula::syntax::Span;
use crate::number::Model;
use crate::schema::Choices;
use crate::schema::Schema;
use std::sync::Arc;

/// For each key of a lookup, or the subject of a match: the texts that it knows, if it is a text.
pub type KnownTexts = Arc<[Option<Arc<[Arc<str>]>>]>;

/// Where an operation was written, and in which definition.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub span: Span,
    pub within: Option<usize>,
    pub known_texts: KnownTexts,
    /// For a match.
    pub cases: Cases,
}

/// A value that is the same in all the readings of a group.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub name: String,
    /// The input that holds it.
    pub input: usize,
    pub values: Choices,
    /// The inputs that tell its groups apart.
    pub by: Vec<usize>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Program {
    pub tree: Arc<Checked>,
    pub model: Model,
    pub block: Block,
    /// Those that the results depend on.
    pub unknowns: Vec<Unknown>,
    pub symbols: Arc<Symbols>,
    pub origins: Vec<Origin>,
}

impl Program {
    pub fn formula(&self) -> &Arc<Formula> {
        &self.tree.formula
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.tree.schema
    }

    /// Whether the results depend on this input.
    pub fn reads(&self, input: usize) -> bool {
        self.block.arguments().any(|own| own == input)
    }
}
