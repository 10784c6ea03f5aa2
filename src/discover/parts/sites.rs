//! The places in a formula where one more step could act.

use crate::rounding::{split, subsets};
use crate::tree::{Op, Tree, product, sum};

/// A node, or some of a sum's terms or of a product's factors.
pub struct Site {
    place: usize,
    pub inside: Tree,
    /// The node's operation and its other parts, if the site is not all of it.
    rest: Option<(Op, Vec<Tree>)>,
}

impl Site {
    /// The tree that the site is in, with something else there.
    pub fn replaced_in(&self, tree: &Tree, inside: Tree) -> Tree {
        let node = match &self.rest {
            Some((op, others)) => Tree::new(*op, [std::slice::from_ref(&inside), others].concat()),
            None => inside,
        };
        tree.with_node_at(self.place, node)
    }
}

pub fn sites(tree: &Tree) -> Vec<Site> {
    let mut sites = Vec::new();
    for (place, node) in tree.nodes().into_iter().enumerate() {
        sites.push(Site { place, inside: node.clone(), rest: None });
        if !matches!(node.op, Op::Sum | Op::Product) {
            continue;
        }
        for subset in subsets(node.parts.len()) {
            let (inside, others) = split(&node.parts, subset);
            if inside.len() > 1 && !others.is_empty() {
                let inside = if node.op == Op::Sum { sum(inside) } else { product(inside) };
                sites.push(Site { place, inside, rest: Some((node.op, others)) });
            }
        }
    }
    sites
}
