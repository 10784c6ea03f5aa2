//! Features, which are the small things that may be brought into a shape: inputs, their powers, products and
//! differences, and bends and jumps along them.

use crate::columns::Samples;
use crate::constants::Gap;
use crate::math::distinct;
use crate::tree::{Op, Tape, Tree, free, input, length_in_bits, number, product, sum};
use research::quantile;

const EXPONENTS: [f64; 5] = [1.0, 2.0, 3.0, -1.0, 0.5];
/// With more columns of numbers than this, they are not taken two at a time.
const MOST_COLUMNS_PAIRED: usize = 12;
/// A bend or a jump is tried with each of these shares of the rows below it. Fitting moves it from there.
const SHARES_BELOW_A_CUT: [f64; 9] = [0.04, 0.12, 0.24, 0.37, 0.5, 0.63, 0.76, 0.88, 0.96];
/// About what the digits of a free constant will cost, once it is snapped.
pub const BITS_FOR_A_NEW_CONSTANT: f64 = 6.0;
const LARGEST_VALUE: f64 = 1e30;
/// Two columns are on one scale if their middle stretches, between these quantiles, overlap by this share.
const LOW_QUANTILE: f64 = 0.1;
const HIGH_QUANTILE: f64 = 0.9;
const LEAST_OVERLAP: f64 = 0.25;

#[derive(Clone)]
pub struct Feature {
    pub tree: Tree,
    /// Its value in each row.
    pub values: Vec<f64>,
    /// What it would add to a shape's length.
    pub bits: f64,
}

impl Feature {
    /// None unless it has a value in every row.
    pub fn new(tree: Tree, samples: &Samples, tape: &mut Tape) -> Option<Self> {
        let values = tape.evaluate(&tree, samples).to_vec();
        let bits =
            length_in_bits(&tree, samples) + if tree.has_free() { BITS_FOR_A_NEW_CONSTANT } else { 0.0 };
        values.iter().all(|value| value.abs() < LARGEST_VALUE).then_some(Self { tree, values, bits })
    }
}

pub fn features(samples: &Samples) -> Vec<Feature> {
    let columns = samples.number_columns();
    let mut tape = Tape::default();
    let mut trees = vec![number(1.0)];
    for column in &columns {
        trees.extend(EXPONENTS.map(|exponent| input(*column).power(exponent)));
        trees.push(input(*column).wrapped_in(Op::Log));
    }
    for (a, b) in pairs(&columns) {
        trees.push(product([input(a), input(b)]));
        trees.push(product([input(a), input(b).power(-1.0)]));
        trees.push(product([input(a).power(-1.0), input(b)]));
    }
    trees.extend(differences(samples, &columns));
    for subject in inputs_and_differences(samples) {
        for gap in gaps_to_cut_at(tape.evaluate(&subject, samples)) {
            let jump = Op::Threshold(gap.plainest_threshold());
            trees.push(Tree::new(jump, [subject.clone(), number(0.0), number(1.0)]));
            trees.push(Tree::new(Op::Min, [subject.clone(), free(gap.middle())]));
            trees.push(Tree::new(Op::Max, [subject.clone(), free(gap.middle())]));
        }
    }
    trees.into_iter().filter_map(|tree| Feature::new(tree, samples, &mut tape)).collect()
}

/// What a game's rule may have a threshold on: each number, and the difference of any two that are on one scale.
pub fn inputs_and_differences(samples: &Samples) -> Vec<Tree> {
    let columns = samples.number_columns();
    columns.iter().copied().map(input).chain(differences(samples, &columns)).collect()
}

/// Some gaps between these values, spread from the lowest to the highest.
pub fn gaps_to_cut_at(values: &[f64]) -> Vec<Gap> {
    let different = distinct(values);
    let index_above = |share: f64| {
        let cut = quantile(values, share);
        different.partition_point(|value| *value < cut).max(1)
    };
    let mut indices = SHARES_BELOW_A_CUT.map(index_above).to_vec();
    indices.retain(|index| *index < different.len());
    indices.dedup();
    indices.into_iter().map(|index| Gap { below: different[index - 1], above: different[index] }).collect()
}

fn pairs(columns: &[usize]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    if columns.len() <= MOST_COLUMNS_PAIRED {
        for (index, first) in columns.iter().enumerate() {
            pairs.extend(columns[index + 1..].iter().map(|second| (*first, *second)));
        }
    }
    pairs
}

fn differences(samples: &Samples, columns: &[usize]) -> Vec<Tree> {
    let mut differences = Vec::new();
    for (a, b) in pairs(columns) {
        if are_on_one_scale(&samples.columns[a].values, &samples.columns[b].values) {
            differences.push(sum([input(a), product([number(-1.0), input(b)])]));
        }
    }
    differences
}

fn are_on_one_scale(first: &[f64], second: &[f64]) -> bool {
    let middle_stretch = |values: &[f64]| quantile(values, LOW_QUANTILE)..quantile(values, HIGH_QUANTILE);
    let first = middle_stretch(first);
    let second = middle_stretch(second);
    let shared = first.end.min(second.end) - first.start.max(second.start);
    let together = first.end.max(second.end) - first.start.min(second.start);
    shared > LEAST_OVERLAP * together
}
