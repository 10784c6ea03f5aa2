//! A candidate formula, as a small tree over doubles.

use engine::number::Rounding;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Number(f64),
    /// A constant that fitting may move.
    Free(f64),
    /// A column of the samples.
    Input(usize),
    Sum,
    Product,
    /// To a fixed power. A divisor is a factor to the power -1.
    Power(f64),
    /// A base and an exponent.
    Raise,
    Log,
    Round(Rounding),
    Min,
    Max,
    /// A subject, then the value where that is below this threshold, and the value where it is not.
    From(f64),
    /// A part for each value of this column.
    Choice(usize),
    /// One of the author's steps, which edits leave in its place.
    Step(usize),
    /// A whole number from the first to the last, drawn evenly.
    Roll(i32, i32),
    /// The second part with this chance, and otherwise the first.
    Happens(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub op: Op,
    pub parts: Vec<Term>,
}

pub fn number(value: f64) -> Term {
    Term::leaf(Op::Number(value))
}

pub(super) fn free(value: f64) -> Term {
    Term::leaf(Op::Free(value))
}

pub fn input(column: usize) -> Term {
    Term::leaf(Op::Input(column))
}

/// Of one term, that term; of none, 0.
pub fn sum(terms: impl IntoIterator<Item = Term>) -> Term {
    Term::joined(Op::Sum, terms.into_iter().collect(), 0.0)
}

pub fn product(factors: impl IntoIterator<Item = Term>) -> Term {
    Term::joined(Op::Product, factors.into_iter().collect(), 1.0)
}

impl Term {
    pub fn leaf(op: Op) -> Self {
        Self { op, parts: Vec::new() }
    }

    pub fn new(op: Op, parts: impl Into<Vec<Self>>) -> Self {
        Self { op, parts: parts.into() }
    }

    fn joined(op: Op, mut parts: Vec<Self>, of_none: f64) -> Self {
        match parts.len() {
            0 => number(of_none),
            1 => parts.remove(0),
            _ => Self { op, parts },
        }
    }

    pub fn within(self, op: Op) -> Self {
        Self::new(op, [self])
    }

    pub fn power(self, exponent: f64) -> Self {
        if exponent == 1.0 { self } else { self.within(Op::Power(exponent)) }
    }

    pub fn constant(&self) -> Option<f64> {
        if let Op::Number(value) | Op::Free(value) = self.op { Some(value) } else { None }
    }

    /// The parts of a sum or product of this kind; of anything else, itself.
    pub(super) fn operands(&self, op: Op) -> &[Self] {
        if self.op == op { &self.parts } else { std::slice::from_ref(self) }
    }

    pub(super) fn base_and_exponent(&self) -> (&Self, f64) {
        if let Op::Power(exponent) = self.op { (&self.parts[0], exponent) } else { (self, 1.0) }
    }

    pub fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    pub fn has(&self, is_wanted: impl Fn(Op) -> bool + Copy) -> bool {
        is_wanted(self.op) || self.parts.iter().any(|part| part.has(is_wanted))
    }

    pub(super) fn has_free(&self) -> bool {
        self.has(|op| matches!(op, Op::Free(_)))
    }

    pub fn draws(&self) -> bool {
        self.has(|op| matches!(op, Op::Roll(..) | Op::Happens(_)))
    }

    /// Every node, each before its parts. A node's index here is its place.
    pub fn nodes(&self) -> Vec<&Self> {
        let (mut nodes, mut waiting) = (Vec::with_capacity(32), vec![self]);
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(node.parts.iter().rev());
        }
        nodes
    }

    /// For each place, the operation of the node that it is a part of.
    pub(super) fn parents(&self) -> Vec<Option<Op>> {
        let (mut parents, mut waiting) = (Vec::new(), vec![(self, None)]);
        while let Some((node, parent)) = waiting.pop() {
            parents.push(parent);
            waiting.extend(node.parts.iter().rev().map(|part| (part, Some(node.op))));
        }
        parents
    }

    pub(super) fn at_mut(&mut self, mut place: usize) -> &mut Self {
        if place == 0 {
            return self;
        }
        place -= 1;
        for part in &mut self.parts {
            match place.checked_sub(part.size()) {
                Some(further) => place = further,
                None => return part.at_mut(place),
            }
        }
        unreachable!("a place lies inside its term")
    }

    /// A copy with another node at this place.
    pub(super) fn with(&self, place: usize, node: Self) -> Self {
        let mut copy = self.clone();
        *copy.at_mut(place) = node;
        copy
    }

    pub(super) fn map_parts(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self { op: self.op, parts: self.parts.iter().map(change).collect() }
    }

    /// A copy with each free constant, in the order of their places, made into what `change` gives.
    pub(super) fn map_free(&self, change: &mut impl FnMut(f64) -> Op) -> Self {
        match self.op {
            Op::Free(value) => Self::leaf(change(value)),
            _ => self.map_parts(|part| part.map_free(change)),
        }
    }

    /// The same for terms that differ only in the values of free constants, or in the order of a sum or product.
    pub(super) fn key(&self) -> u64 {
        let mix = |word: u64| (word ^ (word >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let digits = |value: f64| (value + 0.0).to_bits().wrapping_add(1 << 11) >> 12;
        let (kind, detail) = match self.op {
            Op::Number(value) => (1, digits(value)),
            Op::Free(_) => (2, 0),
            Op::Input(column) => (3, column as u64),
            Op::Sum => (4, 0),
            Op::Product => (5, 0),
            Op::Power(exponent) => (6, digits(exponent)),
            Op::Raise => (7, 0),
            Op::Log => (8, 0),
            Op::Round(rounding) => (9, rounding as u64),
            Op::Min => (10, 0),
            Op::Max => (11, 0),
            Op::From(threshold) => (12, digits(threshold)),
            Op::Choice(column) => (13, column as u64),
            Op::Step(step) => (14, step as u64),
            Op::Roll(low, high) => (15, (i64::from(low) << 32 ^ i64::from(high)) as u64),
            Op::Happens(chance) => (16, digits(chance)),
        };
        let (own, is_unordered) =
            (mix(mix(kind) ^ detail), matches!(self.op, Op::Sum | Op::Product | Op::Min | Op::Max));
        let join = |all: u64, part: &Self| {
            if is_unordered { all.wrapping_add(part.key()) } else { mix(all) ^ part.key() }
        };
        mix(mix(self.parts.iter().fold(own, join)))
    }

    /// The columns that it reads, in order.
    pub fn columns(&self) -> Vec<usize> {
        let column = |node: &Self| {
            if let Op::Input(column) | Op::Choice(column) = node.op { Some(column) } else { None }
        };
        let columns: std::collections::BTreeSet<usize> =
            self.nodes().into_iter().filter_map(column).collect();
        columns.into_iter().collect()
    }
}
