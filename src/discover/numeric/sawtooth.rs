//! Roundings inside a formula. One leaves a sawtooth in the errors, whose period gives it away.

use super::algebra::{coefficient, scaled, short};
use super::fitting::{Bench, Fitted};
use super::plain::{self, SCALES};
use super::samples::is_whole;
use super::tape::{Tape, rounded};
use super::term::{Op, Term, free, number, product, sum};
use super::vectors::{dot, times, total};
use engine::number::Rounding;

const TRIED: usize = 8;
/// A rounding is looked for if it would account for this share of the squared errors, up to this many times them.
const SHARES: [f64; 2] = [0.015, 4.0];
const ROUNDINGS: [Rounding; 4] = [Rounding::Floor, Rounding::Ceil, Rounding::HalfUp, Rounding::Trunc];

/// A piece of a term that may have been rounded by itself: a node, or some of a sum's or a product's parts.
pub(super) struct Piece {
    pub place: usize,
    pub inside: Term,
    /// The node is the piece times `factor`, plus `rest`.
    factor: Term,
    rest: Term,
}

impl Piece {
    /// The node, with the piece rounded at this scale.
    pub fn rounded(&self, rounding: Rounding, scale: f64, offset: f64, after: Term) -> Term {
        let inside = short(&sum([scaled(&self.inside, scale), number(offset)])).within(Op::Round(rounding));
        sum([product([number(1.0 / scale), self.factor.clone(), sum([inside, after])]), self.rest.clone()])
    }

    /// The scales at which it stands in the formula already.
    pub fn own_scales(&self) -> Vec<f64> {
        let around =
            self.factor.operands(Op::Product).iter().filter_map(Term::constant).product::<f64>().abs();
        let (top, bottom) = plain::fraction(around).unwrap_or((1, 1));
        let mut scales = vec![1.0, around, top as f64, 1.0 / bottom as f64];
        scales.sort_by(f64::total_cmp);
        scales.dedup();
        scales
    }
}

/// Some of `count` parts, as bits: every choice of few, and of many only one, two, or all but one.
fn subsets(count: usize) -> impl Iterator<Item = u32> {
    let count = count.min(12) as u32;
    (1..1_u32 << count)
        .filter(move |subset| count <= 5 || subset.count_ones() <= 2 || subset.count_ones() + 1 >= count)
}

fn split(parts: &[Term], subset: u32) -> [Vec<Term>; 2] {
    [true, false].map(|side| {
        parts
            .iter()
            .enumerate()
            .filter(|(index, _)| (subset >> index.min(&31) & 1 == 1) == side)
            .map(|(_, part)| part.clone())
            .collect()
    })
}

pub(super) fn pieces(term: &Term) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (place, (node, parent)) in term.nodes().into_iter().zip(term.parents()).enumerate() {
        let mut add =
            |inside: Term, factor: Term, rest: Term| pieces.push(Piece { place, inside, factor, rest });
        match node.op {
            Op::Sum => {
                for [inside, rest] in subsets(node.parts.len())
                    .filter(|subset| subset.count_ones() > 1)
                    .map(|subset| split(&node.parts, subset))
                {
                    let first = coefficient(&inside[0]).0.constant().unwrap_or(1.0).abs();
                    add(scaled(&sum(inside), 1.0 / first), number(first), sum(rest));
                }
            }
            Op::Product | Op::Power(2.0) if node.op == Op::Product || parent != Some(Op::Product) => {
                let twice = |part: &Term| {
                    if part.op == Op::Power(2.0) {
                        vec![part.parts[0].clone(); 2]
                    } else {
                        vec![part.clone()]
                    }
                };
                let (constants, factors): (Vec<Term>, Vec<Term>) = node
                    .operands(Op::Product)
                    .iter()
                    .flat_map(twice)
                    .partition(|part| part.constant().is_some());
                for [inside, others] in subsets(factors.len()).map(|subset| split(&factors, subset)) {
                    add(product(inside), product(constants.iter().cloned().chain(others)), number(0.0));
                }
            }
            _ if node.constant().is_some() || parent == Some(Op::Product) => {}
            _ => add(node.clone(), number(1.0), number(0.0)),
        }
    }
    pieces
}

/// How strongly the errors go up and down with this period, whatever its phase.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn strength(values: &[f64], pulls: &[f64], scale: f64) -> f64 {
    let wave = |phase: f64| {
        total(values, pulls, |value, pull| {
            let turns = value * scale + phase;
            pull * ((turns - turns.floor() - 0.5).abs() - 0.25)
        })
    };
    wave(0.0).powi(2) + wave(0.25).powi(2)
}

/// A piece in each row, with how the weighted errors answer to it.
struct Probe {
    values: Vec<f64>,
    reach: Vec<f64>,
}

