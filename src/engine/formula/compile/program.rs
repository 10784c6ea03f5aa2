//! Compiles a whole formula.

use super::compiler::{Compiler, Options};
use super::limits::check_limits;
use super::unknowns::unknowns_of;
use crate::base::problem::Problems;
use crate::formula::checked::{Checked, Node, NodeKind};
use crate::formula::ir::{OpId, Program};
use crate::formula::knobs::Knob;
use std::sync::Arc;

/// Returns the program, and its knobs in the order of their columns.
pub fn compile(tree: &Arc<Checked>, options: Options) -> Result<(Program, Vec<Knob>), Problems> {
    let mut compiler = Compiler::new(tree, options);
    // Each step is compiled after those that it uses, so that a long chain of them needs no recursion.
    for &definition in &tree.names.order {
        if tree.steps[definition].is_some() {
            compiler.step(definition);
        }
    }
    let results: Vec<OpId> = tree.results.iter().map(|result| compiler.result(result)).collect();
    let Compiler { mut graph, symbols, origins, knobs, mut problems, .. } = compiler;
    problems.sort();
    if problems.has_errors() {
        return Err(problems);
    }

    let block = graph.finish(&results);
    let mut unknowns = unknowns_of(tree)?;
    unknowns.retain(|unknown| block.arguments().any(|input| input == unknown.input));
    let program = Program {
        tree: tree.clone(),
        model: graph.model,
        block,
        unknowns,
        symbols: Arc::new(symbols),
        origins,
    };
    check_limits(&program)?;
    Ok((program, knobs.into_values().map(|placed| placed.knob).collect()))
}

impl Compiler<'_> {
    /// A result is a step, perhaps inside a conversion. An error in the conversion is said to be in that step.
    fn result(&mut self, result: &Node) -> OpId {
        let unconverted = result.operands.first().unwrap_or(result);
        let definition = if let NodeKind::Step(step) = unconverted.kind { step } else { self.definition };
        self.in_definition(definition, |compiler| compiler.register(result))
    }
}
