//! A term worked out over all the samples at once, and how its result answers to a change at each node.

use super::samples::Samples;
use super::term::{Op, Term};
use engine::number::Rounding;

/// What a step with a logarithm or an exponential costs, beside one with neither.
const SLOW: u64 = 75;

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    /// The place after its last descendant.
    end: usize,
    /// A rounding of something that is still being fitted stands for its mean effect.
    is_soft: bool,
}

/// The nodes of a term by their places, each with a row of values.
#[derive(Default)]
pub(super) struct Tape {
    nodes: Vec<Node>,
    rows: usize,
    values: Vec<f64>,
    slopes: Vec<f64>,
    /// Simple operations so far.
    pub effort: u64,
}

/// Exact arithmetic would land on the whole number that doubles just miss.
#[inline(always)]
fn floor(value: f64) -> f64 {
    (value + (1e-9 + value.abs() * 1e-14)).floor()
}

#[inline(always)]
pub(super) fn rounded(rounding: Rounding, value: f64) -> f64 {
    match rounding {
        Rounding::Floor => floor(value),
        Rounding::Ceil => -floor(-value),
        Rounding::Trunc => floor(value.abs()).copysign(value),
        Rounding::Away => floor(-value.abs()).copysign(value),
        Rounding::HalfUp => floor(value + 0.5),
        Rounding::HalfDown => -floor(0.5 - value),
        Rounding::HalfAway => floor(value.abs() + 0.5).copysign(value),
        Rounding::HalfEven => (floor(value * 1e6 + 0.5) / 1e6).round_ties_even(),
        Rounding::Keep => value,
    }
}

fn softly_rounded(rounding: Rounding, value: f64) -> f64 {
    match rounding {
        Rounding::Floor => value - 0.45,
        Rounding::Ceil => value + 0.45,
        Rounding::Trunc => value - 0.45_f64.copysign(value),
        Rounding::Away => value + 0.45_f64.copysign(value),
        _ => value,
    }
}

#[inline(always)]
fn update(out: &mut [f64], from: &[f64], change: impl Fn(f64, f64) -> f64) {
    out.iter_mut().zip(from).for_each(|(out, from)| *out = change(*out, *from));
}

fn parts(nodes: &[Node], place: usize) -> impl Iterator<Item = usize> + Clone {
    let end = nodes[place].end;
    std::iter::successors(Some(place + 1).filter(|first| *first < end), move |part| {
        Some(nodes[*part].end).filter(|next| *next < end)
    })
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn forward(nodes: &[Node], samples: &Samples, values: &mut [f64]) {
    let rows = samples.len();
    for (place, node) in nodes.iter().enumerate().rev() {
        let (out, later) = values[place * rows..].split_at_mut(rows);
        let mut parts = parts(nodes, place).map(|part| &later[(part - place - 1) * rows..][..rows]);
        let first = parts.next().unwrap_or_default();
        if !first.is_empty() {
            out.copy_from_slice(first);
        }
        match node.op {
            Op::Number(value) | Op::Free(value) => out.fill(value),
            Op::Roll(low, high) => out.fill(f64::from(low + high) / 2.0),
            Op::Input(column) => out.copy_from_slice(&samples.columns[column].values),
            Op::Sum => parts.for_each(|part| update(out, part, |a, b| a + b)),
            Op::Product => parts.for_each(|part| update(out, part, |a, b| a * b)),
            Op::Min => parts.for_each(|part| update(out, part, |a, b| if b < a { b } else { a })),
            Op::Max => parts.for_each(|part| update(out, part, |a, b| if b > a { b } else { a })),
            Op::Power(-1.0) => update(out, first, |a, _| 1.0 / a),
            Op::Power(2.0) => update(out, first, |a, _| a * a),
            Op::Power(3.0) => update(out, first, |a, _| a * a * a),
            Op::Power(0.5) => update(out, first, |a, _| a.sqrt()),
            Op::Power(1.5) => update(out, first, |a, _| a * a.sqrt()),
            Op::Power(exponent) => update(out, first, |a, _| libm::pow(a, exponent)),
            Op::Raise => parts.for_each(|part| update(out, part, libm::pow)),
            Op::Log => update(out, first, |a, _| libm::log(a)),
            Op::Round(rounding) if node.is_soft => update(out, first, |a, _| softly_rounded(rounding, a)),
            Op::Round(Rounding::Floor) => update(out, first, |a, _| floor(a)),
            Op::Round(rounding) => update(out, first, |a, _| rounded(rounding, a)),
            Op::From(threshold) => {
                let (below, from) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
                for ((out, below), from) in out.iter_mut().zip(below).zip(from) {
                    *out = if *out < threshold - 1e-9 { *below } else { *from };
                }
            }
            Op::Choice(column) => {
                for (index, part) in (1..).zip(parts) {
                    for ((out, own), choice) in out.iter_mut().zip(part).zip(&samples.columns[column].values)
                    {
                        *out = if *choice == f64::from(index) { *own } else { *out };
                    }
                }
            }
            Op::Happens(1.0) => parts.for_each(|part| out.copy_from_slice(part)),
            Op::Step(_) | Op::Happens(_) => {}
        }
    }
}

/// Roundings pass a change on as it is.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn backward(nodes: &[Node], samples: &Samples, values: &[f64], slopes: &mut [f64]) {
    let rows = samples.len();
    let row = |place: usize| &values[place * rows..][..rows];
    slopes[..rows].fill(1.0);
    for (place, node) in nodes.iter().enumerate() {
        let (own, later) = slopes[place * rows..].split_at_mut(rows);
        for (index, part) in parts(nodes, place).enumerate() {
            let out = &mut later[(part - place - 1) * rows..][..rows];
            let others = parts(nodes, place).filter(|other| *other != part);
            out.copy_from_slice(own);
            match node.op {
                Op::Product => {
                    others.for_each(|other| update(out, row(other), |slope, factor| slope * factor))
                }
                Op::Min | Op::Max => {
                    for ((out, own), result) in out.iter_mut().zip(row(part)).zip(row(place)) {
                        *out = if own == result { *out } else { 0.0 };
                    }
                }
                Op::Power(exponent) => {
                    update(out, row(place), |slope, result| slope * exponent * result);
                    update(out, row(part), |slope, base| if base == 0.0 { 0.0 } else { slope / base });
                }
                Op::Raise if index == 0 => {
                    update(out, row(place), |slope, result| slope * result);
                    update(out, row(nodes[part].end), |slope, exponent| slope * exponent);
                    update(out, row(part), |slope, base| if base == 0.0 { 0.0 } else { slope / base });
                }
                Op::Raise => {
                    update(out, row(place), |slope, result| slope * result);
                    update(
                        out,
                        row(place + 1),
                        |slope, base| if base > 0.0 { slope * libm::log(base) } else { 0.0 },
                    );
                }
                Op::Log => update(out, row(part), |slope, value| slope / value),
                Op::From(threshold) => {
                    update(out, row(place + 1), |slope, subject| {
                        if index == 1 + usize::from(subject >= threshold - 1e-9) { slope } else { 0.0 }
                    });
                }
                Op::Choice(column) => {
                    update(out, &samples.columns[column].values, |slope, choice| {
                        if choice == index as f64 { slope } else { 0.0 }
                    });
                }
                Op::Happens(_) if index == 1 => out.fill(0.0),
                _ => {}
            }
        }
    }
}

