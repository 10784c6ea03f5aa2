//! The same value written in other ways. One of them may be shorter, have plainer constants, or have a part that the
//! game rounds by itself.

use super::node::{Op, Tree, free, number, product, sum, without};
use super::simplify::{is_same, negated, scaled};
use research::plain_numbers::{constant_bits, plainest_between};

/// A constant that moves under a root may change by a thousandth, to become plain.
const LEAST_UNDER_A_ROOT: f64 = 0.999;
const MOST_UNDER_A_ROOT: f64 = 1.001;
/// A new base may move by one part in this many of its distance from 1, to become plain.
const PARTS_OF_A_BASE: f64 = 500.0;
const NEW_BASES_KEPT: usize = 3;

/// Other ways to write this one node. Its parts are not looked into.
pub fn rewritten(node: &Tree) -> Vec<Tree> {
    let mut forms = Vec::new();
    match node.op {
        Op::Min | Op::Max => forms.extend(with_a_term_out_of_the_limit(node)),
        Op::Sum => {
            forms.extend(with_a_term_into_a_limit(node));
            forms.extend(with_a_factor_taken_out(&node.parts));
            forms.extend(with_a_constant_taken_out(&node.parts));
            forms.extend(over_one_denominator(&node.parts));
        }
        Op::Product => {
            forms.extend(multiplied_out(node));
            forms.extend(under_one_root(&node.parts));
        }
        Op::Raise => forms.extend(with_a_plainer_base(node)),
        _ => {}
    }
    forms
}

/// The term divided by this factor, if it has it.
fn divided(term: &Tree, factor: &Tree) -> Option<Tree> {
    let (base, exponent) = factor.base_and_exponent();
    for (index, candidate) in term.factors().iter().enumerate() {
        let (candidate_base, candidate_exponent) = candidate.base_and_exponent();
        if is_same(candidate_base, base) && candidate_exponent / exponent >= 1.0 {
            let mut factors = without(term.factors(), index);
            let exponent_left = candidate_exponent - exponent;
            if exponent_left != 0.0 {
                factors.push(base.clone().power(exponent_left));
            }
            return Some(product(factors));
        }
    }
    None
}

/// `x * (a + b) + c` for `x * a + x * b + c`.
fn with_a_factor_taken_out(terms: &[Tree]) -> Vec<Tree> {
    let mut factors: Vec<Tree> = Vec::new();
    for factor in terms.iter().flat_map(Tree::varying_factors) {
        let (base, exponent) = factor.base_and_exponent();
        let once = base.clone().power(if exponent.fract() == 0.0 { exponent.signum() } else { exponent });
        if !factors.iter().any(|earlier| is_same(earlier, &once)) {
            factors.push(once);
        }
    }

    let mut forms = Vec::new();
    for factor in factors {
        let mut inside = Vec::new();
        let mut outside = Vec::new();
        for term in terms {
            match divided(term, &factor) {
                Some(quotient) => inside.push(quotient),
                None => outside.push(term),
            }
        }
        if inside.len() > 1 {
            let factored = product([factor, sum(inside)]);
            forms.push(sum([factored].into_iter().chain(outside.into_iter().cloned())));
        }
    }
    forms
}

/// `2 * (x + 3)` for `2 * x + 6`. The constant comes out of all the terms, or of all but the last.
fn with_a_constant_taken_out(terms: &[Tree]) -> Vec<Tree> {
    let mut forms = Vec::new();
    for count in [terms.len(), terms.len() - 1] {
        if count < 2 {
            continue;
        }
        let (inside, outside) = terms.split_at(count);
        for term in inside {
            if let Op::Number(factor) = term.coefficient().op
                && factor.abs() != 1.0
            {
                let factored = product([number(factor), scaled(&sum(inside.to_vec()), 1.0 / factor)]);
                forms.push(sum([factored].into_iter().chain(outside.to_vec())));
            }
        }
    }
    forms
}

/// `(a + b * x) / x` for `a / x + b`.
fn over_one_denominator(terms: &[Tree]) -> Vec<Tree> {
    let mut forms = Vec::new();
    for reciprocal in
        terms.iter().flat_map(Tree::varying_factors).filter(|factor| factor.op == Op::Power(-1.0))
    {
        let denominator = &reciprocal.parts[0];
        let numerator = |term: &Tree| {
            divided(term, reciprocal).unwrap_or_else(|| product([term.clone(), denominator.clone()]))
        };
        forms.push(product([sum(terms.iter().map(numerator)), reciprocal.clone()]));
    }
    forms
}

