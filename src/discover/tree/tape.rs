//! Working a tree out over all the samples at once, with the slope of its result at each node.

use super::node::{Op, Tree};
use crate::columns::Samples;
use engine::number::Rounding;

// These are what a node costs in each row, in simple operations. Most nodes cost 1.
const EFFORT_OF_A_SIMPLE_POWER: u64 = 3;
const EFFORT_OF_A_LOGARITHM: u64 = 75;
/// Starting on a node costs as much as this many rows.
const OVERHEAD_IN_ROWS: u64 = 30;
/// A value this little under a whole number or a threshold is taken to be on it, as it would be in exact arithmetic.
const TOLERANCE: f64 = 1e-9;
const RELATIVE_TOLERANCE: f64 = 1e-14;
/// About how far a floor moves a value on average. It is under a half, since some values are whole already.
const MEAN_EFFECT_OF_FLOOR: f64 = 0.45;

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    /// The place after the last node under it.
    end: usize,
    /// A rounding with a free constant under it is replaced by its mean effect, so that the constant has a slope.
    has_free: bool,
}

/// The nodes of a tree in the order of their places, each with its value and slope in every row.
#[derive(Default)]
pub struct Tape {
    nodes: Vec<Node>,
    rows: usize,
    values: Vec<f64>,
    slopes: Vec<f64>,
    /// The simple operations spent so far.
    pub effort: u64,
}

impl Tape {
    pub fn load(&mut self, tree: &Tree) {
        self.nodes.clear();
        self.push(tree);
    }

    /// Returns whether the tree has a free constant.
    fn push(&mut self, tree: &Tree) -> bool {
        let place = self.nodes.len();
        self.nodes.push(Node { op: tree.op, end: 0, has_free: false });
        let mut has_free = matches!(tree.op, Op::Free(_));
        for part in &tree.parts {
            has_free |= self.push(part);
        }
        self.nodes[place] = Node { op: tree.op, end: self.nodes.len(), has_free };
        has_free
    }

    /// The place and the value of each free constant.
    pub fn free_constants(&self) -> impl Iterator<Item = (usize, f64)> {
        self.nodes.iter().enumerate().filter_map(|(place, node)| match node.op {
            Op::Free(value) => Some((place, value)),
            _ => None,
        })
    }

    /// Changes the operation at one place. The new one must take as many parts.
    pub fn set(&mut self, place: usize, op: Op) {
        self.nodes[place].op = op;
    }

    /// The result of the loaded tree in each row.
    pub fn run(&mut self, samples: &Samples) -> &[f64] {
        self.rows = samples.len();
        self.values.resize(self.values.len().max(self.nodes.len() * self.rows), 0.0);
        fill_values(&self.nodes, samples, &mut self.values);
        self.count_effort_of_a_pass();
        self.values(0)
    }

    pub fn evaluate(&mut self, tree: &Tree, samples: &Samples) -> &[f64] {
        self.load(tree);
        self.run(samples)
    }

    /// Works out the slopes for the last run.
    pub fn differentiate(&mut self, samples: &Samples) {
        self.slopes.resize(self.values.len(), 0.0);
        fill_slopes(&self.nodes, samples, &self.values, &mut self.slopes);
        self.count_effort_of_a_pass();
    }

    /// After `run`: the value of this node in each row.
    pub fn values(&self, place: usize) -> &[f64] {
        &self.values[place * self.rows..][..self.rows]
    }

    /// After `differentiate`: how much the result grows with this node, in each row.
    pub fn slopes(&self, place: usize) -> &[f64] {
        &self.slopes[place * self.rows..][..self.rows]
    }

    /// The effort of one simple operation on a whole column.
    pub fn effort_of_a_column(rows: usize) -> u64 {
        rows as u64 + OVERHEAD_IN_ROWS
    }

    fn count_effort_of_a_pass(&mut self) {
        let effort = |node: &Node| match node.op {
            Op::Power(-1.0 | 2.0 | 3.0 | 0.5 | 1.5) => EFFORT_OF_A_SIMPLE_POWER,
            Op::Power(_) | Op::Raise | Op::Log => EFFORT_OF_A_LOGARITHM,
            _ => 1,
        };
        self.effort += Self::effort_of_a_column(self.rows) * self.nodes.iter().map(effort).sum::<u64>();
    }
}

