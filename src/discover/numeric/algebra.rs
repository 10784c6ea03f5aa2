//! Rewriting a term without changing its value: the short form, and the loose one that is fitted.

use super::tape::rounded;
use super::term::{Op, Term, free, number, product, sum};

/// Two constants as one, which is free if either is.
fn merged(first: &Term, second: &Term, value: f64) -> Term {
    if first.has_free() || second.has_free() { free(value) } else { number(value) }
}

/// A term's constant factor, and its other factors.
pub(super) fn coefficient(term: &Term) -> (Term, &[Term]) {
    match term.operands(Op::Product) {
        [first, rest @ ..] if first.constant().is_some() => (first.clone(), rest),
        all => (number(1.0), all),
    }
}

fn value_of(constant: &Term) -> f64 {
    constant.constant().unwrap_or(f64::NAN)
}

/// Whether they are the same, in whatever order their sums and products are written.
pub(super) fn is_same(first: &Term, second: &Term) -> bool {
    first.op == second.op && (first == second || (!first.has_free() && first.key() == second.key()))
}

fn short_sum(parts: Vec<Term>) -> Term {
    let mut terms: Vec<(Term, Term)> = Vec::new();
    for part in parts.iter().flat_map(|part| part.operands(Op::Sum)) {
        let (factor, rest) = coefficient(part);
        let rest = product(rest.to_vec());
        match terms.iter_mut().find(|(_, known)| is_same(known, &rest)) {
            Some((known, _)) => *known = merged(known, &factor, value_of(known) + value_of(&factor)),
            None => terms.push((factor, rest)),
        }
    }
    terms.retain(|(factor, _)| !matches!(factor.op, Op::Number(value) if value.abs() < 1e-11));
    terms.sort_by_key(|(_, rest)| rest.constant().is_some());
    sum(terms.into_iter().map(|(factor, rest)| short_product(vec![factor, rest])))
}

fn short_product(parts: Vec<Term>) -> Term {
    let (mut constant, mut powers) = (number(1.0), Vec::<(&Term, f64)>::new());
    for part in parts.iter().flat_map(|part| part.operands(Op::Product)) {
        let (base, exponent) = part.base_and_exponent();
        match (part.constant(), powers.iter_mut().find(|(known, _)| is_same(known, base))) {
            (Some(value), _) => constant = merged(&constant, part, value_of(&constant) * value),
            (None, Some((_, known))) => *known += exponent,
            (None, None) => powers.push((base, exponent)),
        }
    }
    let factors = powers
        .into_iter()
        .filter(|(_, exponent)| *exponent != 0.0)
        .map(|(base, exponent)| base.clone().power(exponent));
    match constant.op {
        Op::Number(0.0) => constant,
        Op::Number(value) if (value - 1.0).abs() < 1e-13 => product(factors),
        _ => product([constant].into_iter().chain(factors)),
    }
}

fn short_power(base: Term, exponent: f64) -> Term {
    match base.op {
        _ if exponent == 0.0 => number(1.0),
        Op::Number(value) | Op::Free(value) => merged(&base, &base, libm::pow(value, exponent)),
        Op::Power(inner) if exponent.fract() == 0.0 => base.parts[0].clone().power(inner * exponent),
        Op::Product if exponent.fract() == 0.0 => {
            short_product(base.parts.into_iter().map(|part| short_power(part, exponent)).collect())
        }
        _ => base.power(exponent),
    }
}

