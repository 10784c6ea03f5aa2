//! Formulas of the same size or smaller: with a part left out or swapped, or with the same value written another way.

use super::algebra::{coefficient, is_same, pinned_at, scaled};
use super::plain;
use super::samples::Samples;
use super::term::{Op, Term, free, input, number, product, sum};

fn without(parts: &[Term], index: usize) -> Vec<Term> {
    [&parts[..index], &parts[index + 1..]].concat()
}

/// The term with each of the nodes that `change` gives, at each place.
pub(super) fn everywhere(term: &Term, mut change: impl FnMut(usize, &Term) -> Vec<Term>) -> Vec<Term> {
    let at = |(place, node): (usize, &Term)| {
        change(place, node).into_iter().map(move |node| term.with(place, node))
    };
    term.nodes().into_iter().enumerate().flat_map(at).collect()
}

/// A node with less in it. `usual` gives a constant to stand in for the node at an offset from its place.
pub(super) fn lessened(node: &Term, usual: impl Fn(usize) -> Option<Term>) -> Vec<Term> {
    let parts = &node.parts[..];
    let offset = |index: usize| 1 + parts[..index].iter().map(Term::size).sum::<usize>();
    match node.op {
        Op::Sum => (0..parts.len()).map(|index| sum(without(parts, index))).collect(),
        Op::Product => {
            let varying = (0..parts.len()).filter(|index| parts[*index].constant().is_none());
            varying
                .map(|index| product(without(parts, index).into_iter().chain(usual(offset(index)))))
                .collect()
        }
        Op::Min | Op::Max | Op::Round(_) | Op::Happens(_) => parts.to_vec(),
        Op::From(_) => parts[1..].to_vec(),
        Op::Choice(_) => parts[..1].to_vec(),
        _ => Vec::new(),
    }
}

