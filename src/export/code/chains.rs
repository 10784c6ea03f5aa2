//! How many steps and functions may be waiting for each other, which a language's stack must hold.

use rustc_hash::FxHashMap;

use engine::base::stack::deeper;
use engine::formula::{Checked, Node, NodeKind};

pub(super) fn longest_chain(tree: &Checked) -> usize {
    let mut known = FxHashMap::default();
    tree.results.iter().map(|result| chain_from(tree, result, &mut known)).max().unwrap_or(0)
}

/// `known` has the length for each step's value and function's body that was met before.
fn chain_from(tree: &Checked, start: &Node, known: &mut FxHashMap<*const Node, usize>) -> usize {
    if let Some(length) = known.get(&std::ptr::from_ref(start)) {
        return *length;
    }
    let used = start.written().into_iter().filter_map(|node| match node.kind {
        NodeKind::Step(step) | NodeKind::Replace { step, .. } => tree.steps[step].as_ref(),
        NodeKind::Call(instance) => Some(&tree.instances[instance].body),
        _ => None,
    });
    let length = used.map(|body| 1 + deeper(|| chain_from(tree, body, known))).max().unwrap_or(0);
    known.insert(start, length);
    length
}
