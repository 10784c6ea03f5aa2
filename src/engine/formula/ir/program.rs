//! A compiled formula, with what is needed to explain its results.

use super::ops::Block;
use crate::base::problem::Place;
use crate::formula::checked::{Cases, Checked};
use crate::formula::lanes::{OriginId, Symbols};
use crate::formula::load::Formula;
use crate::formula::syntax::Span;
use crate::number::NumberModel;
use crate::schema::{Choices, Schema};
use std::sync::Arc;

/// The texts that an error can suggest, for each key of a lookup or for the one subject of a match.
/// A key that is not a text has None.
pub type KnownTexts = Arc<[Option<Arc<[Arc<str>]>>]>;

/// Where an operation was written, and what else its errors need to say.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub span: Span,
    /// The index of the definition that it is in.
    pub definition: Option<usize>,
    pub known_texts: KnownTexts,
    /// What the cases stand for, if the operation is a match.
    pub cases: Cases,
}

/// A value that no reading gives, but that is the same in all the readings of a group.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub name: String,
    /// The input that holds it.
    pub input: usize,
    /// What it may be.
    pub values: Choices,
    /// The inputs that tell its groups apart.
    pub by: Vec<usize>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Program {
    pub tree: Arc<Checked>,
    pub model: NumberModel,
    pub block: Block,
    /// The unknowns that the results depend on.
    pub unknowns: Vec<Unknown>,
    /// The texts that are written in the formula and its tables.
    pub symbols: Arc<Symbols>,
    pub(crate) origins: Vec<Origin>,
}

impl Program {
    pub fn formula(&self) -> &Arc<Formula> {
        &self.tree.formula
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.tree.schema
    }

    pub(crate) fn origin(&self, id: OriginId) -> &Origin {
        &self.origins[id as usize]
    }

    /// Whether the results depend on this input.
    pub fn reads(&self, input: usize) -> bool {
        self.block.arguments().any(|argument| argument == input)
    }
}
