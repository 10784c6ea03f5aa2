//! Lowering of lists, and of what goes through them: comprehensions, folds and draws.

use super::calls::Arguments;
use super::types::general;
use super::{Compiler, Value};
use crate::formula::ir::{Id, Kind, Shape, Shared, Texts};
use crate::formula::syntax::{Comparison, Each, Name, Span};
use crate::number::Number;
use std::sync::Arc;

/// Up to this many written items, `in` is a row of comparisons and not a loop.
const COMPARED_ITEMS: usize = 32;

impl<'a> Compiler<'a> {
    pub(super) fn list(&mut self, items: Arguments, span: Span) -> Value {
        let written = |(value, _): &(Value, Span)| match value {
            Value::Node(_, Shape::Text(Texts::Written(spans))) => spans.to_vec(),
            _ => Vec::new(),
        };
        let written: Arc<[Span]> = items.iter().flat_map(written).collect();
        let element = self.types.fresh();
        let ids: Vec<Id> =
            items.into_iter().map(|(value, span)| self.coerce(value, &element, span)).collect();
        let element = if written.is_empty() {
            self.types.known(&element)
        } else {
            Shape::Text(Texts::Written(written))
        };
        Value::Node(self.emit(Kind::List, &ids, span), Shape::List(Arc::new(element)))
    }

    /// The list's register, and the shape of its items. A table's cell is read as items like `example`.
    fn items(&mut self, (value, span): (Value, Span), example: Option<&Value>) -> (Id, Shape) {
        if let Value::Cell { table, column, row } = value {
            let element = match example {
                Some(Value::Node(_, shape @ (Shape::Number | Shape::Text(_)))) => general(shape),
                _ => self.natural_item_shape(table, column),
            };
            return (self.cell(table, column, row, &Shape::List(Arc::new(element.clone())), span), element);
        }
        match self.settle(value, span) {
            (id, Shape::List(element)) => (id, self.types.known(&element)),
            (id, Shape::Open(open)) => {
                let element = self.types.fresh();
                (
                    self.coerce(
                        Value::Node(id, Shape::Open(open)),
                        &Shape::List(Arc::new(element.clone())),
                        span,
                    ),
                    element,
                )
            }
            (_, other) => {
                let unknown = self.complain(
                    span,
                    format!("expected a list or a range, found {}", self.types.describe(&other)),
                    None,
                );
                self.settle(unknown, span)
            }
        }
    }

    fn map(
        &mut self,
        (list, element): &(Id, Shape),
        span: Span,
        body: impl FnOnce(&mut Self, Value) -> (Id, Shape),
    ) -> (Id, Shape) {
        let outer = self.graph.open_loop();
        let item = self.graph.variable(0);
        let (result, shape) = body(self, Value::Node(item, element.clone()));
        self.locate(span, false);
        (self.graph.close_loop(outer, *list, None, result), shape)
    }

    pub(super) fn each(&mut self, each: &'a Each, span: Span) -> Value {
        let list = self.spanned(&each.list);
        let mut list = self.items(list, None);
        // An item that is one of several written texts is no one of them in particular.
        if matches!(list.1, Shape::Text(Texts::Written(_))) {
            list.1 = general(&list.1);
        }
        let with_item = |compiler: &mut Self, item: Value, expr| {
            compiler.scope.locals.push((&each.variable.text, item));
            let value = compiler.spanned(expr);
            compiler.scope.locals.pop();
            value
        };
        if let Some(filter) = &each.filter {
            let (flags, _) = self.map(&list, span, |compiler, item| {
                let (flag, span) = with_item(compiler, item, filter);
                (compiler.coerce(flag, &Shape::Bool, span), Shape::Bool)
            });
            list.0 = self.emit(Kind::Keep, &[list.0, flags], span);
        }
        let (id, element) = self.map(&list, span, |compiler, item| {
            let (value, span) = with_item(compiler, item, &each.item);
            compiler.settle(value, span)
        });
        Value::Node(id, Shape::List(Arc::new(element)))
    }

    pub(super) fn is_not_empty(&mut self, list: Id, span: Span) -> Id {
        let operands = [self.emit(Kind::Count, &[list], span), self.graph.number(&Number::ZERO)];
        self.emit(Kind::Compare(Comparison::Greater), &operands, span)
    }

    pub(super) fn contains(&mut self, list: (Value, Span), (wanted, span): (Value, Span)) -> Id {
        if let Value::Range([low, high, step]) = list.0 {
            let wanted = self.coerce(wanted, &Shape::Number, span);
            return self.emit(Kind::InRange, &[wanted, low, high, step], list.1);
        }
        let list_span = list.1;
        let list = self.items(list, Some(&wanted));
        let (wanted, _, shape) = self.agree((wanted, span), (Value::Node(list.0, list.1.clone()), list_span));
        let equals = |compiler: &mut Self, item: Id| {
            let [wanted, item] = [wanted, item].map(|id| (Value::Node(id, general(&shape)), span));
            compiler.compare(Comparison::Equal, wanted, item)
        };
        if let Some(items) = self.graph.items_of(list.0, COMPARED_ITEMS).filter(|items| !items.is_empty()) {
            let matches = items.into_iter().map(|item| equals(self, item)).collect();
            return self.connect(false, matches);
        }
        let (flags, _) = self.map(&list, span, |compiler, item| {
            let (item, _) = compiler.settle(item, span);
            (equals(compiler, item), Shape::Bool)
        });
        let matches = self.emit(Kind::Keep, &[list.0, flags], span);
        self.is_not_empty(matches, span)
    }

    pub(super) fn count(&mut self, list: (Value, Span)) -> Id {
        let span = list.1;
        let list = match self.items(list, None) {
            (flags, Shape::Bool) => self.emit(Kind::Keep, &[flags, flags], span),
            (list, _) => list,
        };
        self.emit(Kind::Count, &[list], span)
    }

    pub(super) fn fold(&mut self, mut arguments: Arguments, span: Span) -> Value {
        let (list, element) = self.items(arguments.remove(2), None);
        let (function, function_span) = arguments.remove(1);
        let (start, start_span) = arguments.remove(0);
        let (start, shape) = self.settle(start, start_span);
        let (shape, element) = (
            general(&shape),
            if matches!(element, Shape::Text(Texts::Written(_))) { general(&element) } else { element },
        );

        let outer = self.graph.open_loop();
        let (item, so_far) = (self.graph.variable(0), self.graph.variable(1));
        let arguments =
            vec![(Value::Node(so_far, shape.clone()), start_span), (Value::Node(item, element), span)];
        let name = Name { text: self.formula.snippet(function_span), span: function_span };
        let next = self.call_value(Some(function), arguments, &name, function_span);
        let next = self.coerce(next, &shape, function_span);
        self.locate(span, false);
        Value::Node(self.graph.close_loop(outer, list, Some(start), next), shape)
    }

    pub(super) fn any(&mut self, source: (Value, Span), span: Span) -> Value {
        let (source, shape) = match source.0 {
            Value::Range(range) => (range.to_vec(), Shape::Number),
            _ => {
                let (list, element) = self.items(source, None);
                (vec![list], general(&element))
            }
        };
        let arguments = [vec![self.graph.code(1)], source].concat();
        Value::Node(self.emit(Kind::Draw(Shared::new(self.types.resolved(&shape))), &arguments, span), shape)
    }
}
