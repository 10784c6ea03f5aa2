//! The same value, with its minus signs and fractions where a person would put them.

use super::algebra::{coefficient, scaled, short};
use super::plain;
use super::term::{Op, Term, number, product};
use num_integer::Integer;

fn factor_of(term: &Term) -> f64 {
    coefficient(term).0.constant().unwrap_or(1.0)
}

/// The parts that a constant factor would go into.
fn branches(term: &Term) -> &[Term] {
    match term.op {
        Op::Sum | Op::Choice(_) | Op::Min | Op::Max => &term.parts,
        Op::From(_) => &term.parts[1..],
        _ => &[],
    }
}

fn opposite(term: &Term) -> Term {
    let flipped = || term.parts.iter().map(|part| scaled(part, -1.0)).collect::<Vec<_>>();
    match term.op {
        Op::Min => Term::new(Op::Max, flipped()),
        Op::Max => Term::new(Op::Min, flipped()),
        _ => scaled(term, -1.0),
    }
}

/// With as few minus signs as turning factors over can leave.
pub(super) fn positive(term: &Term) -> Term {
    let mut term = term.map_parts(positive);
    if term.op != Op::Product || term.has_free() {
        return term;
    }
    let mut sign = factor_of(&term).signum();
    let first_sign = sign;
    for factor in &mut term.parts {
        let (base, exponent) = factor.base_and_exponent();
        let balance: f64 =
            branches(base).iter().map(factor_of).filter(|own| *own != 0.0).map(f64::signum).sum();
        if exponent.abs() == 1.0 && !branches(base).is_empty() && balance + sign / 2.0 < 0.0 {
            (*factor, sign) = (opposite(base).power(exponent), -sign);
        }
    }
    short(&product([number(sign * first_sign), term]))
}

/// With no small fractions in a divisor: `100 * a / (b + 100)` for `a / (b / 100 + 1)`.
pub fn with_whole_divisors(term: &Term) -> Term {
    let term = term.map_parts(with_whole_divisors);
    if term.op == Op::Product && term.parts.iter().any(|part| matches!(part.op, Op::Roll(_, 100..))) {
        return in_percent(&term);
    }
    let (Op::Power(-1.0), [divisor @ Term { op: Op::Sum, parts }]) = (term.op, &term.parts[..]) else {
        return short(&term);
    };
    let fractions: Option<Vec<(u64, u64)>> = parts
        .iter()
        .map(|part| {
            plain::fraction(factor_of(part))
                .filter(|(top, bottom)| *bottom == 1 || (*top == 1 && *bottom <= 100_000))
        })
        .collect();
    let scale = fractions
        .filter(|all| all.len() <= 3)
        .map_or(1, |all| all.iter().fold(1, |scale, (_, bottom)| scale.lcm(bottom))) as f64;
    short(&product([number(scale), scaled(divisor, scale).power(-1.0)]))
}

/// `(3 * a + 20) * roll / 100` for `(0.03 * a + 0.2) * roll`.
fn in_percent(rolled: &Term) -> Term {
    let is_small =
        |part: &Term| part.op == Op::Sum && part.parts.iter().any(|own| factor_of(own).abs() < 0.1);
    let factor = |part: &Term| {
        if is_small(part) { product([number(0.01), scaled(part, 100.0)]) } else { part.clone() }
    };
    short(&rolled.map_parts(factor))
}
