//! The same value with its fractions where a person would put them.

use crate::tree::{Op, Tree, number, product, scaled, simplified};
use engine::number::Rounding;
use num_integer::Integer;
use research::plain_numbers::Fraction;

/// A divisor is scaled up only if it has at most this many terms, each a whole multiple or one over at most this number.
const MOST_TERMS: usize = 3;
const LARGEST_DENOMINATOR: u64 = 100_000;
const LARGEST_COMMON_DENOMINATOR: u64 = 1000;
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
        // `(3 * a + 5) // 4` for `floor(0.75 * a + 1.25)`.
        (Op::Round(Rounding::Floor), [total])
            if total.terms().iter().all(|term| term.coefficient_value().fract() != 0.0)
                && let Some(scale) = least_whole_multiple(total) =>
        {
            product([number(1.0 / scale), simplified(&scaled(total, scale))]).wrapped_in(tree.op)
        }
        // `a * (b + 100) // 100` for `floor(a * (b / 100 + 1))`.
        (Op::Round(Rounding::Floor), [inside]) if inside.op == Op::Product => {
            let whole = |factor: &Tree| match least_whole_multiple(factor) {
                Some(scale) if factor.parts.len() <= MOST_TERMS => {
                    product([number(1.0 / scale), scaled(factor, scale)])
                }
                _ => factor.clone(),
            };
            simplified(&inside.map_parts(whole).wrapped_in(tree.op))
        }
        // `2 * a + 142` for `2 * (a + 71)`.
        (Op::Product, [Tree { op: Op::Number(factor), .. }, total])
            if total.op == Op::Sum && factor.fract() == 0.0 =>
        {
            simplified(&scaled(total, *factor))
        }
        _ => simplified(&tree),
    }
}

/// What makes every coefficient of a sum whole. None unless it is a sum, and that number is small.
fn least_whole_multiple(total: &Tree) -> Option<f64> {
    let mut multiple = 1;
    for term in total.terms() {
        let bottom = Fraction::of(term.coefficient_value())?.bottom;
        multiple = Some(bottom.lcm(&multiple)).filter(|multiple| *multiple <= LARGEST_COMMON_DENOMINATOR)?;
    }
    (total.op == Op::Sum).then_some(multiple as f64)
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
