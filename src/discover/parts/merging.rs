//! Writing once what the formulas of several cases or bands share.

use crate::columns::Samples;
use crate::rounding::is_always_whole;
use crate::tree::{Mode, Op, Tree, is_same, product, sum};

/// Makes the node that chooses among the branches.
type Choose<'a> = &'a dyn Fn(Vec<Tree>) -> Tree;

/// The choice among the branches as they are, and with all that they share taken out of it.
pub fn merged(branches: &[Tree], samples: &Samples, choose: Choose) -> [Tree; 2] {
    [choose(branches.to_vec()), with_shared_parts_outside(branches, samples, choose)]
        .map(|tree| Mode::Fresh.tidied(&tree))
}

fn with_shared_parts_outside(branches: &[Tree], samples: &Samples, choose: Choose) -> Tree {
    let inner = |branches: Vec<Tree>| with_shared_parts_outside(&branches, samples, choose);
    if branches.iter().all(|branch| is_same(branch, &branches[0])) {
        return branches[0].clone();
    }
    if let Some((shared, rests)) = shared_operands(branches, Tree::terms) {
        return sum([inner(rests.into_iter().map(sum).collect()), sum(shared)]);
    }
    if let Some((shared, rests)) = shared_operands(branches, Tree::factors) {
        return product([product(shared), inner(rests.into_iter().map(product).collect())]);
    }
    // A branch that is always whole may be given the rounding that the others have.
    if let Some(rounding) = branches.iter().map(|branch| branch.op).find(|op| matches!(op, Op::Round(_))) {
        let inside = |branch: &Tree| {
            if branch.op == rounding {
                Some(branch.parts[0].clone())
            } else {
                is_always_whole(branch, samples).then(|| branch.clone())
            }
        };
        if let Some(insides) = branches.iter().map(inside).collect() {
            return inner(insides).wrapped_in(rounding);
        }
    }
    choose(branches.to_vec())
}

/// The terms or factors that every branch has, and what is left of each branch. None if there are none.
fn shared_operands(branches: &[Tree], operands: fn(&Tree) -> &[Tree]) -> Option<(Vec<Tree>, Vec<Vec<Tree>>)> {
    let is_in = |operand: &Tree, others: &[Tree]| others.iter().any(|other| is_same(operand, other));
    let mut shared = operands(&branches[0]).to_vec();
    shared.retain(|operand| branches.iter().all(|branch| is_in(operand, operands(branch))));
    let rest =
        |branch: &Tree| operands(branch).iter().filter(|operand| !is_in(operand, &shared)).cloned().collect();
    let rests = branches.iter().map(rest).collect();
    (!shared.is_empty()).then_some((shared, rests))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::{input, number};
    use engine::number::Rounding;

    #[test]
    fn a_shared_factor_and_rounding_are_written_once() {
        let floor = |tree: Tree| tree.wrapped_in(Op::Round(Rounding::Floor));
        let choose = |branches: Vec<Tree>| Tree::new(Op::Choice(1), branches);
        let samples = Samples::of_stat_and_choice(4, 2, |stat, _| stat);
        let [_, tree] = merged(&[input(0), floor(product([number(1.5), input(0)]))], &samples, &choose);
        assert_eq!(tree, floor(product([input(0), choose(vec![number(1.0), number(1.5)])])));
    }
}
