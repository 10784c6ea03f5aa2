//! Which values must not be worked out before they are needed.
//!
//! In a formula, a value with no answer spoils only what uses it. In plain code it raises an error, which stops
//! everything. The code gets round that in two ways:
//!
//! - An argument that may have no answer, and that the function may not need, is *lazy*. It is passed as a function
//!   that works it out.
//! - Where a list's item, a record's field, a fold's state or a replaced input has no answer, its failure is *held* in
//!   its place. The failure is raised only if the value is used.

use engine::base::stack::with_enough_stack;
use engine::formula::builtins::Unary;
use engine::formula::syntax::Operator;
use engine::formula::{Checked, Node, NodeKind, Replaced, Type};
use engine::schema::Cell;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

type Variables = BTreeSet<usize>;

pub(crate) struct Laziness<'a> {
    tree: &'a Checked,
    /// For each instance of a function, the first instance with the same types. Only that one is written.
    pub written_as: Vec<usize>,
    /// For each instance, the variables that its body always needs.
    needed_by_instances: Vec<Variables>,
    /// The variables that may be given a value with no answer.
    fallible_variables: FxHashSet<usize>,
    pub held: HeldFailures,
}

/// The places where a failure may be held instead of a value.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct HeldFailures {
    /// Whether an item of any list may be one.
    pub items: bool,
    /// Whether a field of any record may be one.
    pub fields: bool,
    /// The variables of loops and folds that may be one.
    pub variables: FxHashSet<usize>,
    /// The inputs and steps that may be replaced by one.
    pub replaced: FxHashSet<Replaced>,
}

impl HeldFailures {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A variable of a `Let` or a pipeline.
#[derive(Clone, Copy)]
pub(super) struct Binding<'n> {
    pub variable: usize,
    pub value: &'n Node,
    /// The expression that uses the variable.
    pub user: &'n Node,
}

/// The variables that the node binds. Only a `Let` and a pipeline have any.
pub(super) fn bindings(node: &Node) -> Vec<Binding<'_>> {
    let operands = &node.operands;
    let mut bindings = Vec::new();
    match &node.kind {
        NodeKind::Let(variables) => {
            for (&variable, value) in variables.iter().zip(operands) {
                bindings.push(Binding { variable, value, user: &operands[variables.len()] });
            }
        }
        NodeKind::Pipeline(variables) => {
            for (&variable, stages) in variables.iter().zip(operands.windows(2)) {
                bindings.push(Binding { variable, value: &stages[0], user: &stages[1] });
            }
        }
        _ => {}
    }
    bindings
}

/// The list of which the node needs every item, as `sum` does. Such a list has no reason to hold a failure.
fn list_needed_whole(node: &Node) -> Option<&Node> {
    match node.kind {
        NodeKind::Reduce(_) | NodeKind::Count | NodeKind::Sort | NodeKind::Flatten => node.operands.first(),
        // The second operand of a draw is its weights.
        NodeKind::Draw(_) => node.operands.get(1),
        _ => None,
    }
}

fn first_instances_with_same_types(tree: &Checked) -> Vec<usize> {
    let mut first_by_signature: FxHashMap<(usize, Vec<&Type>), usize> = FxHashMap::default();
    let mut firsts = Vec::new();
    for (index, instance) in tree.instances.iter().enumerate() {
        let types = instance.parameters.iter().map(|(_, ty)| ty).collect();
        firsts.push(*first_by_signature.entry((instance.definition, types)).or_insert(index));
    }
    firsts
}

fn may_divide_by_zero(operator: Operator, right: &Node) -> bool {
    let divides = matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder);
    let is_never_zero = matches!(&right.kind, NodeKind::Number(divisor) if !divisor.is_zero());
    divides && !is_never_zero
}

impl<'a> Laziness<'a> {
    pub fn of(tree: &'a Checked) -> Self {
        let mut laziness = Self {
            tree,
            written_as: first_instances_with_same_types(tree),
            needed_by_instances: Vec::new(),
            fallible_variables: FxHashSet::default(),
            held: HeldFailures::default(),
        };
        // An instance comes after those that it calls, so their needs are known by then.
        for instance in &tree.instances {
            let needed = laziness.always_needed_by(&instance.body);
            laziness.needed_by_instances.push(needed);
        }
        laziness.spread_failures();
        laziness
    }

