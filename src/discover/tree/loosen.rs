//! Setting a tree's constants free, so that they can be fitted.
//!
//! Each free constant must do something that no other can. In `a * (b * x + c)`, any change to `a` could be undone by
//! the other two, so one part of the sum has to fix its scale, as in `a * (x + c)`. That part is the pivot.

use super::node::{Op, Tree, free, number};
use super::simplify::{scaled, simple_product};

/// A constant branch cannot be the pivot if it is nearer to 0 than this, or below this share of the largest branch.
const SMALLEST_PIVOT: f64 = 1e-9;
const SMALLEST_SHARE_OF_THE_LARGEST: f64 = 0.02;

/// A tree as `scale * rest`, where no free constant of the rest can scale it as a whole.
pub struct ScaleAndRest {
    pub scale: f64,
    pub rest: Tree,
}

impl ScaleAndRest {
    fn unscaled(rest: Tree) -> Self {
        Self { scale: 1.0, rest }
    }
}

/// The tree with a free constant wherever one could change its value, and nowhere else. Roundings stay as they are.
pub fn loosened(tree: &Tree) -> Tree {
    match tree.op {
        Op::Number(value) | Op::Free(value) => free(value),
        Op::Sum => without_spare_offsets(tree.map_parts(loosened)),
        Op::Min | Op::Max | Op::Choice(_) | Op::Threshold(_) => {
            let (subject, branches) = tree.parts.split_at(tree.first_branch());
            Tree {
                op: tree.op,
                parts: subject.iter().cloned().chain(branches.iter().map(loosened)).collect(),
            }
        }
        _ => {
            let ScaleAndRest { scale, rest } = with_scale_fixed(tree);
            simple_product(vec![free(scale), rest])
        }
    }
}

fn chooses_among_constants(tree: &Tree) -> bool {
    matches!(tree.op, Op::Choice(_) | Op::Threshold(_))
        && tree.parts[tree.first_branch()..].iter().all(Tree::is_constant)
}

/// A sum needs only one free offset. So `a + (if flag then b else c)` becomes `a + (if flag then b else 0)`.
fn without_spare_offsets(mut total: Tree) -> Tree {
    let constant = total.parts.iter().position(Tree::is_constant);
    let Some(keeper) = constant.or(total.parts.iter().position(chooses_among_constants)) else {
        return total;
    };
    for index in (0..total.parts.len()).filter(|index| *index != keeper) {
        let choice = &mut total.parts[index];
        if chooses_among_constants(choice) {
            let first = choice.first_branch();
            let offset = choice.parts[first].coefficient_value();
            add_to_constants(choice, -offset);
            choice.parts[first] = number(0.0);
            add_to_constants(&mut total.parts[keeper], offset);
        }
    }
    total
}

/// Adds to a constant, or to each branch of a choice among constants, and leaves them free.
fn add_to_constants(tree: &mut Tree, amount: f64) {
    let first = tree.first_branch();
    let constants = if tree.is_leaf() { std::slice::from_mut(tree) } else { &mut tree.parts[first..] };
    for constant in constants {
        *constant = free(constant.coefficient_value() + amount);
    }
}

/// The tree loosened, with its scale taken out.
fn with_scale_fixed(tree: &Tree) -> ScaleAndRest {
    match tree.op {
        Op::Number(value) | Op::Free(value) => ScaleAndRest { scale: value, rest: number(1.0) },
        Op::Product => {
            let mut scale = 1.0;
            let mut factors = Vec::with_capacity(tree.parts.len());
            for factor in tree.parts.iter().map(with_scale_fixed) {
                scale *= factor.scale;
                factors.push(factor.rest);
            }
            ScaleAndRest { scale, rest: simple_product(factors) }
        }
        Op::Power(exponent) => {
            let ScaleAndRest { scale, rest } = with_scale_fixed(&tree.parts[0]);
            if scale > 0.0 || exponent.fract() == 0.0 {
                ScaleAndRest { scale: libm::pow(scale, exponent), rest: rest.power(exponent) }
            } else {
                // A negative scale has no root, so its sign stays inside.
                ScaleAndRest { scale: libm::pow(-scale, exponent), rest: scaled(&rest, -1.0).power(exponent) }
            }
        }
        Op::Raise => raise_with_scale_fixed(tree),
        Op::Log if !tree.parts[0].is_leaf() => ScaleAndRest::unscaled(tree.map_parts(loosened)),
        Op::Sum | Op::Min | Op::Max | Op::Choice(_) | Op::Threshold(_) => {
            with_scale_fixed_by(tree, pivot(tree))
        }
        _ => ScaleAndRest::unscaled(tree.clone()),
    }
}

