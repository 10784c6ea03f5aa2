//! Whether a formula's code merges its draws, and how each step that draws is then written.

use rustc_hash::FxHashSet;

use super::laziness::Laziness;
use crate::drawing::Drawing;
use engine::formula::syntax::Operator;
use engine::formula::{Checked, Node, NodeKind};

/// So few draws gain nothing from merging, and their code is plainer without it.
pub(super) const MOST_UNMERGED: usize = 2;

pub(super) struct MergePlan<'a> {
    pub drawing: Drawing<'a>,
    /// The steps that draw and are used only once. Each is written as a function, which draws where it is called.
    pub called_steps: FxHashSet<usize>,
    /// Those that a step or a function uses. Any other is only an output.
    pub used_steps: FxHashSet<usize>,
    /// Whether the node in hand is one of several operands that draw.
    pub is_among_draws: bool,
}

impl<'a> MergePlan<'a> {
    /// None for a formula that needs none.
    pub fn of(tree: &'a Checked, laziness: &Laziness) -> Option<Self> {
        let drawing = Drawing::new(tree);
        let nodes = tree.reached(&tree.results);
        let draws = nodes.iter().filter(|node| matches!(node.kind, NodeKind::Draw(_))).count();
        let repeats_draws = nodes.iter().any(|node| {
            matches!(
                node.kind,
                NodeKind::Each(_) | NodeKind::Fold { .. } | NodeKind::Call(_) | NodeKind::Replace { .. }
            ) && drawing.draws(node)
        });
        let adds_draws = nodes.iter().any(|node| {
            matches!(&node.kind, NodeKind::Arithmetic(operators) if is_sum(operators))
                && node.operands.iter().filter(|term| drawing.draws(term)).count() > 1
        });
        // Unmerged, a step that failed would draw again at its next use.
        let outlives_failures = laziness.held.is_any();
        if draws == 0 || (draws <= MOST_UNMERGED && !repeats_draws && !adds_draws && !outlives_failures) {
            return None;
        }
        let mut called_steps = FxHashSet::default();
        for node in &nodes {
            if let NodeKind::Step(step) = node.kind
                && drawing.is_used_once(step)
                && drawing.draws(node)
            {
                called_steps.insert(step);
            }
        }
        for node in &nodes {
            if let NodeKind::Replace { step, .. } = node.kind {
                called_steps.remove(&step);
            }
        }
        let bodies = tree.steps.iter().flatten().chain(tree.instances.iter().map(|instance| &instance.body));
        let used_steps = bodies
            .flat_map(Node::written)
            .filter_map(|node| if let NodeKind::Step(step) = node.kind { Some(step) } else { None })
            .collect();
        Some(Self { drawing, called_steps, used_steps, is_among_draws: false })
    }
}

pub(super) fn is_sum(operators: &[Operator]) -> bool {
    operators.iter().all(|operator| matches!(operator, Operator::Add | Operator::Subtract))
}
