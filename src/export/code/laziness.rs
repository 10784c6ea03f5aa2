//! Which values must not be worked out before they are needed.
//!
//! In a formula, a value with no answer spoils only what uses it. In plain code it stops everything. So an argument that
//! may have no answer, and that its function may not need, is passed as a function that works it out. An item,
//! a field, a fold's state or a replaced input that may have none is held with its failure, until it is used.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use engine::base::stack::deeper;
use engine::formula::builtins::Unary;
use engine::formula::syntax::Operator;
use engine::formula::{Checked, Node, NodeKind, Replaced, Type};

type Variables = BTreeSet<usize>;

pub struct Laziness<'a> {
    tree: &'a Checked,
    /// For each instance of a function, the first with the same types, which is written for them all.
    pub written_as: Vec<usize>,
    /// By instance.
    needs_of_calls: FxHashMap<usize, Variables>,
    /// The variables whose value may have no answer.
    doubtful: FxHashSet<usize>,
    pub held: Held,
}

/// Where a failure may stand in place of a value.
#[derive(Clone, Default, PartialEq)]
pub struct Held {
    pub items: bool,
    pub fields: bool,
    /// The variables of loops and folds.
    pub variables: FxHashSet<usize>,
    pub replaced: FxHashSet<Replaced>,
}

impl Held {
    pub fn is_any(&self) -> bool {
        *self != Self::default()
    }
}

/// The list that has no use unless each of its items has an answer.
fn list_used_whole(node: &Node) -> Option<&Node> {
    match node.kind {
        NodeKind::Reduce(_) | NodeKind::Count | NodeKind::Sort | NodeKind::Flatten => node.operands.first(),
        NodeKind::Draw(_) => node.operands.get(1),
        _ => None,
    }
}