    /// A failure in one place may reach another, so this goes round until it finds no new place.
    fn spread_failures(&mut self) {
        let tree = self.tree;
        let bodies = tree.steps.iter().flatten().chain(tree.instances.iter().map(|instance| &instance.body));
        let assignments: Vec<(usize, &Node)> =
            bodies.flat_map(Node::subtree).flat_map(|node| self.assignments_by(node)).collect();
        let nodes = tree.reached(&tree.results);
        loop {
            let newly_fallible: Vec<usize> = assignments
                .iter()
                .filter(|(variable, value)| !self.is_fallible(*variable) && self.may_fail(value))
                .map(|(variable, _)| *variable)
                .collect();
            let held = self.failures_held_by(&nodes);
            if newly_fallible.is_empty() && held == self.held {
                return;
            }
            self.fallible_variables.extend(newly_fallible);
            self.held = held;
        }
    }

    /// Each variable that the node gives a value to, with that value. A parameter that is always needed is left
    /// out, since it never has to be lazy.
    fn assignments_by(&self, node: &'a Node) -> Vec<(usize, &'a Node)> {
        let NodeKind::Call(instance) = node.kind else {
            return bindings(node).into_iter().map(|binding| (binding.variable, binding.value)).collect();
        };
        let instance = self.written_as[instance];
        let parameters = self.tree.instances[instance].parameters.iter().map(|(variable, _)| *variable);
        parameters
            .zip(&node.operands)
            .filter(|(parameter, _)| !self.needed_by_instances[instance].contains(parameter))
            .collect()
    }

    /// Where these nodes must hold failures, going by what is known to fail so far.
    fn failures_held_by(&self, nodes: &[&Node]) -> HeldFailures {
        let needed_whole: FxHashSet<*const Node> =
            nodes.iter().filter_map(|node| list_needed_whole(node)).map(std::ptr::from_ref).collect();
        let any_may_fail = |values: &[Node]| values.iter().any(|value| self.may_fail(value));
        let may_hold_failures =
            |list: &Node| self.held.items && !matches!(list.kind, NodeKind::RangeAsList | NodeKind::Range);
        let mut held = HeldFailures::default();
        for node in nodes {
            let operands = &node.operands[..];
            let is_needed_whole = needed_whole.contains(&std::ptr::from_ref(*node));
            match &node.kind {
                NodeKind::List => held.items |= !is_needed_whole && any_may_fail(operands),
                NodeKind::Record => held.fields |= any_may_fail(operands),
                NodeKind::Each(variable) => {
                    held.items |= !is_needed_whole && self.may_fail(&operands[1]);
                    if may_hold_failures(&operands[0]) {
                        held.variables.insert(*variable);
                    }
                }
                NodeKind::Fold { so_far, item } => {
                    if may_hold_failures(&operands[1]) {
                        held.variables.insert(*item);
                    }
                    // A round that does not need the value so far can recover from a failure in it.
                    if self.may_fail(node) && !self.always_needed_by(&operands[2]).contains(so_far) {
                        held.variables.insert(*so_far);
                    }
                }
                NodeKind::Replace { replaced, .. } => {
                    for (target, value) in replaced.iter().zip(operands) {
                        if self.may_fail(value) {
                            held.replaced.insert(*target);
                        }
                    }
                }
                _ => {}
            }
        }
        held
    }

    /// Whether the variable may be given a value that has no answer.
    pub fn is_fallible(&self, variable: usize) -> bool {
        self.fallible_variables.contains(&variable)
    }

    /// Whether the node may have no answer. A kind of node that can fail must be listed in `may_fail_by_itself`.
    pub fn may_fail(&self, node: &Node) -> bool {
        self.tree.reached([node]).into_iter().any(|part| self.may_fail_by_itself(part))
    }

