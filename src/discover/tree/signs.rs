//! The same value with its minus signs where a person would put them: `x * (100 - y)` for `-x * (y - 100)`.

use super::node::{Op, Tree, number, product};
use super::simplify::{negated, simplified};

/// The tree with as few minus signs as turning its factors over can leave.
pub fn with_fewest_minus_signs(tree: &Tree) -> Tree {
    let mut tree = tree.map_parts(with_fewest_minus_signs);
    if tree.op != Op::Product || tree.has_free() {
        return tree;
    }
    let first_sign = tree.coefficient_value().signum();
    let mut sign = first_sign;
    for factor in &mut tree.parts {
        let (base, exponent) = factor.base_and_exponent();
        let Some(balance) = plus_less_minus_signs(base) else { continue };
        // Where a factor has as many of each sign, the sign of the whole product decides.
        if exponent.abs() == 1.0 && balance + sign / 2.0 < 0.0 {
            *factor = negated(base).power(exponent);
            sign = -sign;
        }
    }
    simplified(&product([number(sign * first_sign), tree]))
}

/// How many more of its terms or branches are positive than negative. None if it has neither terms nor branches.
fn plus_less_minus_signs(tree: &Tree) -> Option<f64> {
    if !matches!(tree.op, Op::Sum | Op::Choice(_) | Op::Min | Op::Max | Op::Threshold(_)) {
        return None;
    }
    let coefficients = tree.parts[tree.first_branch()..].iter().map(Tree::coefficient_value);
    Some(coefficients.filter(|coefficient| *coefficient != 0.0).map(f64::signum).sum())
}
