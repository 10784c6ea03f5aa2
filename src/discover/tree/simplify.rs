//! Shorter forms of a tree that have the same value.

use super::node::{Op, Tree, free, number, product, sum};
use super::tape::rounded;

/// A coefficient this near to 0, or to 1, is taken to differ from it only by rounding errors.
const NEARLY_ZERO: f64 = 1e-11;
const NEARLY_ONE: f64 = 1e-13;

/// Whether two trees are the same, in whatever order their sums and products are written.
pub fn is_same(first: &Tree, second: &Tree) -> bool {
    first.op == second.op && (first == second || (!first.has_free() && first.key() == second.key()))
}

/// The tree with constants folded, like terms and like factors joined, and whatever does nothing left out.
pub fn simplified(tree: &Tree) -> Tree {
    let Tree { op, mut parts } = tree.map_parts(simplified);
    let constants: Option<Vec<f64>> = parts.iter().map(Tree::constant).collect();
    match (op, constants.as_deref()) {
        (Op::Sum, _) => simple_sum(parts),
        (Op::Product, _) => simple_product(parts),
        (Op::Power(exponent), _) => simple_power(parts.remove(0), exponent),
        (Op::Raise, _) if let Op::Number(exponent) = parts[1].op => simple_power(parts.remove(0), exponent),
        (Op::Raise, _) if parts[0].op == Op::Number(1.0) => number(1.0),
        (Op::Raise, Some(&[base, exponent])) => folded(&parts, libm::pow(base, exponent)),
        (Op::Min, Some(&[a, b])) => folded(&parts, a.min(b)),
        (Op::Max, Some(&[a, b])) => folded(&parts, a.max(b)),
        (Op::Log, Some(&[value])) => folded(&parts, libm::log(value)),
        (Op::Round(rounding), Some(&[value])) => number(rounded(rounding, value)),
        (Op::Round(_), _) if matches!(parts[0].op, Op::Round(_)) => parts.remove(0),
        (Op::Choice(_) | Op::Min | Op::Max | Op::Happens(_), _)
            if parts.iter().all(|part| is_same(part, &parts[0])) =>
        {
            parts.remove(0)
        }
        (Op::Threshold(_), _) if is_same(&parts[1], &parts[2]) => parts.remove(1),
        (Op::Threshold(threshold), _) if let Some(subject) = parts[0].constant() => {
            parts.remove(if subject >= threshold { 2 } else { 1 })
        }
        _ => Tree { op, parts },
    }
}

/// The constant that these constants come to. It is free if any of them is.
fn folded<'a>(constants: impl IntoIterator<Item = &'a Tree>, value: f64) -> Tree {
    if constants.into_iter().any(Tree::has_free) { free(value) } else { number(value) }
}

fn simple_sum(parts: Vec<Tree>) -> Tree {
    struct Term {
        coefficient: Tree,
        rest: Tree,
    }
    let mut terms: Vec<Term> = Vec::new();
    for part in parts.iter().flat_map(Tree::terms) {
        let coefficient = part.coefficient();
        let rest = product(part.varying_factors().to_vec());
        match terms.iter_mut().find(|term| is_same(&term.rest, &rest)) {
            Some(like) => {
                let total = like.coefficient.coefficient_value() + part.coefficient_value();
                like.coefficient = folded([&like.coefficient, &coefficient], total);
            }
            None => terms.push(Term { coefficient, rest }),
        }
    }
    terms.retain(|term| !matches!(term.coefficient.op, Op::Number(value) if value.abs() < NEARLY_ZERO));
    // The constant goes last.
    terms.sort_by_key(|term| term.rest.is_constant());
    sum(terms.into_iter().map(|term| simple_product(vec![term.coefficient, term.rest])))
}

/// The product with its constants folded into one, which comes first, and with like factors joined into powers.
pub fn simple_product(parts: Vec<Tree>) -> Tree {
    let mut coefficient = number(1.0);
    let mut powers: Vec<(&Tree, f64)> = Vec::new();
    for part in parts.iter().flat_map(Tree::factors) {
        if let Some(value) = part.constant() {
            coefficient = folded([&coefficient, part], coefficient.coefficient_value() * value);
            continue;
        }
        let (base, exponent) = part.base_and_exponent();
        match powers.iter_mut().find(|(earlier_base, _)| is_same(earlier_base, base)) {
            Some((_, total_exponent)) => *total_exponent += exponent,
            None => powers.push((base, exponent)),
        }
    }
    powers.retain(|(_, exponent)| *exponent != 0.0);
    let factors = powers.into_iter().map(|(base, exponent)| base.clone().power(exponent));
    match coefficient.op {
        Op::Number(0.0) => coefficient,
        Op::Number(value) if (value - 1.0).abs() < NEARLY_ONE => product(factors),
        _ => product([coefficient].into_iter().chain(factors)),
    }
}

fn simple_power(base: Tree, exponent: f64) -> Tree {
    let is_whole = exponent.fract() == 0.0;
    match base.op {
        _ if exponent == 0.0 => number(1.0),
        Op::Number(value) | Op::Free(value) => folded([&base], libm::pow(value, exponent)),
        Op::Power(inner) if is_whole => base.parts[0].clone().power(inner * exponent),
        Op::Product if is_whole => {
            simple_product(base.parts.into_iter().map(|factor| simple_power(factor, exponent)).collect())
        }
        _ => base.power(exponent),
    }
}

/// The tree without factors of 1 or terms of 0. Nothing is moved, so an author's formula stays as it is written.
pub fn trimmed(tree: &Tree) -> Tree {
    let Tree { op, mut parts } = tree.map_parts(trimmed);
    match op {
        Op::Product if parts.iter().any(|part| part.op == Op::Number(0.0)) => number(0.0),
        Op::Product => product(parts.into_iter().filter(|part| part.op != Op::Number(1.0))),
        Op::Sum => sum(parts.into_iter().filter(|part| part.op != Op::Number(0.0))),
        Op::Raise if let Op::Number(exponent) = parts[1].op => parts.remove(0).power(exponent),
        _ => Tree { op, parts },
    }
}

/// The tree times a constant, which goes into its sums and branches: `2 * x + 2` for `x + 1` times 2.
pub fn scaled(tree: &Tree, factor: f64) -> Tree {
    let scaled_part = |part: &Tree| scaled(part, factor);
    match (tree.op, &tree.parts[..]) {
        (Op::Sum | Op::Choice(_), _) => tree.map_parts(scaled_part),
        (Op::Min | Op::Max, _) if factor > 0.0 => tree.map_parts(scaled_part),
        (Op::Threshold(_), [subject, below, above]) => {
            Tree::new(tree.op, [subject.clone(), scaled_part(below), scaled_part(above)])
        }
        _ => simple_product(vec![number(factor), tree.clone()]),
    }
}

/// Minus the tree. A limit is turned over: `max(-a, -b)` for `min(a, b)`.
pub fn negated(tree: &Tree) -> Tree {
    let turned_over = |op: Op| Tree { op, ..tree.map_parts(|part| scaled(part, -1.0)) };
    match tree.op {
        Op::Min => turned_over(Op::Max),
        Op::Max => turned_over(Op::Min),
        _ => scaled(tree, -1.0),
    }
}

/// The tree with every rounding taken out, and with the author's steps no longer marked.
pub fn unrounded(tree: &Tree) -> Tree {
    match tree.op {
        Op::Round(_) | Op::Step(_) => unrounded(&tree.parts[0]),
        _ => tree.map_parts(unrounded),
    }
}