#[inline(always)]
fn floor(value: f64) -> f64 {
    (value + (TOLERANCE + value.abs() * RELATIVE_TOLERANCE)).floor()
}

/// Rounds a double as exact arithmetic would round the number that it stands for.
#[inline(always)]
pub fn rounded(rounding: Rounding, value: f64) -> f64 {
    match rounding {
        Rounding::Floor => floor(value),
        Rounding::Ceil => -floor(-value),
        Rounding::Trunc => floor(value.abs()).copysign(value),
        Rounding::Away => floor(-value.abs()).copysign(value),
        Rounding::HalfUp => floor(value + 0.5),
        Rounding::HalfDown => -floor(0.5 - value),
        Rounding::HalfAway => floor(value.abs() + 0.5).copysign(value),
        // Rounding to six places first makes a near tie an exact one.
        Rounding::HalfEven => (floor(value * 1e6 + 0.5) / 1e6).round_ties_even(),
        Rounding::Keep => value,
    }
}

fn with_mean_effect(rounding: Rounding, value: f64) -> f64 {
    match rounding {
        Rounding::Floor => value - MEAN_EFFECT_OF_FLOOR,
        Rounding::Ceil => value + MEAN_EFFECT_OF_FLOOR,
        Rounding::Trunc => value - MEAN_EFFECT_OF_FLOOR.copysign(value),
        Rounding::Away => value + MEAN_EFFECT_OF_FLOOR.copysign(value),
        _ => value,
    }
}

#[inline(always)]
fn apply(column: &mut [f64], change: impl Fn(f64) -> f64) {
    for value in column {
        *value = change(*value);
    }
}

/// Sets each value of the column from itself and the operand's value in the same row.
#[inline(always)]
fn combine(column: &mut [f64], operand: &[f64], change: impl Fn(f64, f64) -> f64) {
    for (value, operand) in column.iter_mut().zip(operand) {
        *value = change(*value, *operand);
    }
}

fn places_of_parts(nodes: &[Node], place: usize) -> impl Iterator<Item = usize> + Clone {
    let end = nodes[place].end;
    let if_inside = move |part: usize| (part < end).then_some(part);
    std::iter::successors(if_inside(place + 1), move |part| if_inside(nodes[*part].end))
}

/// Goes from the last node to the first, so that parts come before what is made of them. Each node starts as a copy of
/// its first part, and takes in the others.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn fill_values(nodes: &[Node], samples: &Samples, values: &mut [f64]) {
    let rows = samples.len();
    for (place, node) in nodes.iter().enumerate().rev() {
        let (out, later) = values[place * rows..].split_at_mut(rows);
        let mut parts = places_of_parts(nodes, place).map(|part| &later[(part - place - 1) * rows..][..rows]);
        if let Some(first) = parts.next() {
            out.copy_from_slice(first);
        }
        match node.op {
            Op::Number(value) | Op::Free(value) => out.fill(value),
            Op::Roll(low, high) => out.fill(f64::from(low + high) / 2.0),
            Op::Dice(count, sides) => out.fill(f64::from(count * (sides + 1)) / 2.0),
            Op::RollBetween(None) => parts.for_each(|high| combine(out, high, f64::midpoint)),
            Op::RollBetween(Some(above)) => apply(out, |low| low + f64::from(above)),
            Op::HappensWith(has_come) => {
                out.copy_from_slice(parts.nth(usize::from(has_come)).unwrap_or_default())
            }
            Op::Input(column) => out.copy_from_slice(&samples.columns[column].values),
            Op::Sum => parts.for_each(|part| combine(out, part, |a, b| a + b)),
            Op::Product => parts.for_each(|part| combine(out, part, |a, b| a * b)),
            Op::Min => parts.for_each(|part| combine(out, part, |a, b| if b < a { b } else { a })),
            Op::Max => parts.for_each(|part| combine(out, part, |a, b| if b > a { b } else { a })),
            Op::Power(-1.0) => apply(out, |a| 1.0 / a),
            Op::Power(2.0) => apply(out, |a| a * a),
            Op::Power(3.0) => apply(out, |a| a * a * a),
            Op::Power(0.5) => apply(out, |a| a.sqrt()),
            Op::Power(1.5) => apply(out, |a| a * a.sqrt()),
            Op::Power(exponent) => apply(out, |a| libm::pow(a, exponent)),
            Op::Raise => parts.for_each(|part| combine(out, part, libm::pow)),
            Op::Log => apply(out, libm::log),
            Op::Round(rounding) if node.has_free => apply(out, |a| with_mean_effect(rounding, a)),
            Op::Round(Rounding::Floor) => apply(out, floor),
            Op::Round(rounding) => apply(out, |a| rounded(rounding, a)),
            Op::Threshold(threshold) => {
                let below = parts.next().unwrap_or_default();
                let above = parts.next().unwrap_or_default();
                for ((out, below), above) in out.iter_mut().zip(below).zip(above) {
                    *out = if *out < threshold - TOLERANCE { *below } else { *above };
                }
            }
            Op::Choice(column) => {
                let choices = &samples.columns[column].values;
                for (index, branch) in (1..).zip(parts) {
                    for ((out, value), choice) in out.iter_mut().zip(branch).zip(choices) {
                        *out = if *choice == f64::from(index) { *value } else { *out };
                    }
                }
            }
            // An event that has not fallen yet goes the likelier way.
            Op::Happens(chance) if chance > 0.5 => parts.for_each(|part| out.copy_from_slice(part)),
            Op::Step(_) | Op::Happens(_) => {}
        }
    }
}