impl Probe {
    fn likely_scales(&self, piece: &Piece, errors: &[f64]) -> Vec<f64> {
        let (size, pulls) = (dot(&self.reach, &self.reach), times(&self.reach, errors));
        let [most, least] = SHARES.map(|share| (size / (12.0 * share * dot(errors, errors))).sqrt());
        let (low, high) = self
            .values
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(*value), high.max(*value)));
        let plausible = SCALES.iter().filter(|scale| (least.max(1.5 / (high - low))..most).contains(scale));
        // The errors cannot tell scales that differ by a whole number apart, so the plainer ones get a head start.
        let mut strengths: Vec<(f64, f64)> = plausible
            .map(|scale| {
                (strength(&self.values, &pulls, *scale) / size - plain::bits(*scale) / 200.0, *scale)
            })
            .collect();
        strengths.sort_by(|a, b| b.0.total_cmp(&a.0));
        strengths.into_iter().take(5).map(|(_, scale)| scale).chain(piece.own_scales()).collect()
    }

    /// By how much this rounding lessens the squared errors, and its mean effect on the piece.
    fn gain(&self, errors: &[f64], rounding: Rounding, scale: f64, offset: f64) -> (f64, f64) {
        let teeth = self
            .values
            .iter()
            .zip(&self.reach)
            .map(|(value, reach)| reach * (rounded(rounding, value * scale + offset) - value * scale));
        let mut teeth: Vec<f64> = teeth.collect();
        let mean = dot(&teeth, &self.reach) / dot(&self.reach, &self.reach);
        teeth.iter_mut().zip(&self.reach).for_each(|(tooth, reach)| *tooth = (*tooth - mean * reach) / scale);
        (2.0 * dot(&teeth, errors) - dot(&teeth, &teeth), mean)
    }

    fn ways(&self, scale: f64) -> Vec<(Rounding, f64)> {
        let has_negatives = self.values.iter().any(|value| *value < 0.0);
        let mut ways: Vec<_> = ROUNDINGS
            .into_iter()
            .filter(|own| *own != Rounding::Trunc || has_negatives)
            .map(|own| (own, 0.0))
            .collect();
        if let Some((_, bottom @ 3..=20)) =
            plain::fraction(scale).filter(|_| self.values.iter().all(|value| is_whole(*value)))
        {
            ways.extend((1..bottom - 1).map(|top| (Rounding::Floor, top as f64 / bottom as f64)));
        }
        ways
    }
}

impl Bench<'_> {
    /// `snapped` is the fitted term with plain constants, since only those can go inside a rounding.
    pub fn with_roundings(&mut self, fitted: &Fitted, snapped: &Term) -> Vec<Term> {
        let Some((_, point)) = self.load(&fitted.term, fitted.shift) else { return Vec::new() };
        let roots: Vec<f64> =
            self.growths.weights(&point.errors, fitted.noise).iter().map(|weight| weight.sqrt()).collect();
        let (errors, scratch) = (times(&point.errors, &roots), &mut Tape::default());
        self.tape.evaluate(snapped, self.samples);
        self.tape.differentiate(self.samples);
        let mut found = Vec::new();
        for piece in pieces(snapped) {
            let reach = times(
                &times(self.tape.slopes(piece.place), scratch.evaluate(&piece.factor, self.samples)),
                &roots,
            );
            let probe = Probe { values: scratch.evaluate(&piece.inside, self.samples).to_vec(), reach };
            let mut best: Vec<(f64, Term)> = Vec::new();
            for scale in probe.likely_scales(&piece, &errors) {
                let worth = |(rounding, offset): (Rounding, f64)| {
                    let (gain, mean) = probe.gain(&errors, rounding, scale, offset);
                    let bits = -0.5
                        * errors.len() as f64
                        * libm::log2((1.0 - gain / dot(&errors, &errors)).max(1e-3));
                    (
                        bits - plain::bits(scale)
                            - plain::bits(offset)
                            - f64::from(rounding != Rounding::Floor),
                        rounding,
                        offset,
                        mean,
                    )
                };
                if let Some((worth, rounding, offset, mean)) = probe
                    .ways(scale)
                    .into_iter()
                    .map(worth)
                    .filter(|own| own.0 > 0.0)
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                {
                    best.extend([number(0.0), free(-mean)].map(|after| {
                        (worth, snapped.with(piece.place, piece.rounded(rounding, scale, offset, after)))
                    }));
                }
            }
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            found.extend(best.into_iter().take(4));
            self.tape.effort += 700 * errors.len() as u64;
        }
        self.tape.effort += scratch.effort;
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(2 * TRIED).map(|(_, term)| term).collect()
    }
}