/// A product with its other factors, or one of them, taken into a sum or into branches.
fn multiplied_out(node: &Tree) -> Vec<Tree> {
    let mut forms = Vec::new();
    for (index, host) in node.parts.iter().enumerate() {
        let rest = node.parts_without(index);
        forms.extend(with_factor_inside(host, &product(rest.clone())));
        if rest.len() > 1 {
            for (moved, factor) in rest.iter().enumerate() {
                if let Some(new_host) = with_factor_inside(host, factor) {
                    forms.push(product(without(&rest, moved).into_iter().chain([new_host])));
                }
            }
        }
        // A multiplier may be a bonus on top, which the game rounds by itself: `x + x * 0.2` for `x * 1.2`.
        if matches!(host.op, Op::Choice(_)) && host.parts.iter().all(Tree::is_constant) {
            let bonus = host.map_parts(|multiplier| sum([multiplier.clone(), number(-1.0)]));
            forms.push(sum([product(rest.clone()), product(rest.into_iter().chain([bonus]))]));
        }
    }
    forms
}

fn with_factor_inside(host: &Tree, factor: &Tree) -> Option<Tree> {
    match (host.op, factor.constant()) {
        (Op::Sum | Op::Choice(_), _) => Some(host.map_parts(|part| product([factor.clone(), part.clone()]))),
        (Op::Min | Op::Max | Op::Threshold(_), Some(value)) if value > 0.0 => Some(scaled(host, value)),
        _ => None,
    }
}

fn with_term_in_each_part(limit: &Tree, term: &Tree) -> Tree {
    limit.map_parts(|part| sum([part.clone(), term.clone()]))
}

/// `max(x - 5, 0) + 5` for `max(x, 5)`, and the limit turned over.
fn with_a_term_out_of_the_limit(limit: &Tree) -> Vec<Tree> {
    let mut forms = Vec::new();
    for term in limit.parts.iter().flat_map(Tree::terms) {
        if !term.has_free() || term.is_leaf() {
            forms.push(sum([with_term_in_each_part(limit, &scaled(term, -1.0)), term.clone()]));
        }
    }
    forms.push(product([number(-1.0), negated(limit)]));
    forms
}

/// `max(x, 5)` for `max(x - 5, 0) + 5`.
fn with_a_term_into_a_limit(total: &Tree) -> Vec<Tree> {
    let mut forms = Vec::new();
    for (index, term) in total.parts.iter().enumerate() {
        let coefficient = term.coefficient_value();
        let [limit] = term.varying_factors() else { continue };
        if !limit.is_limit() || coefficient == 0.0 {
            continue;
        }
        let rest = total.parts_without(index);
        for (moved, moved_term) in rest.iter().enumerate() {
            let new_limit = with_term_in_each_part(limit, &scaled(moved_term, 1.0 / coefficient));
            forms.push(sum(without(&rest, moved)
                .into_iter()
                .chain([product([number(coefficient), new_limit])])));
        }
    }
    forms
}

/// `sqrt(4 * x * y)` for `2 * sqrt(x) * sqrt(y)`. None where no factor has a fractional exponent.
pub fn under_one_root(factors: &[Tree]) -> Option<Tree> {
    let mut exponents = factors.iter().map(|factor| factor.base_and_exponent().1);
    let root = exponents.find(|exponent| exponent.fract() != 0.0)?.abs();
    let mut inside = Vec::new();
    let mut outside = Vec::new();
    for factor in factors {
        let (base, exponent) = factor.base_and_exponent();
        match factor.constant() {
            Some(value) if value > 0.0 => {
                let inner = libm::pow(value, 1.0 / root);
                inside.push(free(plainest_between(inner * LEAST_UNDER_A_ROOT, inner * MOST_UNDER_A_ROOT)));
            }
            None if exponent.abs() == root => inside.push(base.clone().power(exponent.signum())),
            _ => outside.push(factor.clone()),
        }
    }
    outside.push(product(inside).power(root));
    Some(product(outside))
}

/// `0.99 ^ (x / 5)` for `0.997992 ^ x`.
fn with_a_plainer_base(raise: &Tree) -> Vec<Tree> {
    let exponent = &raise.parts[1];
    let Some(base) = raise.parts[0].constant() else { return Vec::new() };
    if base <= 0.0 || !exponent.is_leaf() {
        return Vec::new();
    }
    let mut forms: Vec<(f64, Tree)> = Vec::new();
    for divisor in (2..=12).chain((15..=100).step_by(5)).map(f64::from) {
        let exact_base = libm::pow(base, divisor);
        let reach = (exact_base - 1.0).abs() / PARTS_OF_A_BASE;
        let plain_base = plainest_between(exact_base - reach, exact_base + reach);
        let form = Tree::new(Op::Raise, [number(plain_base), scaled(exponent, 1.0 / divisor)]);
        forms.push((constant_bits(plain_base) + constant_bits(divisor), form));
    }
    forms.sort_by(|(a_bits, _), (b_bits, _)| a_bits.total_cmp(b_bits));
    forms.into_iter().take(NEW_BASES_KEPT).map(|(_, form)| form).collect()
}
