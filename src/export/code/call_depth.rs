//! How deeply a formula's steps and functions call each other. The language's stack must hold that many calls.

use engine::base::stack::with_enough_stack;
use engine::formula::{Checked, Node, NodeKind};
use rustc_hash::FxHashMap;

/// The length of the longest chain of steps and functions in which each needs the next.
pub(super) fn call_depth(tree: &Checked) -> usize {
    let mut depths = FxHashMap::default();
    tree.results.iter().map(|result| depth_below(tree, result, &mut depths)).max().unwrap_or(0)
}

/// `depths` remembers the answer for each step's value and each function's body, by its address.
fn depth_below(tree: &Checked, start: &Node, depths: &mut FxHashMap<*const Node, usize>) -> usize {
    if let Some(depth) = depths.get(&std::ptr::from_ref(start)) {
        return *depth;
    }
    let mut deepest = 0;
    for node in start.subtree() {
        let called = match node.kind {
            NodeKind::Step(step) | NodeKind::Replace { step, .. } => tree.steps[step].as_ref(),
            NodeKind::Call(instance) => Some(&tree.instances[instance].body),
            _ => None,
        };
        if let Some(called) = called {
            deepest = deepest.max(1 + with_enough_stack(|| depth_below(tree, called, depths)));
        }
    }
    depths.insert(start, deepest);
    deepest
}
