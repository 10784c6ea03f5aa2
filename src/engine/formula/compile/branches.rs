//! Compiles `if`, `match`, `and`, `or` and `not`. Every branch is computed, and a `Select` then picks one.

use super::compiler::{Compiler, Value};
use crate::formula::checked::{Cases, Node, NodeKind};
use crate::formula::ir::{MarkKind, OpId, OpKind, Origin};
use crate::formula::syntax::Span;
use crate::formula::types::Type;
use std::sync::Arc;

pub(super) struct Branch {
    pub condition: OpId,
    pub value: Value,
}

impl Compiler<'_> {
    pub(super) fn not(&mut self, node: &Node) -> OpId {
        let condition = self.register(&node.operands[0]);
        let is_false = self.graph.condition(false);
        self.graph.equal(condition, is_false)
    }

    /// `and`. An error in a condition counts only if those before it all hold.
    pub(super) fn all_hold(&mut self, conditions: Vec<OpId>) -> OpId {
        let is_false = self.graph.condition(false);
        let joined =
            conditions.into_iter().rev().reduce(|rest, first| self.graph.select(first, rest, is_false));
        joined.unwrap_or_else(|| self.graph.condition(true))
    }

    /// `or`. An error in a condition counts only if none of those before it holds.
    pub(super) fn any_holds(&mut self, conditions: Vec<OpId>) -> OpId {
        let is_true = self.graph.condition(true);
        let joined =
            conditions.into_iter().rev().reduce(|rest, first| self.graph.select(first, is_true, rest));
        joined.unwrap_or_else(|| self.graph.condition(false))
    }

    pub(super) fn if_expression(&mut self, node: &Node) -> Value {
        let branches = self.branches(&node.operands);
        let otherwise = self.value(&node.operands[node.operands.len() - 1]);
        self.first_that_holds(branches, otherwise)
    }

    pub(super) fn match_expression(&mut self, node: &Node, cases: Cases) -> Value {
        let subject = self.register(&node.operands[0]);
        let mut branches = self.branches(&node.operands[1..]);
        let some_arm_fits = self.any_holds(branches.iter().map(|branch| branch.condition).collect());
        let last = branches.remove(branches.len() - 1);
        let value = self.first_that_holds(branches, last.value);

        let texts = match node.operands[0].ty {
            Type::Text(_) => Some(texts_in_patterns(node)),
            _ => None,
        };
        self.set_origin(Origin { known_texts: [texts].into(), cases, ..self.origin_at(node.span) });
        let mut if_some_arm_fits = |id| self.graph.emit(OpKind::Matched, &[some_arm_fits, id, subject]);
        match value {
            Value::Register(id) => Value::Register(if_some_arm_fits(id)),
            Value::Range(parts) => Value::Range(parts.map(if_some_arm_fits)),
        }
    }

    pub(super) fn marked_branch(&mut self, node: &Node, span: Span) -> Value {
        let value = self.value(&node.operands[0]);
        self.marked(value, &node.ty, &[], span, || MarkKind::Branch(span))
    }

    /// Compiles a condition, its value, the next condition and so on. A last operand by itself is left out.
    fn branches(&mut self, operands: &[Node]) -> Vec<Branch> {
        let pairs = operands.chunks_exact(2);
        pairs.map(|pair| Branch { condition: self.register(&pair[0]), value: self.value(&pair[1]) }).collect()
    }

    /// The value of the first branch whose condition holds.
    pub(super) fn first_that_holds(&mut self, branches: Vec<Branch>, otherwise: Value) -> Value {
        branches
            .into_iter()
            .rfold(otherwise, |rest, branch| self.select(branch.condition, branch.value, rest))
    }

    fn select(&mut self, condition: OpId, yes: Value, no: Value) -> Value {
        match (yes, no) {
            (Value::Range(yes), Value::Range(no)) => {
                Value::Range(std::array::from_fn(|part| self.graph.select(condition, yes[part], no[part])))
            }
            _ => Value::Register(self.graph.select(condition, yes.register(), no.register())),
        }
    }

    /// The option whose index is in the register `index`.
    pub(super) fn option_at(&mut self, index: OpId, mut options: Vec<Value>) -> Value {
        let last = options.remove(options.len() - 1);
        let mut branches = Vec::new();
        for (position, value) in options.into_iter().enumerate() {
            let position = self.graph.code(position as i64);
            branches.push(Branch { condition: self.graph.equal(index, position), value });
        }
        self.first_that_holds(branches, last)
    }
}

/// The texts that are written in the conditions of a `Match` node.
fn texts_in_patterns(node: &Node) -> Arc<[Arc<str>]> {
    let mut waiting: Vec<&Node> = node.operands[1..].iter().step_by(2).collect();
    let mut texts = Vec::new();
    while let Some(node) = waiting.pop() {
        if let NodeKind::Text(text) = &node.kind {
            texts.push(text.as_str().into());
        }
        waiting.extend(&node.operands);
    }
    texts.into()
}
