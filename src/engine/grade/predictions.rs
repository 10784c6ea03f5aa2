//! Where a version's predictions come from: a formula, or answers that were recorded beforehand.

use super::compiled::CompiledFormula;
use super::vocabulary::Vocabulary;
use crate::columns::Column;
use crate::formula::{Runs, Sink, Symbols};
use crate::schema::Schema;
use std::sync::Arc;

/// The answers of a version that is not a formula, such as Lua or a command. They must be taken in the order in which
/// they were asked for.
pub trait Recorded {
    /// Gives the next answers to `sink`, as the outcomes of these rows.
    fn outcomes(&mut self, rows: &[usize], sink: Sink);

    /// The texts among the answers taken so far.
    fn symbols(&self) -> Arc<Symbols>;
}

pub enum Predictions<'a> {
    Formula(&'a CompiledFormula),
    Recorded(&'a mut dyn Recorded),
}

impl<'a> Predictions<'a> {
    /// Gives `sink` every outcome of these rows, out of the `count` rows in `inputs`. The results in the outcomes are
    /// numbered as the suite's outputs are.
    pub fn outcomes(&mut self, inputs: &[Column], count: usize, rows: &[usize], runs: Runs, sink: Sink) {
        match self {
            Self::Formula(compiled) => compiled.outcomes(inputs, count, rows, runs, sink),
            Self::Recorded(answers) => answers.outcomes(rows, sink),
        }
    }

    /// The texts that may be among the outcomes asked for so far with these inputs.
    pub fn vocabulary(&self, schema: &Schema, inputs: &[Column]) -> Vocabulary {
        let version_texts = match self {
            Self::Formula(compiled) => compiled.program.symbols.clone(),
            Self::Recorded(answers) => answers.symbols(),
        };
        Vocabulary::new(schema, version_texts, inputs)
    }

    pub fn formula(&self) -> Option<&'a CompiledFormula> {
        if let Self::Formula(compiled) = self { Some(compiled) } else { None }
    }
}
