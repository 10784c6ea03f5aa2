//! Roundings around no more than they need to be: `a + b // 2` for `floor(a + b / 2)`.

use crate::columns::Samples;
use crate::tree::{Op, Tree, scaled, sum};
use engine::number::Rounding;

/// Moves the terms that are always whole out of each rounding. The `kept` nodes are the author's, and stay as they are.
pub fn with_narrow_roundings(tree: &Tree, samples: &Samples, kept: &[&Tree]) -> Tree {
    if kept.contains(&tree) {
        return tree.clone();
    }
    let tree = tree.map_parts(|part| with_narrow_roundings(part, samples, kept));
    // A roll counts in ones, so it stops at the floor of its end.
    if let (Op::RollBetween(_), [low, high]) = (tree.op, &tree.parts[..])
        && is_always_whole(low, samples)
        && !is_always_whole(high, samples)
    {
        let high = with_narrow_roundings(&high.clone().wrapped_in(Op::Round(Rounding::Floor)), samples, kept);
        return Tree::new(tree.op, [low.clone(), high]);
    }
    // The other roundings depend on the sign or the parity of the whole sum.
    if !matches!(tree.op, Op::Round(Rounding::Floor | Rounding::Ceil | Rounding::HalfUp)) {
        return tree;
    }
    let terms = tree.parts[0].terms().iter().cloned();
    let (whole, fractional): (Vec<Tree>, Vec<Tree>) = terms.partition(|term| is_always_whole(term, samples));
    let (constants, mut terms): (Vec<Tree>, Vec<Tree>) = whole.into_iter().partition(Tree::is_constant);
    if !fractional.is_empty() {
        let inside = sum(fractional);
        // `a - b // 2` for `a + ceil(-b / 2)`.
        terms.push(if tree.op == Op::Round(Rounding::Ceil) && inside.coefficient_value() < 0.0 {
            scaled(&scaled(&inside, -1.0).wrapped_in(Op::Round(Rounding::Floor)), -1.0)
        } else {
            inside.wrapped_in(tree.op)
        });
    }
    terms.extend(constants);
    sum(terms)
}

pub fn is_always_whole(tree: &Tree, samples: &Samples) -> bool {
    let has_whole_parts = || tree.parts.iter().all(|part| is_always_whole(part, samples));
    match tree.op {
        Op::Number(value) | Op::Free(value) => value.fract() == 0.0,
        Op::Input(column) => samples.is_whole_column(column),
        Op::Round(_) | Op::Roll(..) | Op::Dice(..) | Op::RollBetween(_) => true,
        Op::Power(exponent) => exponent > 0.0 && exponent.fract() == 0.0 && has_whole_parts(),
        Op::Raise | Op::Log => false,
        _ => has_whole_parts(),
    }
}
