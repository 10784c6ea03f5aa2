//! Lowering of lists, and of what goes through them: comprehensions, folds and draws.

use super::lowering::{Lowering, Value};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{Id, Kind};
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Number;

/// Up to this many written items, `in` is a row of comparisons and not a loop.
const COMPARED_ITEMS: usize = 32;
/// Up to this many constant items, a loop with an `any` in it can be written out.
const UNROLLED_ITEMS: usize = 100;

impl Lowering<'_> {
    /// An operation on a list or a range that is skipped in a branch not taken. Its guard is filled in
    /// once all its uses are known.
    pub(super) fn guarded(&mut self, kind: Kind, node: &Node) -> Id {
        let mut arguments = vec![self.graph.code(1)];
        for operand in &node.operands {
            arguments.extend(self.value(operand).registers());
        }
        self.emit(kind, &arguments, node.span)
    }

    /// An `any` must stay as it is while what surrounds it is drawn afresh, and so cannot lie in a loop's body.
    fn items_to_unroll(&mut self, looped: Id, list: Id) -> Option<Vec<Id>> {
        let must_unroll = self.draws_afresh && self.graph.loops_over_any(looped);
        if must_unroll { self.graph.items_of(list, UNROLLED_ITEMS) } else { None }
    }

    fn map(&mut self, list: Id, span: Span, body: impl Fn(&mut Self, Id) -> Id) -> Id {
        let outer = self.graph.open_loop();
        let item = self.graph.variable(0);
        let result = body(self, item);
        self.locate(span);
        let looped = self.graph.close_loop(outer, list, None, result);
        let Some(items) = self.items_to_unroll(looped, list) else { return looped };
        let results: Vec<Id> = items.into_iter().map(|item| body(self, item)).collect();
        self.emit(Kind::List, &results, span)
    }

    fn with_variables(&mut self, variables: &[(usize, Id)], body: &Node) -> Id {
        let mut values: Vec<Value> = variables.iter().map(|(_, id)| Value::Register(*id)).collect();
        self.holding(&mut values, |lowering, values| {
            for ((variable, _), value) in variables.iter().zip(values) {
                lowering.variables[*variable] = *value;
            }
            lowering.register(body)
        })
    }

    pub(super) fn each(&mut self, node: &Node, variable: usize) -> Id {
        let map = |lowering: &mut Self, list: Id, body: &Node| {
            lowering.map(list, node.span, |lowering, item| lowering.with_variables(&[(variable, item)], body))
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
        let round = |lowering: &mut Self, own_so_far: Id, own_item: Id| {
            lowering.with_variables(&[(so_far, own_so_far), (item, own_item)], &node.operands[2])
        };
        let outer = self.graph.open_loop();
        let variables = [self.graph.variable(0), self.graph.variable(1)];
        let next = round(self, variables[1], variables[0]);
        self.locate(node.span);
        let looped = self.graph.close_loop(outer, list, Some(start), next);
        let Some(items) = self.items_to_unroll(looped, list) else { return looped };
        items.into_iter().fold(start, |so_far, item| round(self, so_far, item))
    }

    /// Drawn items are joined one at a time, so that equal running totals can merge.
    pub(super) fn reduce(&mut self, node: &Node, operator: Operator) -> Id {
        let neutral = match operator {
            Operator::Add => Some(Number::ZERO),
            Operator::Multiply => Some(Number::ONE),
            _ => None,
        };
        let each = &node.operands[0];
        let list = match neutral {
            Some(neutral) if self.has_drawn_filter(each) => self.unfiltered(each, &neutral, |_, item| item),
            _ => self.register(each),
        };
        self.joined(list, operator, node.span)
    }

    fn joined(&mut self, list: Id, operator: Operator, span: Span) -> Id {
        if self.graph.drawing(list).draws()
            && let Some([first, rest @ ..]) = self.graph.items_of(list, usize::MAX).as_deref()
            && !rest.is_empty()
        {
            return rest
                .iter()
                .fold(*first, |so_far, item| self.emit(Kind::Binary(operator), &[so_far, *item], span));
        }
        self.emit(Kind::Reduce(operator), &[list], span)
    }

    fn has_drawn_filter(&self, list: &Node) -> bool {
        matches!(list.kind, NodeKind::Each(_))
            && list.operands.get(2).is_some_and(|filter| !self.tree.laws_within(filter).is_empty())
    }

    /// A comprehension's terms, with `neutral` for each item that its filter drops. Which items were kept
    /// is then no part of the running state.
    fn unfiltered(&mut self, each: &Node, neutral: &Number, term: impl Fn(&mut Self, Id) -> Id) -> Id {
        let (NodeKind::Each(variable), [list, item, filter]) = (&each.kind, &each.operands[..]) else {
            unreachable!("only a comprehension has a filter")
        };
        let list = self.register(list);
        self.map(list, each.span, |lowering, own| {
            let [is_kept, item] =
                [filter, item].map(|body| lowering.with_variables(&[(*variable, own)], body));
            let (term, neutral) = (term(lowering, item), lowering.graph.number(neutral));
            lowering.graph.select(is_kept, term, neutral)
        })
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
        let each = &node.operands[0];
        let counts_conditions = each.ty == Type::list_of(Type::Bool);
        if self.has_drawn_filter(each) {
            let terms = self.unfiltered(each, &Number::ZERO, |lowering, item| {
                if counts_conditions {
                    return item;
                }
                // Through a list, so that an item with no answer leaves the count without one.
                let alone = lowering.emit(Kind::List, &[item], node.span);
                lowering.emit(Kind::Count, &[alone], node.span)
            });
            return self.joined(terms, Operator::Add, node.span);
        }
        let mut list = self.register(each);
        if counts_conditions && self.graph.drawing(list).draws() {
            return self.joined(list, Operator::Add, node.span);
        }
        if counts_conditions {
            list = self.emit(Kind::Keep, &[list, list], node.span);
        }
        self.emit(Kind::Count, &[list], node.span)
    }
}