impl Tape {
    /// Returns whether the term has a free constant.
    fn push(&mut self, term: &Term) -> bool {
        let place = self.nodes.len();
        self.nodes.push(Node { op: term.op, end: 0, is_soft: false });
        let has_free = term
            .parts
            .iter()
            .fold(matches!(term.op, Op::Free(_)), |has_free, part| self.push(part) | has_free);
        self.nodes[place] = Node { op: term.op, end: self.nodes.len(), is_soft: has_free };
        has_free
    }

    pub fn load(&mut self, term: &Term) {
        self.nodes.clear();
        self.push(term);
    }

    /// The places of the free constants.
    pub fn free_places(&self) -> Vec<usize> {
        (0..self.nodes.len()).filter(|place| matches!(self.nodes[*place].op, Op::Free(_))).collect()
    }

    pub fn op(&self, place: usize) -> Op {
        self.nodes[place].op
    }

    /// The new operation must take as many parts.
    pub fn set(&mut self, place: usize, op: Op) {
        self.nodes[place].op = op;
    }

    fn pay(&mut self) {
        let cost = |node: &Node| match node.op {
            Op::Power(-1.0 | 2.0 | 3.0 | 0.5 | 1.5) => 3,
            Op::Power(_) | Op::Raise | Op::Log => SLOW,
            _ => 1,
        };
        self.effort += (self.rows as u64 + 30) * self.nodes.iter().map(cost).sum::<u64>();
    }

    /// The result for each sample.
    pub fn run(&mut self, samples: &Samples) -> &[f64] {
        self.rows = samples.len();
        self.values.resize(self.values.len().max(self.nodes.len() * self.rows), 0.0);
        forward(&self.nodes, samples, &mut self.values);
        self.pay();
        self.values(0)
    }

    pub fn evaluate(&mut self, term: &Term, samples: &Samples) -> &[f64] {
        self.load(term);
        self.run(samples)
    }

    /// After `run`.
    pub fn differentiate(&mut self, samples: &Samples) {
        self.slopes.resize(self.values.len(), 0.0);
        backward(&self.nodes, samples, &self.values, &mut self.slopes);
        self.pay();
    }

    pub fn values(&self, place: usize) -> &[f64] {
        &self.values[place * self.rows..][..self.rows]
    }

    /// After `differentiate`: how much the result grows with this node, in each row.
    pub fn slopes(&self, place: usize) -> &[f64] {
        &self.slopes[place * self.rows..][..self.rows]
    }
}
