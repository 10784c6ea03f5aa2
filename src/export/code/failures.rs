//! Values that are held with their failure, so that one with no answer spoils only what uses it.

use super::language::{Code, call};
use super::writer::{Writer, Written};
use engine::formula::{Node, NodeKind, Replaced};

/// `is_held` says whether a failure may stand in its place.
pub(super) fn usable(value: Code, is_held: bool) -> Code {
    if is_held { call("usable", &[value]) } else { value }
}

impl Writer<'_, '_> {
    /// For a place that keeps a value, and a failure too if it `can_hold` one.
    pub fn kept(&mut self, node: &Node, can_hold: bool) -> Written {
        let value = self.value(node)?;
        // These hold the failures of their parts themselves.
        let is_container = matches!(node.kind, NodeKind::List | NodeKind::Record);
        Ok(if can_hold && !is_container && self.laziness.may_fail(node) {
            call("held", &[self.language.function(&[], &value)])
        } else {
            value
        })
    }

    pub fn all_kept(&mut self, nodes: &[Node], can_hold: bool) -> Written<Vec<Code>> {
        nodes.iter().map(|node| self.kept(node, can_hold)).collect()
    }

    /// A list that is written out, or a comprehension.
    pub fn new_list(&mut self, list: &Node, can_hold: bool) -> Written {
        let NodeKind::Each(variable) = list.kind else {
            return self.all_kept(&list.operands, can_hold).map(|items| self.context.list(&items));
        };
        let source = self.expr(&list.operands[0])?;
        let name = self.declare_in_loop(variable);
        let filter = list.operands.get(2).map(|filter| self.expr(filter)).transpose()?;
        Ok(self.language.each(&source, &name, &self.kept(&list.operands[1], can_hold)?, filter.as_ref()))
    }

    /// A list that has no answer unless each of its items has one.
    pub fn whole_list(&mut self, list: &Node) -> Written {
        match list.kind {
            NodeKind::List | NodeKind::Each(_) => self.new_list(list, false),
            _ if self.laziness.held.items => Ok(call("all_usable", &[self.expr(list)?])),
            _ => self.expr(list),
        }
    }

    pub fn declare_in_loop(&mut self, variable: usize) -> String {
        let name = self.declare(variable, false);
        let is_held = self.laziness.held.variables.contains(&variable);
        self.variables.insert(variable, usable(Code::atom(&name), is_held));
        name
    }

    /// An input or a step, which may have been replaced by a failure.
    pub fn replaceable(&self, which: Replaced, value: Code) -> Code {
        usable(value, self.laziness.held.replaced.contains(&which))
    }
}
