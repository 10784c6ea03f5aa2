//! All the shapes that are one step from a shape. A new kind of step belongs in [`proposals`].

use super::features::Feature;
use super::growing::Grower;
use super::leaps::{with_an_input_as_a_factor, with_limits};
use super::pool::Shape;
use super::vocabulary::Vocabulary;
use crate::columns::Samples;
use crate::constants::Outliers;
use crate::rounding::with_inner_roundings;
use crate::tree::{Mode, Op, Tree, free, input, product, rewritten, shrunk, with_scale_fixed_by};
use crate::workspace::Workspace;
use research::median;

const MOST_INPUTS_SWAPPED_IN: usize = 6;
const LARGEST_FIXED_EXPONENT: f64 = 6.0;
const MOST_PIVOTS: usize = 5;

/// A shape that is yet to be fitted.
pub struct Proposal {
    pub tree: Tree,
    /// They are heeded if the change is meant for errors that have looked like mistakes so far.
    pub outliers: Outliers,
}

pub fn proposals(
    workspace: &mut Workspace,
    shape: &Shape,
    features: &[Feature],
    mode: Mode,
    vocabulary: Vocabulary,
) -> Vec<Proposal> {
    let tree = &shape.fitted.tree;
    let mut proposals = Vec::new();
    let mut propose = |trees: Vec<Tree>, outliers: Outliers| {
        proposals.extend(trees.into_iter().map(|tree| Proposal { tree, outliers }));
    };
    if let Some(grower) = Grower::new(workspace, &shape.fitted, features) {
        for outliers in [Outliers::Ignored, Outliers::Heeded] {
            propose(grower.grown(workspace, outliers, vocabulary), outliers);
        }
        propose(with_limits(tree, workspace.samples), Outliers::Ignored);
        propose(with_an_input_as_a_factor(tree, workspace.samples), Outliers::Ignored);
    }
    propose(with_inner_roundings(workspace, &shape.fitted, &shape.snapped, vocabulary), Outliers::Ignored);
    propose(with_one_node_changed(workspace, tree, mode), Outliers::Ignored);
    if mode == Mode::Fresh {
        // Plain constants may let terms join or cancel, and so lead to other forms.
        propose(vec![shape.snapped.clone()], Outliers::Ignored);
        propose(shape.snapped.with_each_replacement(|_, node| rewritten(node)), Outliers::Ignored);
    }
    proposals.retain(|proposal| vocabulary.allows(&proposal.tree));
    proposals
}

/// The shapes that are about as large, or smaller.
fn with_one_node_changed(workspace: &mut Workspace, tree: &Tree, mode: Mode) -> Vec<Tree> {
    let parents = tree.parents();
    workspace.evaluate(tree);
    tree.with_each_replacement(|place, node| {
        let mut nodes = Vec::new();
        if mode.may_shrink(node) {
            let typical_value =
                |places_after: usize| Some(free(median(workspace.tape.values(place + places_after))));
            nodes.extend(shrunk(node, typical_value));
        }
        nodes.extend(with_another_input_or_exponent(node, workspace.samples));
        match mode {
            Mode::Mending => nodes.extend(with_a_free_constant(node, parents[place])),
            Mode::Fresh => {
                nodes.extend(rewritten(node));
                if matches!(parents[place], Some(Op::Product | Op::Power(_))) {
                    nodes.extend(with_other_pivots(node));
                }
            }
        }
        nodes
    })
}

/// An input is swapped for another, a fixed exponent is set free, and a free one is fixed at a whole or a half.
fn with_another_input_or_exponent(node: &Tree, samples: &Samples) -> Vec<Tree> {
    match node.op {
        Op::Input(current) => {
            let columns = samples.number_columns().into_iter().filter(|column| *column != current);
            columns.take(MOST_INPUTS_SWAPPED_IN).map(input).collect()
        }
        Op::Power(exponent) if exponent != -1.0 => {
            vec![Tree::new(Op::Raise, [node.parts[0].clone(), free(exponent)])]
        }
        Op::Raise if let Some(exponent) = node.parts[1].constant() => {
            let mut exponents = vec![exponent.floor(), exponent.ceil(), (2.0 * exponent).round() / 2.0];
            exponents.dedup();
            exponents.retain(|exponent| exponent.abs() <= LARGEST_FIXED_EXPONENT);
            exponents.into_iter().map(|exponent| node.parts[0].clone().power(exponent)).collect()
        }
        _ => Vec::new(),
    }
}

/// In mending, the author's constants are fixed. This sets one free, or gives a term a free multiplier.
fn with_a_free_constant(node: &Tree, parent: Option<Op>) -> Option<Tree> {
    match node.op {
        Op::Number(value) => Some(free(value)),
        _ if parent == Some(Op::Sum) && !node.has_free() => Some(product([free(1.0), node.clone()])),
        _ => None,
    }
}

/// A sum or a choice with another of its parts fixing its scale: `b * (1 + c * x)` for `a * (x + d)`.
fn with_other_pivots(node: &Tree) -> Vec<Tree> {
    if !matches!(node.op, Op::Sum | Op::Choice(_) | Op::Threshold(_)) {
        return Vec::new();
    }
    let with_pivot = |pivot: usize| {
        let split = with_scale_fixed_by(node, pivot);
        product([free(split.scale), split.rest])
    };
    (node.first_branch()..node.parts.len()).take(MOST_PIVOTS).map(with_pivot).collect()
}