fn raise_with_scale_fixed(raise: &Tree) -> ScaleAndRest {
    let base = &raise.parts[0];
    let exponent = &raise.parts[1];
    // `a ^ (b * x)` is `(a ^ b) ^ x`.
    if let Some(base) = base.constant() {
        let ScaleAndRest { scale, rest } = with_scale_fixed(exponent);
        return ScaleAndRest::unscaled(Tree::new(Op::Raise, [free(libm::pow(base, scale)), rest]));
    }
    // `(a * x) ^ b` is `a ^ b * x ^ b`.
    if let Some(exponent) = exponent.constant() {
        let ScaleAndRest { scale, rest } = with_scale_fixed(base);
        if scale > 0.0 {
            let rest = Tree::new(Op::Raise, [rest, free(exponent)]);
            return ScaleAndRest { scale: libm::pow(scale, exponent), rest };
        }
    }
    ScaleAndRest::unscaled(raise.map_parts(loosened))
}

/// The part that is to fix the scale: the one that does so already, or else the first that can.
fn pivot(tree: &Tree) -> usize {
    let first = tree.first_branch();
    let branches = &tree.parts[first..];
    let fixes_the_scale =
        |part: &Tree| part.op != Op::Sum && matches!(part.coefficient().op, Op::Number(1.0 | -1.0));
    let largest = branches.iter().filter_map(Tree::constant).map(f64::abs).fold(0.0, f64::max);
    let can_fix_the_scale = |part: &Tree| match part.constant() {
        None => true,
        Some(value) => {
            matches!(tree.op, Op::Choice(_) | Op::Threshold(_))
                && value.abs() > SMALLEST_PIVOT
                && value.abs() > SMALLEST_SHARE_OF_THE_LARGEST * largest
        }
    };
    let found =
        branches.iter().position(fixes_the_scale).or_else(|| branches.iter().position(can_fix_the_scale));
    first + found.unwrap_or(0)
}

/// A sum, limit or choice loosened, with its scale taken out and fixed by the part at `pivot`.
pub fn with_scale_fixed_by(tree: &Tree, pivot: usize) -> ScaleAndRest {
    let ScaleAndRest { mut scale, rest: mut pivot_part } = with_scale_fixed(&tree.parts[pivot]);
    if scale == 0.0 || !scale.is_finite() {
        return ScaleAndRest::unscaled(tree.clone());
    }
    // A negative scale would turn a `min` into a `max`.
    if scale < 0.0 && tree.is_limit() {
        scale = -scale;
        pivot_part = scaled(&pivot_part, -1.0);
    }
    let new_part = |(index, part): (usize, &Tree)| {
        if index == pivot {
            pivot_part.clone()
        } else if index < tree.first_branch() {
            part.clone()
        } else {
            loosened(&scaled(part, 1.0 / scale))
        }
    };
    let mut rest = Tree { op: tree.op, parts: tree.parts.iter().enumerate().map(new_part).collect() };
    // A pivot that is a constant, or that chooses among constants, must keep its value.
    if tree.op == Op::Sum && !tree.parts[pivot].is_constant() && pivot_part.is_leaf() {
        rest = without_spare_offsets(rest);
    }
    ScaleAndRest { scale, rest }
}
