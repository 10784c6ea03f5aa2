//! What code that merges draws must know of a formula's steps.

use engine::formula::{Checked, Node, NodeKind, Replaced};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Drawing<'a> {
    tree: &'a Checked,
    has_draws: bool,
    /// Whether something is drawn afresh, which every `any` must outlast.
    pub keeps_any: bool,
    /// For each step that is used, the one step that uses it; none if there are others, or if it is a result.
    homes: FxHashMap<usize, Option<usize>>,
    /// How often each step is named.
    uses: FxHashMap<usize, usize>,
    /// The steps that are named in a loop or a function.
    repeated: FxHashSet<usize>,
    pub replaced_steps: FxHashSet<usize>,
    /// The variables of pipelines that carry a value into `again`, `chance` or `mean`, which must work it out themselves.
    pub lazy_variables: FxHashSet<usize>,
}

impl<'a> Drawing<'a> {
    pub fn new(tree: &'a Checked) -> Self {
        let (homes, uses, repeated, replaced_steps, lazy_variables) = Default::default();
        let mut drawing = Self {
            tree,
            has_draws: false,
            keeps_any: false,
            homes,
            uses,
            repeated,
            replaced_steps,
            lazy_variables,
        };
        let steps =
            tree.steps.iter().enumerate().filter_map(|(step, node)| Some((Some(step), node.as_ref()?)));
        let others = tree
            .instances
            .iter()
            .map(|instance| &instance.body)
            .chain(&tree.results)
            .map(|node| (None, node));
        for (user, root) in steps.chain(others) {
            root.written().into_iter().for_each(|node| drawing.note(user, node));
        }
        drawing
    }

    fn note(&mut self, user: Option<usize>, node: &Node) {
        match &node.kind {
            NodeKind::Draw(_) => self.has_draws = true,
            NodeKind::Each(_) | NodeKind::Fold { .. } => {
                let step = |own: &Node| if let NodeKind::Step(step) = own.kind { Some(step) } else { None };
                self.repeated.extend(node.written().into_iter().filter_map(step));
            }
            NodeKind::Step(step) => {
                self.homes.entry(*step).or_insert(user).take_if(|home| Some(*home) != user);
                *self.uses.entry(*step).or_default() += 1;
                self.repeated.extend(user.is_none().then_some(*step));
            }
            NodeKind::Replace { replaced, .. } => {
                self.replaced_steps.extend(
                    replaced
                        .iter()
                        .filter_map(|own| if let Replaced::Step(step) = own { Some(*step) } else { None }),
                );
            }
            NodeKind::Afresh(_) => {
                self.keeps_any = true;
                if let NodeKind::Variable(variable) = node.operands[0].kind
                    && self.tree.variables[variable].is_none()
                {
                    self.lazy_variables.insert(variable);
                }
            }
            _ => {}
        }
    }

    /// Whether the step is named in only one place, which is in no loop or function.
    pub fn is_used_once(&self, step: usize) -> bool {
        self.uses.get(&step) == Some(&1)
            && !self.replaced_steps.contains(&step)
            && !self.repeated.contains(&step)
            && self.tree.stand_in(step).is_none()
    }

    /// The value of a step that is used only here; otherwise the node itself.
    pub fn inlined<'n>(&'n self, node: &'n Node) -> &'n Node {
        match node.kind {
            NodeKind::Step(step) if self.is_used_once(step) => self.tree.steps[step].as_ref().unwrap_or(node),
            _ => node,
        }
    }

    pub fn draws(&self, node: &Node) -> bool {
        self.has_draws && self.tree.reached([node]).iter().any(|own| matches!(own.kind, NodeKind::Draw(_)))
    }

    /// The one step that uses this one, if no other does.
    pub fn home_of(&self, step: usize) -> Option<usize> {
        self.homes.get(&step).copied().flatten()
    }
}