/// Each variable of a `Let` or a pipeline, with its value and what uses it.
pub(super) fn bindings(node: &Node) -> Vec<(usize, &Node, &Node)> {
    let operands = &node.operands;
    match &node.kind {
        NodeKind::Let(variables) => variables
            .iter()
            .zip(operands)
            .map(|(own, value)| (*own, value, &operands[variables.len()]))
            .collect(),
        NodeKind::Pipeline(variables) => {
            variables.iter().zip(operands.windows(2)).map(|(own, pair)| (*own, &pair[0], &pair[1])).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Laziness<'a> {
    pub fn of(tree: &'a Checked) -> Self {
        let mut firsts: FxHashMap<(usize, Vec<&Type>), usize> = FxHashMap::default();
        let first = |(index, instance): (usize, &'a engine::formula::Instance)| {
            *firsts
                .entry((instance.definition, instance.parameters.iter().map(|(_, ty)| ty).collect()))
                .or_insert(index)
        };
        let written_as = tree.instances.iter().enumerate().map(first).collect();
        let mut laziness = Self {
            tree,
            written_as,
            needs_of_calls: FxHashMap::default(),
            doubtful: FxHashSet::default(),
            held: Held::default(),
        };
        // A function's instance comes after those that it calls.
        for (index, instance) in tree.instances.iter().enumerate() {
            laziness.needs_of_calls.insert(index, laziness.needs(&instance.body));
        }
        let roots = tree.steps.iter().flatten().chain(tree.instances.iter().map(|instance| &instance.body));
        let given: Vec<(usize, &Node)> =
            roots.flat_map(Node::written).flat_map(|node| laziness.values_given(node)).collect();
        let nodes = tree.reached(&tree.results);
        loop {
            let found: Vec<usize> = given
                .iter()
                .filter(|(own, value)| !laziness.doubtful.contains(own) && laziness.may_fail(value))
                .map(|(own, _)| *own)
                .collect();
            let held = laziness.held_within(&nodes);
            if found.is_empty() && held == laziness.held {
                return laziness;
            }
            laziness.doubtful.extend(found);
            laziness.held = held;
        }
    }

    /// From what is known so far to have no answer at times.
    fn held_within(&self, nodes: &[&Node]) -> Held {
        let used_whole: FxHashSet<*const Node> =
            nodes.iter().filter_map(|node| list_used_whole(node)).map(std::ptr::from_ref).collect();
        let any_may_fail = |values: &[Node]| values.iter().any(|value| self.may_fail(value));
        let may_hold_failures =
            |list: &Node| self.held.items && !matches!(list.kind, NodeKind::Items | NodeKind::Range);
        let mut held = Held::default();
        for node in nodes {
            let operands = &node.operands[..];
            let is_kept = !used_whole.contains(&std::ptr::from_ref(*node));
            match &node.kind {
                NodeKind::List => held.items |= is_kept && any_may_fail(operands),
                NodeKind::Record => held.fields |= any_may_fail(operands),
                NodeKind::Each(variable) => {
                    held.items |= is_kept && self.may_fail(&operands[1]);
                    held.variables.extend(may_hold_failures(&operands[0]).then_some(*variable));
                }
                NodeKind::Fold { so_far, item } => {
                    held.variables.extend(may_hold_failures(&operands[1]).then_some(*item));
                    if self.may_fail(node) && !self.needs(&operands[2]).contains(so_far) {
                        held.variables.insert(*so_far);
                    }
                }
                NodeKind::Replace { replaced, .. } => {
                    let failing = replaced.iter().zip(operands).filter(|(_, value)| self.may_fail(value));
                    held.replaced.extend(failing.map(|(name, _)| *name));
                }
                _ => {}
            }
        }
        held
    }

    /// The variables that the node gives a value to, less the parameters that are always needed.
    fn values_given(&self, node: &'a Node) -> Vec<(usize, &'a Node)> {
        let NodeKind::Call(instance) = node.kind else {
            return bindings(node).into_iter().map(|(variable, value, _)| (variable, value)).collect();
        };
        let instance = self.written_as[instance];
        let parameters = self.tree.instances[instance].parameters.iter().map(|(variable, _)| *variable);
        parameters
            .zip(&node.operands)
            .filter(|(variable, _)| !self.needs_of_calls[&instance].contains(variable))
            .collect()
    }

    pub(super) fn is_doubtful(&self, variable: usize) -> bool {
        self.doubtful.contains(&variable)
    }

    /// Errs toward yes.
    pub fn may_fail(&self, node: &Node) -> bool {
        let is_optional = |input: Option<usize>| {
            input.is_none_or(|input| {
                self.tree.schema.inputs[input].when_blank() == Some(engine::schema::Cell::Blank)
            })
        };
        let is_risky = |(operator, right): (&Operator, &Node)| {
            matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder)
                && !matches!(&right.kind, NodeKind::Number(divisor) if !divisor.is_zero())
        };
        self.tree.reached([node]).into_iter().any(|own| match &own.kind {
            NodeKind::Input(input) => {
                is_optional(self.tree.columns[*input])
                    || self.held.replaced.contains(&Replaced::Input(*input))
            }
            NodeKind::Step(step) => self.held.replaced.contains(&Replaced::Step(*step)),
            NodeKind::Variable(variable) => {
                self.is_doubtful(*variable) || self.held.variables.contains(variable)
            }
            NodeKind::Arithmetic(operators) => operators.iter().zip(&own.operands[1..]).any(is_risky),
            NodeKind::Reduce(Operator::Min | Operator::Max) => true,
            NodeKind::Reduce(_)
            | NodeKind::Count
            | NodeKind::Sort
            | NodeKind::Flatten
            | NodeKind::Contains
            | NodeKind::Given => self.held.items,
            NodeKind::Unary(unary) => matches!(unary, Unary::Irrational(_)),
            NodeKind::Power(_)
            | NodeKind::Pair(_)
            | NodeKind::Match(_)
            | NodeKind::Item
            | NodeKind::Draw(_)
            | NodeKind::History(_) => true,
            NodeKind::Row(_) | NodeKind::NearestRow(..) | NodeKind::Read | NodeKind::Field(_) => true,
            _ => false,
        })
    }

    /// The variables without which the node has no answer, whichever branches are taken.
    pub fn needs(&self, node: &Node) -> Variables {
        let needs = |own: &Node| deeper(|| self.needs(own));
        let of_branches = |parts: &[Node], last: Option<Variables>| {
            let taken = |rest: Option<Variables>, pair: &[Node]| {
                Some(
                    &needs(&pair[0]) | &rest.map_or_else(|| needs(&pair[1]), |rest| &rest & &needs(&pair[1])),
                )
            };
            parts.chunks_exact(2).rfold(last, taken).unwrap_or_default()
        };
        let operands = &node.operands[..];
        match &node.kind {
            NodeKind::Variable(variable) => [*variable].into(),
            NodeKind::If => of_branches(operands, operands.last().map(needs)),
            NodeKind::Match(_) => of_branches(&operands[1..], None),
            NodeKind::And | NodeKind::Or | NodeKind::Each(_) | NodeKind::Dispatch(_) | NodeKind::Param => {
                needs(&operands[0])
            }
            NodeKind::Fold { .. } => needs(&operands[1]),
            NodeKind::Given
            | NodeKind::Has(_)
            | NodeKind::Replace { .. }
            | NodeKind::List
            | NodeKind::Record => Variables::new(),
            NodeKind::Let(_) | NodeKind::Pipeline(_) => {
                let start = operands.last().map(needs).unwrap_or_default();
                bindings(node).into_iter().rfold(start, |all, (variable, value, _)| {
                    if all.contains(&variable) { &all | &needs(value) } else { all }
                })
            }
            NodeKind::Call(instance) => {
                let is_needed = |variable: &usize| {
                    self.needs_of_calls.get(instance).is_some_and(|needs| needs.contains(variable))
                };
                self.tree.instances[*instance]
                    .parameters
                    .iter()
                    .zip(operands)
                    .filter(|((variable, _), _)| is_needed(variable))
                    .flat_map(|(_, value)| needs(value))
                    .collect()
            }
            _ => operands.iter().flat_map(needs).collect(),
        }
    }
}
