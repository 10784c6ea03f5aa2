//! The same value with its fractions where a person would put them.

use crate::tree::{Op, Tree, number, product, scaled, simplified};
use num_integer::Integer;
use research::plain_numbers::Fraction;

/// A divisor is scaled up only if it has at most this many terms, each a whole multiple or one over at most this number.
const MOST_TERMS: usize = 3;
const LARGEST_DENOMINATOR: u64 = 100_000;
/// Beside a roll in percent, a sum with a coefficient below this is written in hundredths.
const SMALL_COEFFICIENT: f64 = 0.1;

/// The tree with no small fractions in a divisor: `100 * a / (b + 100)` for `a / (b / 100 + 1)`.
pub fn with_whole_divisors(tree: &Tree) -> Tree {
    let tree = tree.map_parts(with_whole_divisors);
    match (tree.op, &tree.parts[..]) {
        (Op::Product, factors) if factors.iter().any(|factor| matches!(factor.op, Op::Roll(_, 100..))) => {
            simplified(&tree.map_parts(in_hundredths))
        }
        (Op::Power(-1.0), [divisor]) if divisor.op == Op::Sum => {
            let scale = common_denominator(&divisor.parts).unwrap_or(1) as f64;
            simplified(&product([number(scale), scaled(divisor, scale).power(-1.0)]))
        }
        _ => simplified(&tree),
    }
}

fn common_denominator(terms: &[Tree]) -> Option<u64> {
    if terms.len() > MOST_TERMS {
        return None;
    }
    let mut common = 1;
    for term in terms {
        let Fraction { top, bottom } = Fraction::of(term.coefficient_value())?;
        if bottom != 1 && (top != 1 || bottom > LARGEST_DENOMINATOR) {
            return None;
        }
        common = bottom.lcm(&common);
    }
    Some(common)
}

/// `(3 * a + 20) / 100` for `0.03 * a + 0.2`.
fn in_hundredths(factor: &Tree) -> Tree {
    let is_small = |term: &Tree| term.coefficient_value().abs() < SMALL_COEFFICIENT;
    if factor.op == Op::Sum && factor.parts.iter().any(is_small) {
        product([number(0.01), scaled(factor, 100.0)])
    } else {
        factor.clone()
    }
}