    fn may_fail_by_itself(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Input(input) => {
                self.may_be_blank(*input) || self.held.replaced.contains(&Replaced::Input(*input))
            }
            NodeKind::Step(step) => self.held.replaced.contains(&Replaced::Step(*step)),
            NodeKind::Variable(variable) => {
                self.is_fallible(*variable) || self.held.variables.contains(variable)
            }
            NodeKind::Arithmetic(operators) => {
                let mut operations = operators.iter().zip(&node.operands[1..]);
                operations.any(|(operator, right)| may_divide_by_zero(*operator, right))
            }
            // An empty list has no least or greatest item.
            NodeKind::Reduce(Operator::Min | Operator::Max) => true,
            NodeKind::Reduce(_)
            | NodeKind::Count
            | NodeKind::Sort
            | NodeKind::Flatten
            | NodeKind::Contains
            | NodeKind::Given => self.held.items,
            NodeKind::Unary(unary) => match unary {
                Unary::Irrational(_) => true,
                Unary::Negate | Unary::Abs | Unary::Wrap { .. } | Unary::Nearest(_) | Unary::PowerOfTen => {
                    false
                }
            },
            NodeKind::Power(_)
            | NodeKind::Pair(_)
            | NodeKind::Match(_)
            | NodeKind::Item
            | NodeKind::Draw(_)
            | NodeKind::LookBack(_)
            | NodeKind::Row(_)
            | NodeKind::NearestRow(..)
            | NodeKind::Read
            | NodeKind::Field(_) => true,
            _ => false,
        }
    }

    fn may_be_blank(&self, input: usize) -> bool {
        match self.tree.columns[input] {
            Some(column) => self.tree.schema.inputs[column].value_when_blank() == Some(Cell::Blank),
            None => true,
        }
    }

    /// The variables without which the node has no answer, whichever branches are taken.
    pub fn always_needed_by(&self, node: &Node) -> Variables {
        let operands = &node.operands[..];
        with_enough_stack(|| match &node.kind {
            NodeKind::Variable(variable) => Variables::from([*variable]),
            NodeKind::If => self.always_needed_by_branches(operands, operands.last()),
            NodeKind::Match(_) => self.always_needed_by_branches(&operands[1..], None),
            NodeKind::And | NodeKind::Or | NodeKind::Each(_) | NodeKind::Dispatch(_) | NodeKind::Param => {
                self.always_needed_by(&operands[0])
            }
            NodeKind::Fold { .. } => self.always_needed_by(&operands[1]),
            NodeKind::Given
            | NodeKind::Has(_)
            | NodeKind::Replace { .. }
            | NodeKind::List
            | NodeKind::Record => Variables::new(),
            NodeKind::Let(_) | NodeKind::Pipeline(_) => self.always_needed_through_bindings(node),
            NodeKind::Call(instance) => self.always_needed_by_call(*instance, operands),
            _ => operands.iter().flat_map(|operand| self.always_needed_by(operand)).collect(),
        })
    }

    /// `branches` has conditions and values by turns. A condition is needed if it is reached, but a value's
    /// variables only if everything after it needs them too.
    fn always_needed_by_branches(&self, branches: &[Node], otherwise: Option<&Node>) -> Variables {
        let mut needed_later = otherwise.map(|value| self.always_needed_by(value));
        for [condition, value] in branches.as_chunks().0.iter().rev() {
            let mut needed = self.always_needed_by(value);
            if let Some(later) = &needed_later {
                needed.retain(|variable| later.contains(variable));
            }
            needed.extend(self.always_needed_by(condition));
            needed_later = Some(needed);
        }
        needed_later.unwrap_or_default()
    }

    fn always_needed_through_bindings(&self, node: &Node) -> Variables {
        let mut needed = node.operands.last().map(|last| self.always_needed_by(last)).unwrap_or_default();
        for binding in bindings(node).into_iter().rev() {
            if needed.contains(&binding.variable) {
                needed.extend(self.always_needed_by(binding.value));
            }
        }
        needed
    }

    fn always_needed_by_call(&self, instance: usize, arguments: &[Node]) -> Variables {
        let mut needed = Variables::new();
        let Some(needed_by_body) = self.needed_by_instances.get(instance) else { return needed };
        for ((parameter, _), argument) in self.tree.instances[instance].parameters.iter().zip(arguments) {
            if needed_by_body.contains(parameter) {
                needed.extend(self.always_needed_by(argument));
            }
        }
        needed
    }
}