/// The chain rule, from the first node to the last. Each part starts with the slope of its node, which is all that a
/// sum or a rounding passes on.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn fill_slopes(nodes: &[Node], samples: &Samples, values: &[f64], slopes: &mut [f64]) {
    let rows = samples.len();
    let values_at = |place: usize| &values[place * rows..][..rows];
    let over_base = |slope: f64, base: f64| if base == 0.0 { 0.0 } else { slope / base };
    let times_log = |slope: f64, base: f64| if base > 0.0 { slope * libm::log(base) } else { 0.0 };
    slopes[..rows].fill(1.0);
    for (place, node) in nodes.iter().enumerate() {
        let (node_slopes, later) = slopes[place * rows..].split_at_mut(rows);
        let first_part = place + 1;
        for (index, part) in places_of_parts(nodes, place).enumerate() {
            let out = &mut later[(part - first_part) * rows..][..rows];
            out.copy_from_slice(node_slopes);
            match node.op {
                Op::Product => {
                    for sibling in places_of_parts(nodes, place).filter(|sibling| *sibling != part) {
                        combine(out, values_at(sibling), |slope, factor| slope * factor);
                    }
                }
                Op::Min | Op::Max => {
                    for ((out, value), result) in out.iter_mut().zip(values_at(part)).zip(values_at(place)) {
                        *out = if value == result { *out } else { 0.0 };
                    }
                }
                Op::Power(exponent) => {
                    combine(out, values_at(place), |slope, result| slope * exponent * result);
                    combine(out, values_at(part), over_base);
                }
                Op::Raise if part == first_part => {
                    combine(out, values_at(place), |slope, result| slope * result);
                    combine(out, values_at(nodes[part].end), |slope, exponent| slope * exponent);
                    combine(out, values_at(part), over_base);
                }
                Op::Raise => {
                    combine(out, values_at(place), |slope, result| slope * result);
                    combine(out, values_at(first_part), times_log);
                }
                Op::Log => combine(out, values_at(part), |slope, value| slope / value),
                Op::Threshold(threshold) => combine(out, values_at(first_part), |slope, subject| {
                    let taken = 1 + usize::from(subject >= threshold - TOLERANCE);
                    if index == taken { slope } else { 0.0 }
                }),
                Op::Choice(column) => combine(out, &samples.columns[column].values, |slope, choice| {
                    if choice == index as f64 { slope } else { 0.0 }
                }),
                Op::Happens(chance) if index != usize::from(chance > 0.5) => out.fill(0.0),
                Op::HappensWith(has_come) if index != 1 + usize::from(has_come) => out.fill(0.0),
                Op::RollBetween(None) => apply(out, |slope| slope / 2.0),
                _ => {}
            }
        }
    }
}
