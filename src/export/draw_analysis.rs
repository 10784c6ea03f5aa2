//! Where a formula draws, and how its steps are used. Code that merges draws needs to know both.

use engine::formula::{Checked, Node, NodeKind, Replaced};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn is_draw(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Draw(_))
}

/// Whether the node may need a draw, in itself or through the steps and functions that it uses.
pub(crate) fn reaches_draw(tree: &Checked, node: &Node) -> bool {
    tree.reached([node]).into_iter().any(is_draw)
}

/// Whether the node can make one written draw happen many times, as a loop or a call can.
pub(crate) fn can_repeat_draws(node: &Node) -> bool {
    matches!(
        node.kind,
        NodeKind::Each(_) | NodeKind::Fold { .. } | NodeKind::Call(_) | NodeKind::Replace { .. }
    )
}

/// The steps whose names are written inside the node.
pub(crate) fn steps_named_in(node: &Node) -> impl Iterator<Item = usize> {
    node.subtree().into_iter().filter_map(|inner| match inner.kind {
        NodeKind::Step(step) => Some(step),
        _ => None,
    })
}

pub(crate) struct DrawAnalysis<'a> {
    tree: &'a Checked,
    has_draws: bool,
    /// Whether the formula has `again`, `chance` or `mean`. They draw afresh, but every `any` keeps its value in them.
    pub draws_afresh: bool,
    /// For each step that is used, the one step that uses it. It is None if anything else uses the step too.
    sole_users: FxHashMap<usize, Option<usize>>,
    /// How often each step is named.
    mentions: FxHashMap<usize, usize>,
    /// The steps that are named in a loop, in a function or as a result. Each may be needed many times.
    repeated_steps: FxHashSet<usize>,
    /// The steps that are given another value somewhere, as `roll` is in `damage(roll = 100)`.
    pub replaced_steps: FxHashSet<usize>,
    /// The variables that carry a value into `again`, `chance` or `mean`, as in `hit |> mean`. They must hold a
    /// function, so that the value can be worked out afresh.
    pub lazy_variables: FxHashSet<usize>,
}

impl<'a> DrawAnalysis<'a> {
    pub fn of(tree: &'a Checked) -> Self {
        let mut analysis = Self {
            tree,
            has_draws: false,
            draws_afresh: false,
            sole_users: FxHashMap::default(),
            mentions: FxHashMap::default(),
            repeated_steps: FxHashSet::default(),
            replaced_steps: FxHashSet::default(),
            lazy_variables: FxHashSet::default(),
        };
        for (step, value) in tree.steps.iter().enumerate() {
            for node in value.iter().flat_map(Node::subtree) {
                analysis.note(node, Some(step));
            }
        }
        let function_bodies = tree.instances.iter().map(|instance| &instance.body);
        for node in function_bodies.chain(&tree.results).flat_map(Node::subtree) {
            analysis.note(node, None);
        }
        analysis
    }

    /// `user` is the step that the node is written in. It is None in a function or a result.
    fn note(&mut self, node: &Node, user: Option<usize>) {
        match &node.kind {
            NodeKind::Draw(_) => self.has_draws = true,
            NodeKind::Each(_) | NodeKind::Fold { .. } => self.repeated_steps.extend(steps_named_in(node)),
            NodeKind::Step(step) => self.note_mention(*step, user),
            NodeKind::Replace { replaced, .. } => {
                for target in replaced {
                    if let Replaced::Step(step) = target {
                        self.replaced_steps.insert(*step);
                    }
                }
            }
            NodeKind::Afresh(_) => {
                self.draws_afresh = true;
                // A variable with no name is one that the checker made, as it does for a pipeline.
                if let NodeKind::Variable(variable) = node.operands[0].kind
                    && self.tree.variables[variable].is_none()
                {
                    self.lazy_variables.insert(variable);
                }
            }
            _ => {}
        }
    }

    fn note_mention(&mut self, step: usize, user: Option<usize>) {
        let sole_user = self.sole_users.entry(step).or_insert(user);
        if *sole_user != user {
            *sole_user = None;
        }
        *self.mentions.entry(step).or_default() += 1;
        if user.is_none() {
            self.repeated_steps.insert(step);
        }
    }

    /// Whether the step could be written out at the one place that names it, with no change in what is drawn.
    pub fn is_used_once(&self, step: usize) -> bool {
        self.mentions.get(&step) == Some(&1)
            && !self.replaced_steps.contains(&step)
            && !self.repeated_steps.contains(&step)
            && self.tree.column_for_step(step).is_none()
    }

    /// If the node names a step that is used only here, the value of that step. Otherwise the node itself.
    pub fn inlined<'n>(&'n self, node: &'n Node) -> &'n Node {
        match node.kind {
            NodeKind::Step(step) if self.is_used_once(step) => self.tree.steps[step].as_ref().unwrap_or(node),
            _ => node,
        }
    }

    pub fn draws(&self, node: &Node) -> bool {
        self.has_draws && reaches_draw(self.tree, node)
    }

    /// The step that uses this one, if nothing else does.
    pub fn sole_user_of(&self, step: usize) -> Option<usize> {
        self.sole_users.get(&step).copied().flatten()
    }
}
