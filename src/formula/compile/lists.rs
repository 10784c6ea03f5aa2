//! Lowering of lists, and of what goes through them: comprehensions, folds and draws.

use super::lowering::{Lowering, Value};
use crate::formula::checked::Node;
use crate::formula::ir::{Id, Kind};
use crate::formula::syntax::{Comparison, Span};
use crate::formula::types::Type;
use crate::number::Number;

/// Up to this many written items, `in` is a row of comparisons and not a loop.
const COMPARED_ITEMS: usize = 32;

impl Lowering<'_> {
    /// An operation on a list or a range that is skipped in a branch not taken. Its guard is filled in
    /// once all its uses are known.
    pub(super) fn guarded(&mut self, kind: Kind, node: &Node) -> Id {
        let source = self.value(&node.operands[0]);
        let arguments = [&[self.graph.code(1)], source.registers()].concat();
        self.emit(kind, &arguments, node.span)
    }

    fn map(&mut self, list: Id, span: Span, body: impl FnOnce(&mut Self, Id) -> Id) -> Id {
        let outer = self.graph.open_loop();
        let item = self.graph.variable(0);
        let result = body(self, item);
        self.locate(span);
        self.graph.close_loop(outer, list, None, result)
    }

    pub(super) fn each(&mut self, node: &Node, variable: usize) -> Id {
        let map = |lowering: &mut Self, list: Id, body: &Node| {
            lowering.map(list, node.span, |lowering, item| {
                lowering.variables[variable] = Value::Register(item);
                lowering.register(body)
            })
        };
        let mut list = self.register(&node.operands[0]);
        if let Some(filter) = node.operands.get(2) {
            let flags = map(self, list, filter);
            list = self.emit(Kind::Keep, &[list, flags], node.span);
        }
        map(self, list, &node.operands[1])
    }

    pub(super) fn fold(&mut self, node: &Node, so_far: usize, item: usize) -> Id {
        let (start, list) = (self.register(&node.operands[0]), self.register(&node.operands[1]));
        let outer = self.graph.open_loop();
        self.variables[item] = Value::Register(self.graph.variable(0));
        self.variables[so_far] = Value::Register(self.graph.variable(1));
        let next = self.register(&node.operands[2]);
        self.locate(node.span);
        self.graph.close_loop(outer, list, Some(start), next)
    }

    fn is_not_empty(&mut self, list: Id, span: Span) -> Id {
        let operands = [self.emit(Kind::Count, &[list], span), self.graph.number(&Number::ZERO)];
        self.emit(Kind::Compare(Comparison::Greater), &operands, span)
    }

    pub(super) fn given(&mut self, node: &Node) -> Id {
        let value = self.register(&node.operands[0]);
        match node.operands[0].ty {
            Type::List(_) => self.is_not_empty(value, node.span),
            _ => self.emit(Kind::Given, &[value], node.span),
        }
    }

    pub(super) fn contains(&mut self, node: &Node) -> Id {
        let wanted = self.register(&node.operands[0]);
        let list = match self.value(&node.operands[1]) {
            Value::Range([low, high, step]) => {
                return self.emit(Kind::InRange, &[wanted, low, high, step], node.span);
            }
            Value::Register(list) => list,
        };
        if let Some(items) = self.graph.items_of(list, COMPARED_ITEMS).filter(|items| !items.is_empty()) {
            let matches = items.into_iter().map(|item| self.graph.equal(wanted, item)).collect();
            return self.connect(false, matches);
        }
        let flags = self.map(list, node.span, |lowering, item| lowering.graph.equal(wanted, item));
        let matches = self.emit(Kind::Keep, &[list, flags], node.span);
        self.is_not_empty(matches, node.span)
    }

    pub(super) fn count(&mut self, node: &Node) -> Id {
        let mut list = self.register(&node.operands[0]);
        if node.operands[0].ty == Type::list_of(Type::Bool) {
            list = self.emit(Kind::Keep, &[list, list], node.span);
        }
        self.emit(Kind::Count, &[list], node.span)
    }
}
