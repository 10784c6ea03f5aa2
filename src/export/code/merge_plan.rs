//! Whether a formula's code merges its draws, and how each step that draws is then written.

use super::laziness::Laziness;
use crate::draw_analysis::{DrawAnalysis, can_repeat_draws, is_draw, steps_named_in};
use engine::formula::syntax::Operator;
use engine::formula::{Checked, Node, NodeKind};
use rustc_hash::FxHashSet;

/// This many draws gain nothing from merging, and their code is plainer without it.
pub(super) const MOST_UNMERGED_DRAWS: usize = 2;

pub(super) struct MergePlan<'a> {
    pub analysis: DrawAnalysis<'a>,
    /// The steps that draw and are used only once. Each is written as a function, which draws where it is called.
    pub called_steps: FxHashSet<usize>,
    /// The steps that a step or a function uses. Any other step is only an output.
    pub used_steps: FxHashSet<usize>,
}

impl<'a> MergePlan<'a> {
    /// None for a formula that has no need to merge its draws.
    pub fn of(tree: &'a Checked, laziness: &Laziness) -> Option<Self> {
        let analysis = DrawAnalysis::of(tree);
        let nodes = tree.reached(&tree.results);
        if !needs_merging(&nodes, &analysis, laziness) {
            return None;
        }
        let bodies = tree.steps.iter().flatten().chain(tree.instances.iter().map(|instance| &instance.body));
        let used_steps = bodies.flat_map(steps_named_in).collect();
        Some(Self { called_steps: called_steps(&nodes, &analysis), used_steps, analysis })
    }
}

fn needs_merging(nodes: &[&Node], analysis: &DrawAnalysis, laziness: &Laziness) -> bool {
    let draws = nodes.iter().filter(|node| is_draw(node)).count();
    let repeats_draws = |node: &Node| can_repeat_draws(node) && analysis.draws(node);
    let adds_up_draws = |node: &Node| {
        matches!(&node.kind, NodeKind::Arithmetic(operators) if is_sum(operators))
            && node.operands.iter().filter(|term| analysis.draws(term)).count() > 1
    };
    // The code goes on after a failure that is held. Unmerged, a step that failed would draw again at its next use.
    let holds_failures = !laziness.held.is_empty();
    draws > MOST_UNMERGED_DRAWS
        || (draws > 0
            && (holds_failures || nodes.iter().any(|node| repeats_draws(node) || adds_up_draws(node))))
}

fn called_steps(nodes: &[&Node], analysis: &DrawAnalysis) -> FxHashSet<usize> {
    let mut steps = FxHashSet::default();
    for node in nodes {
        if let NodeKind::Step(step) = node.kind
            && analysis.is_used_once(step)
            && analysis.draws(node)
        {
            steps.insert(step);
        }
    }
    // `hit(x = 1)` reads `hit` from another reading, so there it must be a step like any other.
    for node in nodes {
        if let NodeKind::Replace { step, .. } = node.kind {
            steps.remove(&step);
        }
    }
    steps
}

pub(super) fn is_sum(operators: &[Operator]) -> bool {
    operators.iter().all(|operator| matches!(operator, Operator::Add | Operator::Subtract))
}
