//! Smaller trees, with one part left out.

use super::node::{Op, Tree, product, sum};

/// The node without one of its terms or factors, or cut down to one of its branches.
///
/// `stand_in` may give a constant to take the place of a factor that is left out. It is told how many places after
/// the node that factor comes.
pub fn shrunk(node: &Tree, stand_in: impl Fn(usize) -> Option<Tree>) -> Vec<Tree> {
    match node.op {
        Op::Sum => (0..node.parts.len()).map(|index| sum(node.parts_without(index))).collect(),
        Op::Product => {
            let mut products = Vec::new();
            let mut places_after = 1;
            for (index, factor) in node.parts.iter().enumerate() {
                if !factor.is_constant() {
                    products
                        .push(product(node.parts_without(index).into_iter().chain(stand_in(places_after))));
                }
                places_after += factor.size();
            }
            products
        }
        Op::Min | Op::Max | Op::Round(_) | Op::Happens(_) | Op::Threshold(_) => {
            node.parts[node.first_branch()..].to_vec()
        }
        Op::Choice(_) => node.parts[..1].to_vec(),
        _ => Vec::new(),
    }
}