/// A node with another input or exponent.
pub(super) fn swapped(node: &Term, samples: &Samples) -> Vec<Term> {
    match node.op {
        Op::Input(own) => {
            samples.numbers().into_iter().filter(|column| *column != own).take(6).map(input).collect()
        }
        Op::Power(exponent) if exponent != -1.0 => {
            vec![Term::new(Op::Raise, [node.parts[0].clone(), free(exponent)])]
        }
        Op::Raise if let Some(exponent) = node.parts[1].constant() => {
            let mut exponents = vec![exponent.floor(), exponent.ceil(), (2.0 * exponent).round() / 2.0];
            exponents.dedup();
            exponents
                .into_iter()
                .filter(|exponent| exponent.abs() <= 6.0)
                .map(|exponent| node.parts[0].clone().power(exponent))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The term over this factor, if it has it.
fn divided(term: &Term, factor: &Term) -> Option<Term> {
    let (factors, (base, exponent)) = (term.operands(Op::Product), factor.base_and_exponent());
    let holds = |own: &Term| {
        let (own_base, own_exponent) = own.base_and_exponent();
        is_same(own_base, base) && own_exponent / exponent >= 1.0
    };
    let index = factors.iter().position(holds)?;
    let left = factors[index].base_and_exponent().1 - exponent;
    Some(product(without(factors, index).into_iter().chain((left != 0.0).then(|| base.clone().power(left)))))
}

/// A sum with a factor taken out of the terms that share it.
fn factored(terms: &[Term]) -> Vec<Term> {
    let mut factors: Vec<Term> = Vec::new();
    for factor in terms.iter().flat_map(|term| coefficient(term).1) {
        let (base, exponent) = factor.base_and_exponent();
        let once = base.clone().power(if exponent.fract() == 0.0 { exponent.signum() } else { exponent });
        if !factors.iter().any(|known| is_same(known, &once)) {
            factors.push(once);
        }
    }
    let with_factor = |factor: Term| {
        let inside: Vec<Term> = terms.iter().filter_map(|term| divided(term, &factor)).collect();
        let outside: Vec<Term> =
            terms.iter().filter(|term| divided(term, &factor).is_none()).cloned().collect();
        (inside.len() > 1).then(|| sum([product([factor, sum(inside)])].into_iter().chain(outside)))
    };
    let mut all: Vec<Term> = factors.into_iter().filter_map(with_factor).collect();
    // A constant comes out of all the terms, or of all but the last.
    for count in [terms.len(), terms.len() - 1].into_iter().filter(|count| *count > 1) {
        for factor in terms[..count].iter().filter_map(|term| {
            if let Op::Number(value) = coefficient(term).0.op { Some(value) } else { None }
        }) {
            let inside = product([number(factor), scaled(&sum(terms[..count].to_vec()), 1.0 / factor)]);
            all.extend(
                (factor.abs() != 1.0).then(|| sum([inside].into_iter().chain(terms[count..].to_vec()))),
            );
        }
    }
    all
}

/// A product with its other factors, or one of them, taken into a sum or into branches.
fn distributed(factors: &[Term]) -> Vec<Term> {
    let mut all = Vec::new();
    for (index, host) in factors.iter().enumerate() {
        let others = without(factors, index);
        let into = |factor: &Term| match host.op {
            Op::Sum | Op::Choice(_) => Some(host.map_parts(|part| product([factor.clone(), part.clone()]))),
            Op::Min | Op::Max | Op::From(_) => {
                factor.constant().filter(|value| *value > 0.0).map(|value| scaled(host, value))
            }
            _ => None,
        };
        all.extend(into(&product(others.clone())));
        for one in (0..others.len()).filter(|_| others.len() > 1) {
            all.extend(
                into(&others[one]).map(|host| product(without(&others, one).into_iter().chain([host]))),
            );
        }
        // A multiplier as a bonus on top, which may be rounded by itself.
        if matches!(host.op, Op::Choice(_)) && host.parts.iter().all(|part| part.constant().is_some()) {
            let bonus = host.map_parts(|part| sum([part.clone(), number(-1.0)]));
            all.push(sum([product(others.clone()), product(others.iter().cloned().chain([bonus]))]));
        }
    }
    all
}

/// A sum with a fraction in it, as one fraction.
fn over_one_denominator(terms: &[Term]) -> Vec<Term> {
    let divisors =
        terms.iter().flat_map(|term| coefficient(term).1).filter(|factor| factor.op == Op::Power(-1.0));
    let cleared = |divisor: &Term| {
        let times = |term: &Term| {
            divided(term, divisor).unwrap_or_else(|| product([term.clone(), divisor.parts[0].clone()]))
        };
        product([sum(terms.iter().map(times)), divisor.clone()])
    };
    divisors.map(cleared).collect()
}

/// A limit with a term moved out of it, or into it from the sum around it.
fn shifted_limits(node: &Term) -> Vec<Term> {
    let plus = |limit: &Term, term: &Term| limit.map_parts(|part| sum([part.clone(), term.clone()]));
    let is_limit = |term: &Term| matches!(term.op, Op::Min | Op::Max);
    let mut all = Vec::new();
    if is_limit(node) {
        for term in node
            .parts
            .iter()
            .flat_map(|part| part.operands(Op::Sum))
            .filter(|term| !term.has_free() || term.parts.is_empty())
        {
            all.push(sum([plus(node, &scaled(term, -1.0)), term.clone()]));
        }
        let other = if node.op == Op::Min { Op::Max } else { Op::Min };
        all.push(product([number(-1.0), Term { op: other, ..node.map_parts(|part| scaled(part, -1.0)) }]));
    } else if node.op == Op::Sum {
        for (index, term) in node.parts.iter().enumerate() {
            let (factor, rest) = coefficient(term);
            let (Some(factor), [limit]) = (factor.constant().filter(|factor| *factor != 0.0), rest) else {
                continue;
            };
            let others = without(&node.parts, index);
            for one in (0..others.len()).filter(|_| is_limit(limit)) {
                let moved = product([number(factor), plus(limit, &scaled(&others[one], 1.0 / factor))]);
                all.push(sum(without(&others, one).into_iter().chain([moved])));
            }
        }
    }
    all
}

/// A node written other ways.
pub(super) fn rewritten(node: &Term) -> Vec<Term> {
    let mut all = shifted_limits(node);
    match node.op {
        Op::Sum => all.extend(factored(&node.parts).into_iter().chain(over_one_denominator(&node.parts))),
        Op::Raise => all.extend(with_plainer_base(node)),
        Op::Product => all.extend(distributed(&node.parts).into_iter().chain(under_one_root(&node.parts))),
        _ => {}
    }
    all
}

/// Factors with the same broken exponent, and the constant, under one.
pub(super) fn under_one_root(factors: &[Term]) -> Option<Term> {
    let exponent = factors
        .iter()
        .map(|factor| factor.base_and_exponent().1)
        .find(|exponent| exponent.fract() != 0.0)?
        .abs();
    let inside = |factor: &Term| match (factor.constant(), factor.base_and_exponent()) {
        (Some(value), _) => {
            let inner = libm::pow(value, 1.0 / exponent);
            (value > 0.0).then(|| free(plain::between(inner * 0.999, inner * 1.001)))
        }
        (None, (base, own)) => (own.abs() == exponent).then(|| base.clone().power(own.signum())),
    };
    let root = product(factors.iter().filter_map(inside)).power(exponent);
    Some(product(factors.iter().filter(|factor| inside(factor).is_none()).cloned().chain([root])))
}

/// A sum or branches inside a product, with another of its parts fixing its scale.
pub(super) fn repinned(node: &Term) -> Vec<Term> {
    let pivots = match node.op {
        Op::Sum | Op::Choice(_) => 0..node.parts.len(),
        Op::From(_) => 1..3,
        _ => 0..0,
    };
    let at = |pivot| {
        let (scale, pinned) = pinned_at(node, pivot);
        product([free(scale), pinned])
    };
    pivots.take(5).map(at).collect()
}

/// `0.99 ^ (x / 5)` for `0.997992 ^ x`.
fn with_plainer_base(power: &Term) -> Vec<Term> {
    let Some(base) = power.parts[0].constant().filter(|base| *base > 0.0 && power.parts[1].parts.is_empty())
    else {
        return Vec::new();
    };
    let rebased = |divisor: f64| {
        let own = libm::pow(base, divisor);
        let plain = plain::between(own - (own - 1.0).abs() / 500.0, own + (own - 1.0).abs() / 500.0);
        (
            plain::bits(plain) + plain::bits(divisor),
            Term::new(Op::Raise, [number(plain), scaled(&power.parts[1], 1.0 / divisor)]),
        )
    };
    let mut all: Vec<(f64, Term)> =
        (2..=12).chain((3..=20).map(|fives| 5 * fives)).map(|divisor| rebased(divisor.into())).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().take(3).map(|(_, term)| term).collect()
}
