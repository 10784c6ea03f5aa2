//! Compiles what goes through a list: comprehensions, folds, totals, counts and `in`.

use super::compiler::{Compiler, Value};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{OpId, OpKind};
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Number;

/// `in` is a row of comparisons, and not a loop, for a written list or a constant one of up to this many items.
const COMPARED_ITEMS: usize = 32;
/// A loop with an `any` in it can be written out if its list is written, or is constant with up to this many items.
const UNROLLED_ITEMS: usize = 100;

impl Compiler<'_> {
    /// The list's items, if the loop over them must be written out. When a value is drawn afresh, each `any` in it
    /// must stay as it is, and that cannot be done for one in a loop's body.
    fn items_to_unroll(&mut self, loop_op: OpId, list: OpId) -> Option<Vec<OpId>> {
        let must_unroll = self.draws_afresh && self.graph.is_loop_with_any(loop_op);
        if must_unroll { self.graph.items_of(list, UNROLLED_ITEMS) } else { None }
    }

    /// A list of what `body` makes of each item.
    fn map(&mut self, list: OpId, span: Span, body: impl Fn(&mut Self, OpId) -> OpId) -> OpId {
        let open_body = self.graph.open_body();
        let item = self.graph.loop_item();
        let result = body(self, item);
        self.set_span(span);
        let loop_op = self.graph.close_map(open_body, list, result);
        let Some(items) = self.items_to_unroll(loop_op, list) else { return loop_op };
        let results: Vec<OpId> = items.into_iter().map(|item| body(self, item)).collect();
        self.emit(OpKind::List, &results, span)
    }

    /// Compiles `body` with each of the variables set to the register beside it.
    fn with_variables(&mut self, variables: &[(usize, OpId)], body: &Node) -> OpId {
        let values = variables.iter().map(|(_, id)| Value::Register(*id)).collect();
        self.without_redrawing(values, |compiler, values| {
            for ((variable, _), value) in variables.iter().zip(values) {
                compiler.variables[*variable] = value;
            }
            compiler.register(body)
        })
    }

    pub(super) fn comprehension(&mut self, node: &Node, variable: usize) -> OpId {
        let for_each_item = |compiler: &mut Self, list: OpId, body: &Node| {
            compiler.map(list, node.span, |compiler, item| compiler.with_variables(&[(variable, item)], body))
        };
        let mut list = self.register(&node.operands[0]);
        if let Some(filter) = node.operands.get(2) {
            let are_kept = for_each_item(self, list, filter);
            list = self.emit(OpKind::Filter, &[list, are_kept], node.span);
        }
        for_each_item(self, list, &node.operands[1])
    }

    pub(super) fn fold(&mut self, node: &Node, so_far_variable: usize, item_variable: usize) -> OpId {
        let start = self.register(&node.operands[0]);
        let list = self.register(&node.operands[1]);
        let one_round = |compiler: &mut Self, so_far: OpId, item: OpId| {
            compiler.with_variables(&[(so_far_variable, so_far), (item_variable, item)], &node.operands[2])
        };
        let open_body = self.graph.open_body();
        let item = self.graph.loop_item();
        let so_far = self.graph.fold_so_far();
        let next = one_round(self, so_far, item);
        self.set_span(node.span);
        let loop_op = self.graph.close_fold(open_body, list, start, next);
        let Some(items) = self.items_to_unroll(loop_op, list) else { return loop_op };
        items.into_iter().fold(start, |so_far, item| one_round(self, so_far, item))
    }

    pub(super) fn reduce(&mut self, node: &Node, operator: Operator) -> OpId {
        let neutral = match operator {
            Operator::Add => Some(Number::ZERO),
            Operator::Multiply => Some(Number::ONE),
            _ => None,
        };
        let operand = &node.operands[0];
        let list = match neutral {
            Some(neutral) if self.has_filter_that_draws(operand) => {
                self.with_neutral_for_dropped_items(operand, &neutral, |_, item| item)
            }
            _ => self.register(operand),
        };
        self.reduce_list(list, operator, node.span)
    }

    /// The items of a written list that draws are joined one at a time, so that equal running totals can merge.
    fn reduce_list(&mut self, list: OpId, operator: Operator, span: Span) -> OpId {
        if self.graph.draws_behind(list).draws()
            && let Some([first, rest @ ..]) = self.graph.items_of(list, usize::MAX).as_deref()
            && !rest.is_empty()
        {
            let mut so_far = *first;
            for item in rest {
                so_far = self.emit(OpKind::Binary(operator), &[so_far, *item], span);
            }
            return so_far;
        }
        self.emit(OpKind::Reduce(operator), &[list], span)
    }

    fn has_filter_that_draws(&self, list: &Node) -> bool {
        matches!(list.kind, NodeKind::Each(_))
            && list.operands.get(2).is_some_and(|filter| !self.tree.laws_within(filter).is_empty())
    }

    /// The terms of a total over a comprehension: `term` of each item that the filter keeps, and `neutral` for each
    /// that it drops. The running state then need not remember which items were kept.
    fn with_neutral_for_dropped_items(
        &mut self,
        comprehension: &Node,
        neutral: &Number,
        term: impl Fn(&mut Self, OpId) -> OpId,
    ) -> OpId {
        let (NodeKind::Each(variable), [list, body, filter]) =
            (&comprehension.kind, &comprehension.operands[..])
        else {
            unreachable!("only a comprehension has a filter")
        };
        let list = self.register(list);
        self.map(list, comprehension.span, |compiler, item| {
            let is_kept = compiler.with_variables(&[(*variable, item)], filter);
            let value = compiler.with_variables(&[(*variable, item)], body);
            let if_kept = term(compiler, value);
            let if_dropped = compiler.graph.number(neutral);
            compiler.graph.select(is_kept, if_kept, if_dropped)
        })
    }

    fn is_not_empty(&mut self, list: OpId, span: Span) -> OpId {
        let count = self.emit(OpKind::Count, &[list], span);
        let zero = self.graph.number(&Number::ZERO);
        self.emit(OpKind::Compare(Comparison::Greater), &[count, zero], span)
    }

    pub(super) fn given(&mut self, node: &Node) -> OpId {
        let value = self.register(&node.operands[0]);
        match node.operands[0].ty {
            Type::List(_) => self.is_not_empty(value, node.span),
            _ => self.emit(OpKind::Given, &[value], node.span),
        }
    }

    pub(super) fn contains(&mut self, node: &Node) -> OpId {
        let sought = self.register(&node.operands[0]);
        let list = match self.value(&node.operands[1]) {
            Value::Range([low, high, step]) => {
                return self.emit(OpKind::InRange, &[sought, low, high, step], node.span);
            }
            Value::Register(list) => list,
        };
        if let Some(items) = self.graph.items_of(list, COMPARED_ITEMS)
            && !items.is_empty()
        {
            let are_equal = items.into_iter().map(|item| self.graph.equal(sought, item)).collect();
            return self.any_holds(are_equal);
        }
        let are_equal = self.map(list, node.span, |compiler, item| compiler.graph.equal(sought, item));
        let equal_items = self.emit(OpKind::Filter, &[list, are_equal], node.span);
        self.is_not_empty(equal_items, node.span)
    }

    /// Where draws decide the count, it is compiled as a sum of ones and zeros, so that equal totals can merge.
    pub(super) fn count(&mut self, node: &Node) -> OpId {
        let operand = &node.operands[0];
        let counts_conditions = operand.ty == Type::list_of(Type::Bool);
        if self.has_filter_that_draws(operand) {
            let terms = self.with_neutral_for_dropped_items(operand, &Number::ZERO, |compiler, item| {
                if counts_conditions { item } else { compiler.one_if_answered(item, node.span) }
            });
            return self.reduce_list(terms, Operator::Add, node.span);
        }
        let list = self.register(operand);
        if !counts_conditions {
            self.emit(OpKind::Count, &[list], node.span)
        } else if self.graph.draws_behind(list).draws() {
            self.reduce_list(list, Operator::Add, node.span)
        } else {
            let those_that_hold = self.emit(OpKind::Filter, &[list, list], node.span);
            self.emit(OpKind::Count, &[those_that_hold], node.span)
        }
    }

    /// `count([item])`, which is 1, but has no answer if the item has none.
    fn one_if_answered(&mut self, item: OpId, span: Span) -> OpId {
        let list = self.emit(OpKind::List, &[item], span);
        self.emit(OpKind::Count, &[list], span)
    }
}
