//! Improving a finished formula by single changes, each judged by what it gets exactly right and by its length.

use super::algebra::scaled;
use super::exactness::Candidate;
use super::fitting::Bench;
use super::plain::{self, SCALES};
use super::reshaping::{everywhere, lessened, rewritten};
use super::samples::is_whole;
use super::sawtooth::pieces;
use super::style::Style;
use super::term::{Op, Term, free, number, product, sum};
use engine::number::Rounding;
use rustc_hash::FxHashSet;

const ROUNDS: usize = 12;
const USUAL_ROUNDINGS: [Rounding; 4] = [Rounding::Floor, Rounding::Ceil, Rounding::HalfUp, Rounding::Trunc];
/// Scales up to this many bits are tried for a further rounding.
const PLAIN_SCALE: f64 = 6.5;

/// Plain numbers near this one, at every fineness.
pub(super) fn neighbours(value: f64) -> Vec<f64> {
    let mut all = vec![value.round() - 1.0, value.round(), value.round() + 1.0, value - 1.0, value + 1.0];
    if let Some((top, bottom)) =
        plain::fraction(value).map(|(top, bottom)| ((top as f64).copysign(value), bottom as f64))
    {
        all.extend(
            [-1.0, 1.0]
                .into_iter()
                .flat_map(|by| [(top + by) / bottom, top / (bottom + by), (2.0 * top + by) / (2.0 * bottom)]),
        );
    }
    for share in [0.1, 0.03, 0.01, 0.003, 0.001, 0.0002] {
        let reach = share * value.abs();
        all.extend([
            plain::between(value + reach / 10.0, value + reach),
            plain::between(value - reach, value - reach / 10.0),
        ]);
    }
    all.retain(|own| own.is_finite() && *own != value);
    all.sort_by(f64::total_cmp);
    all.dedup();
    all
}

/// The node with another constant, rounding or threshold.
fn nudged(node: &Term) -> Vec<Term> {
    let ops: Vec<Op> = match node.op {
        Op::Number(value) => neighbours(value).into_iter().map(Op::Number).collect(),
        Op::Round(_) => {
            Rounding::ALL.into_iter().filter(|own| *own != Rounding::Keep).map(Op::Round).collect()
        }
        Op::From(threshold) => neighbours(threshold).into_iter().map(Op::From).collect(),
        Op::Power(exponent) if exponent.fract() != 0.0 => {
            neighbours(exponent).into_iter().map(Op::Power).collect()
        }
        Op::Happens(chance) => {
            neighbours(chance).into_iter().filter(|own| 0.0 < *own && *own < 1.0).map(Op::Happens).collect()
        }
        Op::Roll(low, high) => [(low - 1, high), (low + 1, high), (low, high - 1), (low, high + 1)]
            .into_iter()
            .filter(|(low, high)| low < high)
            .map(|(low, high)| Op::Roll(low, high))
            .collect(),
        _ => Vec::new(),
    };
    ops.into_iter().map(|op| Term { op, parts: node.parts.clone() }).collect()
}

/// A rounding with a term moved out of it or into it, or with a small offset.
fn around_roundings(node: &Term) -> Vec<Term> {
    let mut all = Vec::new();
    if let Op::Round(_) = node.op {
        let (inside, round) = (&node.parts[0], |term: Term| term.within(node.op));
        for term in inside.operands(Op::Sum).iter().filter(|_| inside.op == Op::Sum) {
            let out = term
                .constant()
                .map_or(vec![term.clone()], |value| [value.floor(), value.ceil()].map(number).into());
            all.extend(
                out.into_iter().map(|out| sum([round(sum([inside.clone(), scaled(&out, -1.0)])), out])),
            );
        }
        all.extend([-1.0, 1.0].map(|by| sum([node.clone(), number(by)])));
        if matches!(inside.op, Op::Min | Op::Max | Op::Choice(_)) {
            all.push(inside.map_parts(|part| round(part.clone())));
        }
    } else if node.op == Op::Sum {
        for (host, guest) in
            (0..node.parts.len()).flat_map(|host| (0..node.parts.len()).map(move |guest| (host, guest)))
        {
            if host != guest && matches!(node.parts[host].op, Op::Round(_)) {
                let mut terms = node.parts.clone();
                terms[host] =
                    terms[host].map_parts(|inside| sum([inside.clone(), node.parts[guest].clone()]));
                terms.remove(guest);
                all.push(sum(terms));
            }
        }
    }
    all
}

