//! The tree itself, and the ways to walk it.

use engine::number::Rounding;
use std::collections::BTreeSet;

/// What a node does with its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// A constant that stays as it is.
    Number(f64),
    /// A constant that fitting may move.
    Free(f64),
    /// A column of the samples.
    Input(usize),
    /// A subtraction is a sum in which one term has the factor -1.
    Sum,
    /// A division is a product in which one factor has the power -1.
    Product,
    /// The one part to this fixed power.
    Power(f64),
    /// The first part to the power of the second.
    Raise,
    /// The natural logarithm.
    Log,
    Round(Rounding),
    Min,
    Max,
    /// `if subject < threshold then below else above`, with the parts in that order: subject, below, above.
    Threshold(f64),
    /// A part for each value of this column, which is a choice or a flag.
    Choice(usize),
    /// One of the author's named steps, around its body. Edits leave the step in its place.
    Step(usize),
    /// A whole number from the first to the second, drawn evenly.
    Roll(i32, i32),
    /// The second part with this chance, and otherwise the first.
    Happens(f64),
    /// The sum of this many dice, which each have this many sides.
    Dice(i32, i32),
    /// A whole number from the first part to the second, drawn evenly. Once it has fallen, it holds how far it lies
    /// above the first.
    RollBetween(Option<i32>),
    /// Like `Happens`, but the chance is a part that comes before the other two. It holds whether the event came.
    HappensWith(bool),
}

/// A node with all that lies under it. A node's place is its index in [`Tree::nodes`].
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub op: Op,
    pub parts: Vec<Tree>,
}

pub fn number(value: f64) -> Tree {
    Tree::leaf(Op::Number(value))
}

pub fn free(value: f64) -> Tree {
    Tree::leaf(Op::Free(value))
}

pub fn input(column: usize) -> Tree {
    Tree::leaf(Op::Input(column))
}

/// The sum of one term is that term, and the sum of none is 0.
pub fn sum(terms: impl IntoIterator<Item = Tree>) -> Tree {
    Tree::joined(Op::Sum, terms.into_iter().collect(), 0.0)
}

/// The product of one factor is that factor, and the product of none is 1.
pub fn product(factors: impl IntoIterator<Item = Tree>) -> Tree {
    Tree::joined(Op::Product, factors.into_iter().collect(), 1.0)
}

impl Tree {
    pub fn leaf(op: Op) -> Self {
        Self { op, parts: Vec::new() }
    }

    pub fn new(op: Op, parts: impl Into<Vec<Self>>) -> Self {
        Self { op, parts: parts.into() }
    }

    fn joined(op: Op, mut parts: Vec<Self>, value_of_none: f64) -> Self {
        match parts.len() {
            0 => number(value_of_none),
            1 => parts.remove(0),
            _ => Self { op, parts },
        }
    }

    pub fn wrapped_in(self, op: Op) -> Self {
        Self::new(op, [self])
    }

    pub fn power(self, exponent: f64) -> Self {
        if exponent == 1.0 { self } else { self.wrapped_in(Op::Power(exponent)) }
    }

    pub fn is_leaf(&self) -> bool {
        self.parts.is_empty()
    }

    /// The value of a constant, whether fixed or free.
    pub fn constant(&self) -> Option<f64> {
        if let Op::Number(value) | Op::Free(value) = self.op { Some(value) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        self.constant().is_some()
    }

    /// Whether it is a `min` or a `max`.
    pub fn is_limit(&self) -> bool {
        matches!(self.op, Op::Min | Op::Max)
    }

    /// The terms of a sum. Anything else is its own one term.
    pub fn terms(&self) -> &[Self] {
        if self.op == Op::Sum { &self.parts } else { std::slice::from_ref(self) }
    }

    /// The factors of a product. Anything else is its own one factor.
    pub fn factors(&self) -> &[Self] {
        if self.op == Op::Product { &self.parts } else { std::slice::from_ref(self) }
    }

    /// The constant that a product starts with, or else 1. That is 3 for `3 * x * y`.
    pub fn coefficient(&self) -> Self {
        match self.factors() {
            [first, ..] if first.is_constant() => first.clone(),
            _ => number(1.0),
        }
    }

    pub fn coefficient_value(&self) -> f64 {
        self.factors().first().and_then(Self::constant).unwrap_or(1.0)
    }

    /// The terms that have a fraction for a coefficient, if every one of them is subtracted.
    pub fn subtracted_fractions(&self) -> Vec<Self> {
        let fractions = || {
            self.terms().iter().filter(|term| !term.is_constant() && term.coefficient_value().fract() != 0.0)
        };
        if fractions().all(|term| term.coefficient_value() < 0.0) {
            fractions().cloned().collect()
        } else {
            Vec::new()
        }
    }

    /// The factors other than the coefficient.
    pub fn varying_factors(&self) -> &[Self] {
        match self.factors() {
            [first, rest @ ..] if first.is_constant() => rest,
            factors => factors,
        }
    }

    /// Anything that is not a fixed power is its own base, with the exponent 1.
    pub fn base_and_exponent(&self) -> (&Self, f64) {
        if let Op::Power(exponent) = self.op { (&self.parts[0], exponent) } else { (self, 1.0) }
    }

    /// The index of the first part that can become the result. Only a threshold's subject or a chance comes before it.
    pub fn first_branch(&self) -> usize {
        usize::from(matches!(self.op, Op::Threshold(_) | Op::HappensWith(_)))
    }

    /// How many nodes it has.
    pub fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    /// Whether any of its nodes has such an operation.
    pub fn has(&self, is_wanted: impl Fn(Op) -> bool + Copy) -> bool {
        is_wanted(self.op) || self.parts.iter().any(|part| part.has(is_wanted))
    }

    pub fn has_free(&self) -> bool {
        self.has(|op| matches!(op, Op::Free(_)))
    }

    pub fn has_draws(&self) -> bool {
        self.has(Op::is_draw)
    }

    /// The columns that it reads, in rising order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = BTreeSet::new();
        for node in self.nodes() {
            if let Op::Input(column) | Op::Choice(column) = node.op {
                columns.insert(column);
            }
        }
        columns.into_iter().collect()
    }