/// With constants folded, like terms and factors joined, and nothing that does nothing.
pub(super) fn short(term: &Term) -> Term {
    let Term { op, mut parts } = term.map_parts(short);
    let constants: Option<Vec<f64>> = parts.iter().map(Term::constant).collect();
    match (op, constants.as_deref()) {
        (Op::Sum, _) => short_sum(parts),
        (Op::Product, _) => short_product(parts),
        (Op::Power(exponent), _) => short_power(parts.remove(0), exponent),
        (Op::Raise, _) if let Op::Number(exponent) = parts[1].op => short_power(parts.remove(0), exponent),
        (Op::Raise, _) if parts[0].op == Op::Number(1.0) => number(1.0),
        (Op::Raise, Some(&[base, exponent])) => merged(&parts[0], &parts[1], libm::pow(base, exponent)),
        (Op::Min, Some(&[a, b])) => merged(&parts[0], &parts[1], a.min(b)),
        (Op::Max, Some(&[a, b])) => merged(&parts[0], &parts[1], a.max(b)),
        (Op::Log, Some(&[value])) => merged(&parts[0], &parts[0], libm::log(value)),
        (Op::Round(rounding), Some(&[value])) => number(rounded(rounding, value)),
        (Op::Round(_), _) if matches!(parts[0].op, Op::Round(_)) => parts.remove(0),
        (Op::Choice(_) | Op::Min | Op::Max | Op::Happens(_), _)
            if parts.iter().all(|part| is_same(part, &parts[0])) =>
        {
            parts.remove(0)
        }
        (Op::From(_), _) if is_same(&parts[1], &parts[2]) => parts.remove(1),
        (Op::From(threshold), _) if let Some(subject) = parts[0].constant() => {
            parts.remove(1 + usize::from(subject >= threshold))
        }
        _ => Term { op, parts },
    }
}

/// Only without a factor of 1 or a term of 0, so that an author's formula stays as it is written.
pub(super) fn trimmed(term: &Term) -> Term {
    let Term { op, mut parts } = term.map_parts(trimmed);
    match op {
        Op::Product if parts.iter().any(|part| part.op == Op::Number(0.0)) => number(0.0),
        Op::Product => product(parts.into_iter().filter(|part| part.op != Op::Number(1.0))),
        Op::Sum => sum(parts.into_iter().filter(|part| part.op != Op::Number(0.0))),
        Op::Raise if let Op::Number(exponent) = parts[1].op => parts.remove(0).power(exponent),
        _ => Term { op, parts },
    }
}

/// The term times a constant, which goes into its sums and branches.
pub(super) fn scaled(term: &Term, factor: f64) -> Term {
    let inside = || term.map_parts(|part| scaled(part, factor));
    match term.op {
        Op::Sum | Op::Choice(_) => inside(),
        Op::Min | Op::Max if factor > 0.0 => inside(),
        Op::From(_) => Term::new(
            term.op,
            [term.parts[0].clone(), scaled(&term.parts[1], factor), scaled(&term.parts[2], factor)],
        ),
        _ => short_product(vec![number(factor), term.clone()]),
    }
}

/// The index of the first part that is a value, and not a subject.
fn first_branch(term: &Term) -> usize {
    usize::from(matches!(term.op, Op::From(_)))
}

/// With a free constant wherever one could change the value, and nowhere else. Roundings stay as they are.
pub(super) fn loose(term: &Term) -> Term {
    match term.op {
        Op::Number(value) | Op::Free(value) => free(value),
        Op::Sum => without_spare_offsets(term.map_parts(loose)),
        Op::Min | Op::Max | Op::Choice(_) | Op::From(_) => {
            let (subject, branches) = term.parts.split_at(first_branch(term));
            Term::new(term.op, subject.iter().cloned().chain(branches.iter().map(loose)).collect::<Vec<_>>())
        }
        _ => {
            let (scale, rest) = pinned(term);
            short_product(vec![free(scale), rest])
        }
    }
}

/// In a sum with a constant, a choice among constants needs none for its first value.
fn without_spare_offsets(mut total: Term) -> Term {
    let is_table = |term: &Term| {
        matches!(term.op, Op::Choice(_) | Op::From(_))
            && term.parts[first_branch(term)..].iter().all(|part| part.constant().is_some())
    };
    let keeper = total
        .parts
        .iter()
        .position(|part| part.constant().is_some())
        .or(total.parts.iter().position(is_table));
    let Some(keeper) = keeper else { return total };
    let shift = |term: &mut Term, by: f64| {
        let first = first_branch(term);
        let constants =
            if term.parts.is_empty() { std::slice::from_mut(term) } else { &mut term.parts[first..] };
        constants.iter_mut().for_each(|constant| *constant = free(value_of(constant) + by));
    };
    for index in (0..total.parts.len()).filter(|index| *index != keeper) {
        if is_table(&total.parts[index]) {
            let first = first_branch(&total.parts[index]);
            let offset = value_of(&total.parts[index].parts[first]);
            shift(&mut total.parts[index], -offset);
            total.parts[index].parts[first] = number(0.0);
            shift(&mut total.parts[keeper], offset);
        }
    }
    total
}

