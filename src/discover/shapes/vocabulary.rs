//! What a shape may be made of.

use crate::tree::{Op, Tree};

const EXPONENTS_OF_ARITHMETIC: [f64; 4] = [-1.0, 2.0, 3.0, 4.0];
const MOST_READS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vocabulary {
    /// Sums, products, ratios, choices and roundings. Where the readings show the noise of many roundings, curves and
    /// bends would chase that noise and crowd the true shape out.
    Arithmetic,
    Everything,
}

impl Vocabulary {
    pub fn allows(self, tree: &Tree) -> bool {
        let is_beyond_arithmetic = |op: Op| match op {
            Op::Power(exponent) => !EXPONENTS_OF_ARITHMETIC.contains(&exponent),
            Op::Raise | Op::Log | Op::Min | Op::Max | Op::Threshold(_) => true,
            _ => false,
        };
        self == Self::Everything || !(tree.has(is_beyond_arithmetic) || is_tangled(tree))
    }
}

/// Whether it divides within a divisor, or reads some input many times.
fn is_tangled(tree: &Tree) -> bool {
    let nodes = tree.nodes();
    let divides_again =
        |node: &&Tree| node.op == Op::Power(-1.0) && node.parts[0].has(|op| op == Op::Power(-1.0));
    let is_read_often = |node: &&Tree| {
        matches!(node.op, Op::Input(_))
            && nodes.iter().filter(|other| other.op == node.op).count() > MOST_READS
    };
    nodes.iter().any(|node| divides_again(node) || is_read_often(node))
}