    /// Every node, each before its parts.
    pub fn nodes(&self) -> Vec<&Self> {
        const USUAL_SIZE: usize = 32;
        let mut nodes = Vec::with_capacity(USUAL_SIZE);
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(node.parts.iter().rev());
        }
        nodes
    }

    /// For each place, the operation of the node that it is a part of.
    pub fn parents(&self) -> Vec<Option<Op>> {
        let mut parents = Vec::new();
        let mut waiting = vec![(self, None)];
        while let Some((node, parent)) = waiting.pop() {
            parents.push(parent);
            waiting.extend(node.parts.iter().rev().map(|part| (part, Some(node.op))));
        }
        parents
    }

    pub fn node_at_mut(&mut self, place: usize) -> &mut Self {
        let Some(mut to_skip) = place.checked_sub(1) else { return self };
        for part in &mut self.parts {
            match to_skip.checked_sub(part.size()) {
                Some(rest) => to_skip = rest,
                None => return part.node_at_mut(to_skip),
            }
        }
        unreachable!("a place lies inside its tree")
    }

    pub fn with_node_at(&self, place: usize, node: Self) -> Self {
        let mut copy = self.clone();
        *copy.node_at_mut(place) = node;
        copy
    }

    /// Every tree in which one node is replaced. `replacements` gives what may stand in for a node at its place.
    pub fn with_each_replacement(
        &self,
        mut replacements: impl FnMut(usize, &Self) -> Vec<Self>,
    ) -> Vec<Self> {
        let mut trees = Vec::new();
        for (place, node) in self.nodes().into_iter().enumerate() {
            trees.extend(replacements(place, node).into_iter().map(|new| self.with_node_at(place, new)));
        }
        trees
    }

    /// Copies of all its parts but this one.
    pub fn parts_without(&self, index: usize) -> Vec<Self> {
        without(&self.parts, index)
    }

    pub fn map_parts(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self { op: self.op, parts: self.parts.iter().map(change).collect() }
    }

    /// A copy with each free constant, in the order of their places, made into what `change` gives.
    pub fn map_free(&self, change: &mut impl FnMut(f64) -> Op) -> Self {
        match self.op {
            Op::Free(value) => Self::leaf(change(value)),
            _ => self.map_parts(|part| part.map_free(change)),
        }
    }

    /// A copy with `new` wherever it reads this column as a number.
    pub fn with_input_as(&self, column: usize, new: &Self) -> Self {
        if self.op == Op::Input(column) {
            new.clone()
        } else {
            self.map_parts(|part| part.with_input_as(column, new))
        }
    }

    pub fn with_constants_fixed(&self) -> Self {
        self.map_free(&mut Op::Number)
    }

    /// A hash that is the same for trees that differ only in the values of free constants, or in the order of the
    /// parts of a sum, product or limit. It is the same on every machine.
    pub fn key(&self) -> u64 {
        let is_unordered = matches!(self.op, Op::Sum | Op::Product | Op::Min | Op::Max);
        let mut key = self.op.key();
        for part in &self.parts {
            key = if is_unordered { key.wrapping_add(part.key()) } else { mix(key) ^ part.key() };
        }
        mix(mix(key))
    }
}

pub fn without(trees: &[Tree], index: usize) -> Vec<Tree> {
    [&trees[..index], &trees[index + 1..]].concat()
}

impl Op {
    pub fn is_draw(self) -> bool {
        matches!(
            self,
            Self::Roll(..) | Self::Happens(_) | Self::Dice(..) | Self::RollBetween(_) | Self::HappensWith(_)
        )
    }

    fn key(self) -> u64 {
        // The last 12 bits are rounded off, so that rounding errors do not tell numbers apart. Adding 0 turns -0 into 0.
        let digits = |value: f64| (value + 0.0).to_bits().wrapping_add(1 << 11) >> 12;
        let (kind, detail) = match self {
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
            Op::Threshold(threshold) => (12, digits(threshold)),
            Op::Choice(column) => (13, column as u64),
            Op::Step(step) => (14, step as u64),
            Op::Roll(low, high) => (15, (i64::from(low) << 32 ^ i64::from(high)) as u64),
            Op::Happens(chance) => (16, digits(chance)),
            Op::Dice(count, sides) => (17, (i64::from(count) << 32 ^ i64::from(sides)) as u64),
            Op::RollBetween(_) => (18, 0),
            Op::HappensWith(_) => (19, 0),
        };
        mix(mix(kind) ^ detail)
    }
}

/// Scrambles a word. The multiplier is 2 ^ 64 over the golden ratio.
fn mix(word: u64) -> u64 {
    (word ^ (word >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