/// The term as a scale times a loose term whose own scale is fixed.
fn pinned(term: &Term) -> (f64, Term) {
    match term.op {
        Op::Number(value) | Op::Free(value) => (value, number(1.0)),
        Op::Product => {
            let (scales, factors): (Vec<f64>, Vec<Term>) = term.parts.iter().map(pinned).unzip();
            (scales.iter().product(), short_product(factors))
        }
        Op::Power(exponent) => match pinned(&term.parts[0]) {
            (scale, base) if scale > 0.0 || exponent.fract() == 0.0 => {
                (libm::pow(scale, exponent), base.power(exponent))
            }
            (scale, base) => (libm::pow(-scale, exponent), scaled(&base, -1.0).power(exponent)),
        },
        Op::Raise => match (term.parts[0].constant(), pinned(&term.parts[0]), pinned(&term.parts[1])) {
            (Some(base), _, (rate, exponent)) => {
                (1.0, Term::new(Op::Raise, [free(libm::pow(base, rate)), exponent]))
            }
            (None, (scale, base), _)
                if let (Some(exponent), true) = (term.parts[1].constant(), scale > 0.0) =>
            {
                (libm::pow(scale, exponent), Term::new(Op::Raise, [base, free(exponent)]))
            }
            _ => (1.0, term.map_parts(loose)),
        },
        Op::Log if term.parts[0].parts.is_empty() => (1.0, term.clone()),
        Op::Log => (1.0, term.map_parts(loose)),
        Op::Sum | Op::Min | Op::Max | Op::Choice(_) | Op::From(_) => pinned_at(term, pivot(term)),
        _ => (1.0, term.clone()),
    }
}

/// The part that fixes the scale: the one that already does, or else the first that can.
fn pivot(term: &Term) -> usize {
    let parts = || term.parts.iter().enumerate().skip(first_branch(term));
    let is_pinned =
        |part: &Term| part.op != Op::Sum && matches!(coefficient(part).0.op, Op::Number(1.0 | -1.0));
    let can_be = |part: &Term| {
        part.constant()
            .is_none_or(|value| matches!(term.op, Op::Choice(_) | Op::From(_)) && value.abs() > 1e-9)
    };
    let largest =
        || parts().filter_map(|(_, part)| part.constant()).fold(0.0_f64, |most, value| most.max(value.abs()));
    let is_large = |part: &Term| part.constant().is_none_or(|value| value.abs() > 0.02 * largest());
    let found = parts()
        .find(|(_, part)| is_pinned(part))
        .or(parts().find(|(_, part)| can_be(part) && is_large(part)));
    found.map_or(first_branch(term), |(index, _)| index)
}

/// As `pinned`, with this part fixing the scale.
pub(super) fn pinned_at(term: &Term, pivot: usize) -> (f64, Term) {
    let (mut scale, mut fixed) = pinned(&term.parts[pivot]);
    if scale == 0.0 || !scale.is_finite() {
        return (1.0, term.clone());
    }
    if scale < 0.0 && matches!(term.op, Op::Min | Op::Max) {
        (scale, fixed) = (-scale, scaled(&fixed, -1.0));
    }
    let part = |(index, part): (usize, &Term)| match index {
        _ if index == pivot => fixed.clone(),
        _ if index < first_branch(term) => part.clone(),
        _ => loose(&scaled(part, 1.0 / scale)),
    };
    let pinned = Term::new(term.op, term.parts.iter().enumerate().map(part).collect::<Vec<_>>());
    (
        scale,
        if term.op == Op::Sum && term.parts[pivot].constant().is_none() && fixed.parts.is_empty() {
            without_spare_offsets(pinned)
        } else {
            pinned
        },
    )
}

/// With every rounding taken out.
pub(super) fn unrounded(term: &Term) -> Term {
    match term.op {
        Op::Round(_) | Op::Step(_) => unrounded(&term.parts[0]),
        _ => term.map_parts(unrounded),
    }
}
