//! Larger shapes that no small change leads to, so that the screen cannot find them.

use super::growing::linear_in;
use crate::columns::Samples;
use crate::tree::{Op, Tree, free, input, length_in_bits, number, product};
use research::{median, quantile};

/// Values pile up against a limit if those at the edge lie this much closer together than those further in.
const PILE_UP: f64 = 0.08;
/// In a shape of fewer bits than this, each term is tried times an input, and not only the whole.
const SHORT_SHAPE_BITS: f64 = 30.0;

/// Three quantiles, from one end of the values inward, to look for a pile-up at.
struct End {
    limit: Op,
    edge: f64,
    near: f64,
    inner: f64,
}

const ENDS: [End; 2] = [
    End { limit: Op::Max, edge: 0.015, near: 0.05, inner: 0.25 },
    End { limit: Op::Min, edge: 0.985, near: 0.95, inner: 0.75 },
];

/// The shape held to a limit that many of the values seen lie on: a constant, or a multiple of an input.
pub fn with_limits(tree: &Tree, samples: &Samples) -> Vec<Tree> {
    let mut limited = Vec::new();
    for column in samples.number_columns() {
        limited.extend(with_limits_along(
            tree,
            &input(column),
            &samples.columns[column].values,
            &samples.seen,
        ));
    }
    limited.extend(with_limits_along(tree, &number(1.0), &vec![1.0; samples.len()], &samples.seen));
    limited
}

/// The limits are multiples of `unit`, which has these values.
fn with_limits_along(tree: &Tree, unit: &Tree, values: &[f64], seen: &[f64]) -> Vec<Tree> {
    let rows = seen.iter().zip(values).filter(|(_, value)| **value > 0.0);
    let ratios: Vec<f64> = rows.map(|(seen, value)| seen / value).collect();
    if 2 * ratios.len() < seen.len() {
        return Vec::new();
    }
    let mut limited = Vec::new();
    for end in ENDS {
        let edge = quantile(&ratios, end.edge);
        let near = quantile(&ratios, end.near);
        let inner = quantile(&ratios, end.inner);
        if (near - edge).abs() <= PILE_UP * (inner - near).abs() || near == inner {
            limited.push(Tree::new(end.limit, [tree.clone(), linear_in(unit, 0.0, near)]));
        }
    }
    limited
}

/// The shape, or one of its terms, multiplied or divided by an input. A constant keeps its size about the same.
pub fn with_an_input_as_a_factor(tree: &Tree, samples: &Samples) -> Vec<Tree> {
    let is_short = length_in_bits(tree, samples) < SHORT_SHAPE_BITS;
    let parents = tree.parents();
    tree.with_each_replacement(|place, node| {
        let is_term = parents[place] == Some(Op::Sum);
        if place == 0 || (is_short && is_term) {
            times_and_over_each_input(node, samples)
        } else {
            Vec::new()
        }
    })
}

fn times_and_over_each_input(node: &Tree, samples: &Samples) -> Vec<Tree> {
    let mut products = Vec::new();
    for column in samples.number_columns() {
        let typical = median(&samples.columns[column].values);
        if typical != 0.0 {
            products.push(product([free(1.0 / typical), node.clone(), input(column)]));
            products.push(product([free(typical), node.clone(), input(column).power(-1.0)]));
        }
    }
    products
}
