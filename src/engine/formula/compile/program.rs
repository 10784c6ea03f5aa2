//! Compiling a whole formula.

use super::lowering::{Lowering, Options};
use super::size::check_limits;
use super::unknowns::unknowns;
use crate::base::problem::Problems;
use crate::formula::checked::{Checked, Node, NodeKind};
use crate::formula::ir::{Id, Program};
use crate::formula::knobs::Knob;
use std::sync::Arc;

pub fn compile(tree: &Arc<Checked>, options: Options) -> Result<(Program, Vec<Knob>), Problems> {
    let mut lowering = Lowering::new(tree, options);
    // In order, so that a long chain of steps needs no recursion.
    for &index in tree.names.order.iter().filter(|index| tree.steps[**index].is_some()) {
        lowering.step(index);
    }
    let results: Vec<Id> = tree.results.iter().map(|result| lowering.result(result)).collect();
    let Lowering { mut graph, symbols, origins, knobs, mut problems, .. } = lowering;
    problems.sort();
    problems.or(())?;
    let (block, mut unknowns) = (graph.finish(&results), unknowns(tree)?);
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
    Ok((program, knobs.into_values().map(|(knob, _)| knob).collect()))
}

impl Lowering<'_> {
    fn result(&mut self, result: &Node) -> Id {
        let named = result.operands.first().unwrap_or(result);
        let owner = if let NodeKind::Step(step) = named.kind { step } else { self.definition };
        self.inside(owner, |lowering| lowering.register(result))
    }
}
