//! The parts of a tree that a game may have rounded by themselves.

use crate::tree::{Op, Tree, number, product, scaled, simplified, sum};
use engine::number::Rounding;
use research::plain_numbers::{Fraction, times_power_of_ten};
use std::sync::LazyLock;

/// Every subset of up to this many terms or factors is tried. Of more, only the smallest and largest subsets are.
const FEW_OPERANDS: u32 = 5;
/// Terms or factors past this many are never in a subset.
const MOST_OPERANDS: usize = 12;

/// What games multiply by before they round, in rising order.
pub static SCALES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    const ROUND_DIGITS: [f64; 10] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.5, 8.0];
    let mut scales = Vec::new();
    // Small fractions.
    for top in 1..=12 {
        scales.extend((1..=20).map(|bottom| f64::from(top) / f64::from(bottom)));
    }
    // Percentages, and whole divisors.
    for whole in (1..=300).map(f64::from) {
        scales.extend([whole / 100.0, 1.0 / whole]);
    }
    // Large round divisors, and small round rates.
    for exponent in 1..=6 {
        for digits in ROUND_DIGITS {
            scales
                .extend([1.0 / times_power_of_ten(digits, exponent), times_power_of_ten(digits, -exponent)]);
        }
    }
    // Shifts by many bits, and a few multipliers.
    scales.extend((9..=16).map(|exponent| 0.5_f64.powi(exponent)));
    scales.extend([20.0, 100.0, 1000.0]);
    scales.sort_by(f64::total_cmp);
    scales.dedup_by(|a, b| (*a / *b - 1.0).abs() < 1e-12);
    scales
});

/// A node, or some of a sum's terms or of a product's factors. The node at `place` is `factor * inside + rest`.
pub struct RoundablePart {
    pub place: usize,
    pub inside: Tree,
    pub factor: Tree,
    rest: Tree,
}

/// `rounding(scale * x + offset) / scale`, in place of `x`.
#[derive(Clone, Copy)]
pub struct ScaledRounding {
    pub rounding: Rounding,
    pub scale: f64,
    pub offset: f64,
}

impl RoundablePart {
    /// The node with this part rounded. `added` comes right after the rounding, before the scale is undone.
    pub fn rounded(&self, ScaledRounding { rounding, scale, offset }: ScaledRounding, added: Tree) -> Tree {
        let rounded =
            simplified(&sum([scaled(&self.inside, scale), number(offset)])).wrapped_in(Op::Round(rounding));
        self.with_inside(product([number(1.0 / scale), sum([rounded, added])]))
    }

    pub fn with_inside(&self, inside: Tree) -> Tree {
        let factors = inside.factors();
        let (coefficient, others) = factors.split_at(usize::from(factors[0].is_constant()));
        sum([product([coefficient, std::slice::from_ref(&self.factor), others].concat()), self.rest.clone()])
    }

    /// The scales that the constants around it suggest. In `3 * x / 5`, those are 1/5, 3/5, 1 and 3.
    pub fn written_scales(&self) -> Vec<f64> {
        let constant = self.factor.factors().iter().filter_map(Tree::constant).product::<f64>().abs();
        let Fraction { top, bottom } = Fraction::of(constant).unwrap_or(Fraction { top: 1, bottom: 1 });
        let mut scales = vec![1.0, constant, top as f64, 1.0 / bottom as f64];
        scales.sort_by(f64::total_cmp);
        scales.dedup();
        scales
    }
}

pub fn roundable_parts(tree: &Tree) -> Vec<RoundablePart> {
    let mut parts = Vec::new();
    for (place, (node, parent)) in tree.nodes().into_iter().zip(tree.parents()).enumerate() {
        let is_factor = parent == Some(Op::Product);
        match node.op {
            Op::Sum => parts.extend(parts_of_sum(place, node)),
            Op::Product => parts.extend(parts_of_product(place, node)),
            // A single factor is among the parts of its product.
            _ if is_factor || node.is_constant() => {}
            Op::Power(2.0) => parts.extend(parts_of_product(place, node)),
            _ => parts.push(RoundablePart {
                place,
                inside: node.clone(),
                factor: number(1.0),
                rest: number(0.0),
            }),
        }
    }
    parts
}

/// Two or more of the terms, scaled so that the first of them has no coefficient.
fn parts_of_sum(place: usize, node: &Tree) -> Vec<RoundablePart> {
    let mut parts = Vec::new();
    for subset in subsets(node.parts.len()).filter(|subset| subset.count_ones() > 1) {
        let (inside, rest) = split(&node.parts, subset);
        let scale = inside[0].coefficient_value().abs();
        let inside = scaled(&sum(inside), 1.0 / scale);
        parts.push(RoundablePart { place, inside, factor: number(scale), rest: sum(rest) });
    }
    parts
}

/// Some of the factors that are not constant. A square counts as two factors, since only one may be rounded.
fn parts_of_product(place: usize, node: &Tree) -> Vec<RoundablePart> {
    let mut constants = Vec::new();
    let mut varying = Vec::new();
    for factor in node.factors() {
        let (factor, times) = if factor.op == Op::Power(2.0) { (&factor.parts[0], 2) } else { (factor, 1) };
        let group = if factor.is_constant() { &mut constants } else { &mut varying };
        group.extend(std::iter::repeat_n(factor, times).cloned());
    }
    let mut parts = Vec::new();
    for subset in subsets(varying.len()) {
        let (inside, outside) = split(&varying, subset);
        let factor = product(constants.iter().cloned().chain(outside));
        parts.push(RoundablePart { place, inside: product(inside), factor, rest: number(0.0) });
    }
    parts
}

/// The subsets to try of this many operands, each as a bit for every operand. None is empty.
pub fn subsets(count: usize) -> impl Iterator<Item = u32> {
    let count = count.min(MOST_OPERANDS) as u32;
    let is_tried = move |subset: &u32| {
        count <= FEW_OPERANDS || subset.count_ones() <= 2 || subset.count_ones() + 1 >= count
    };
    (1..1_u32 << count).filter(is_tried)
}

/// The operands that are in the subset, and the others.
pub fn split(operands: &[Tree], subset: u32) -> (Vec<Tree>, Vec<Tree>) {
    let mut inside = Vec::new();
    let mut outside = Vec::new();
    for (index, operand) in operands.iter().enumerate() {
        let is_inside = index < MOST_OPERANDS && subset >> index & 1 == 1;
        if is_inside { inside.push(operand.clone()) } else { outside.push(operand.clone()) }
    }
    (inside, outside)
}