/// A product with a constant moved between it and a sum or branches among its factors.
fn rescaled(node: &Term) -> Vec<Term> {
    let mut all = Vec::new();
    for (index, factor) in node.parts.iter().enumerate().filter(|_| node.op == Op::Product) {
        let (base, exponent) = factor.base_and_exponent();
        if matches!(base.op, Op::Sum | Op::Choice(_) | Op::Min | Op::Max) && exponent.abs() == 1.0 {
            let constants = base
                .parts
                .iter()
                .chain(&node.parts)
                .filter_map(|part| part.operands(Op::Product)[0].constant())
                .filter(|value| *value != 0.0);
            for by in constants
                .flat_map(|value| {
                    [1.0 / value.abs(), plain::fraction(value).map_or(1.0, |(_, bottom)| bottom as f64)]
                })
                .chain([-1.0, 100.0, 0.01])
            {
                let mut factors = node.parts.clone();
                factors[index] = scaled(base, by).power(exponent);
                all.push(product([number(by.powi(-exponent as i32))].into_iter().chain(factors)));
            }
        }
    }
    all
}

impl Bench<'_> {
    /// The term with one more rounding, at the scales that its constants suggest and the plainest others.
    fn further_roundings(&mut self, term: &Term, is_thorough: bool) -> Vec<Term> {
        let plainest =
            SCALES.iter().copied().filter(|scale| is_thorough && plain::bits(*scale) <= PLAIN_SCALE);
        let (plainest, mut all) = (plainest.collect::<Vec<f64>>(), Vec::new());
        for piece in pieces(term) {
            let (values, own) = (self.tape.evaluate(&piece.inside, self.samples), piece.own_scales());
            let around = own.iter().copied().fold(1.0, f64::min);
            let others =
                plainest.iter().copied().filter(|scale| (around * 0.99..=around * 110.0).contains(scale));
            for (scale, roundings) in own
                .iter()
                .map(|scale| (*scale, &USUAL_ROUNDINGS[..]))
                .chain(others.map(|scale| (scale, &USUAL_ROUNDINGS[..1])))
            {
                if piece.inside.draws() || !values.iter().all(|value| is_whole(value * scale)) {
                    all.extend(roundings.iter().map(|rounding| {
                        term.with(piece.place, piece.rounded(*rounding, scale, 0.0, number(0.0)))
                    }));
                }
            }
        }
        all
    }

    /// Every formula that is one change away.
    pub fn next_to(&mut self, candidate: &Candidate, style: Style) -> Vec<Term> {
        let term = &candidate.term;
        let mut all = everywhere(term, |_, node| {
            let mut nodes = nudged(node);
            if style.may_lessen(node) {
                nodes.extend(lessened(node, |_| None));
            }
            if style == Style::Fresh {
                nodes.extend([rewritten(node), around_roundings(node), rescaled(node)].into_iter().flatten());
            }
            nodes
        });
        if candidate.misses > 0 {
            all.extend(self.further_roundings(term, !term.draws()));
            let grid = self.samples.grid;
            all.extend(self.with_better_threshold(term, |_, error| f64::from(error.abs() > 1e-5 * grid)));
        }
        let mut known = FxHashSet::from_iter([term.key()]);
        all.iter()
            .map(|term| style.tidied(&term.map_free(&mut Op::Number)))
            .filter(|term| known.insert(term.key()))
            .collect()
    }

    pub fn polished(&mut self, mut best: Candidate, style: Style) -> Candidate {
        for _ in 0..ROUNDS {
            let next = self
                .next_to(&best, style)
                .into_iter()
                .map(|term| self.judged(term))
                .min_by(|a, b| a.bits.total_cmp(&b.bits));
            match next {
                Some(next) if next.bits < best.bits - style.least_gain() => best = next,
                _ => break,
            }
        }
        best
    }
}

/// The node with a constant set free, or given one.
pub(super) fn freed(node: &Term, parent: Option<Op>) -> Vec<Term> {
    match node.op {
        Op::Number(value) => vec![free(value)],
        _ if parent == Some(Op::Sum) && !node.has_free() => vec![product([free(1.0), node.clone()])],
        _ => Vec::new(),
    }
}
