//! Lowering of calls and pipelines.

use super::{Callee, Compiler, Scope, Value};
use crate::base::wording::counted;
use crate::formula::builtins::{Action, Builtin, Unary};
use crate::formula::deeper;
use crate::formula::ir::{Id, Kind, MarkKind, Shape};
use crate::formula::syntax::{Body, Call, Comparison, Expr, Name, Operator, Span};
use crate::number::{Number, Rounding};

pub(super) type Arguments = Vec<(Value, Span)>;

impl<'a> Compiler<'a> {
    pub(super) fn pipeline(&mut self, first: &'a Expr, stages: &'a [Call], span: Span) -> Value {
        let first = self.spanned(first);
        let extras: Vec<Arguments> = stages
            .iter()
            .map(|stage| stage.arguments.iter().map(|argument| self.spanned(argument)).collect())
            .collect();
        let stage = |compiler: &mut Self, index: usize, piped: (Value, Span)| {
            let Call { name, span, .. } = &stages[index];
            (compiler.call_named(name, [&[piped], &extras[index][..]].concat(), *span), *span)
        };
        let mut values = vec![first.clone()];
        for index in 0..stages.len() {
            values.push(stage(self, index, values[index].clone()));
        }
        let is_number =
            |(value, _): &(Value, Span)| matches!(value, Value::Node(_, Shape::Number) | Value::Cell { .. });
        let Some(places) = values.iter().all(is_number).then(|| self.order_knob(stages, span)).flatten()
        else {
            return values.swap_remove(stages.len()).0;
        };
        let at_place = |so_far: (Value, Span), which: Id| {
            let options = (0..stages.len()).map(|index| stage(self, index, so_far.clone())).collect();
            (self.pick(which, options), span)
        };
        places.into_iter().fold(first, at_place).0
    }

    pub(super) fn call_named(&mut self, name: &Name, arguments: Arguments, span: Span) -> Value {
        let callee = self.callable(&name.text);
        self.call_value(callee, arguments, name, span)
    }

    pub(super) fn call_value(
        &mut self,
        callee: Option<Value>,
        arguments: Arguments,
        name: &Name,
        span: Span,
    ) -> Value {
        match callee {
            Some(Value::Function(callee)) => self.call(&callee, arguments, name, span),
            Some(Value::Node(id, Shape::Open(_)))
                if id == self.graph.input(usize::MAX, false) && self.local(&name.text).is_some() =>
            {
                self.unknown()
            }
            _ => {
                let help = match crate::formula::builtins::find(&name.text) {
                    Some(_) => "your own name hides the built-in function; rename it".to_owned(),
                    None => format!(
                        "to multiply, write {0} * (...); to replace a step's inputs, {0}(input = value)",
                        name.text
                    ),
                };
                self.complain(name.span, format!("`{}` is not a function", name.text), Some(help))
            }
        }
    }

    pub(super) fn call(&mut self, callee: &Callee, arguments: Arguments, name: &Name, span: Span) -> Value {
        if self.is_exhausted(span) {
            return self.unknown();
        }
        let index = match callee {
            Callee::Defined(index) => *index,
            Callee::Builtin(builtin) => return self.builtin(builtin, arguments, name, span),
            Callee::Either(condition, yes, no) => {
                let [yes, no] = [yes, no]
                    .map(|callee| (deeper(|| self.call(callee, arguments.clone(), name, span)), span));
                return self.select(*condition, yes, no);
            }
        };
        let definition = &self.formula.definitions[index];
        let Body::Function(parameters, body) = &definition.body else { return self.unknown() };
        let names = || parameters.iter().map(|parameter| parameter.text.as_str());
        if parameters.len() != arguments.len() {
            let message = format!(
                "`{}` takes {}, and is given {}",
                definition.name.text,
                counted(parameters.len(), "argument"),
                arguments.len()
            );
            return self.complain(
                span,
                message,
                Some(format!("it is {}({})", definition.name.text, names().collect::<Vec<_>>().join(", "))),
            );
        }
        // Names show no circle where a function is handed to itself.
        if self.open_calls[index] > crate::base::limits::NESTING {
            let unknown = self.complain(
                span,
                format!("`{}` calls itself through an argument", definition.name.text),
                Some("there is no recursion".into()),
            );
            self.gave_up = true;
            return unknown;
        }
        self.called[index] = true;
        let locals = names().zip(arguments.iter().map(|(value, _)| value.clone())).collect();
        self.open_calls[index] += 1;
        let value = self
            .within(Scope { locals, context: self.scope.context, definition: index }, |compiler| {
                compiler.body(body)
            });
        self.open_calls[index] -= 1;
        let kind = || MarkKind::Call {
            name: definition.name.text.clone(),
            parameters: names().map(Into::into).collect(),
            replaces: false,
        };
        self.marked(value, &arguments, span, kind)
    }

    fn numbers(&mut self, arguments: Arguments) -> Vec<Id> {
        arguments.into_iter().map(|(value, span)| self.coerce(value, &Shape::Number, span)).collect()
    }

    fn builtin(&mut self, builtin: &Builtin, mut arguments: Arguments, name: &Name, span: Span) -> Value {
        if !builtin.arity().contains(&arguments.len()) {
            let message = format!("`{}` cannot take {}", builtin.name, counted(arguments.len(), "argument"));
            return self.complain(span, message, Some(format!("it is {}", builtin.usage())));
        }
        let number = match builtin.action {
            Action::Round(rounding) => return self.rounding(builtin, rounding, arguments, name, span),
            Action::Fold => return self.fold(arguments, span),
            Action::Any => return self.any(arguments.remove(0), span),
            Action::Has => return self.has(arguments, span),
            Action::Given => return self.given(arguments.remove(0)),
            Action::Count => self.count(arguments.remove(0)),
            Action::Reduce(operator) if arguments.len() == 1 => {
                let (list, list_span) = arguments.remove(0);
                let list = self.coerce(list, &Shape::List(Shape::Number.into()), list_span);
                self.emit(Kind::Reduce(operator), &[list], span)
            }
            Action::Reduce(operator) => {
                let numbers = self.numbers(arguments);
                numbers[1..].iter().fold(numbers[0], |so_far, next| {
                    self.emit(Kind::Binary(operator), &[so_far, *next], span)
                })
            }
            Action::Clamp => {
                let numbers = self.numbers(arguments);
                let raised = self.graph.binary(Operator::Max, numbers[0], numbers[1]);
                self.graph.binary(Operator::Min, raised, numbers[2])
            }
            Action::Unary(unary) => {
                let numbers = self.numbers(arguments);
                self.emit(Kind::Unary(unary), &numbers, span)
            }
        };
        Value::Node(number, Shape::Number)
    }

    fn given(&mut self, (value, span): (Value, Span)) -> Value {
        let given = match value {
            Value::Cell { table, column, row } => self.cell_as_written(table, column, row, span),
            other => self.settle(other, span),
        };
        let condition = match given {
            (list, Shape::List(_)) => self.is_not_empty(list, span),
            (id, _) => self.emit(Kind::Given, &[id], span),
        };
        Value::Node(condition, Shape::Bool)
    }

    fn rounding(
        &mut self,
        builtin: &Builtin,
        rounding: Rounding,
        arguments: Arguments,
        name: &Name,
        span: Span,
    ) -> Value {
        let places_span = arguments[arguments.len() - 1].1;
        let numbers = self.numbers(arguments);
        let (value, zero) = (numbers[0], self.graph.number(&Number::ZERO));
        // Scaled up by a multiplication and down by a division, as a game would, since 0.01 is no float.
        let mut scale = |places: Id, negated: bool| {
            let places =
                if negated { self.graph.emit(Kind::Unary(Unary::Negate), &[places]) } else { places };
            let places = self.graph.binary(Operator::Max, places, zero);
            let scale = self.emit(Kind::Unary(Unary::Scale), &[places], places_span);
            self.refuse_huge(scale, places_span)
        };
        let scales = numbers.get(1).map(|places| (scale(*places, false), scale(*places, true)));
        let rescale = |compiler: &mut Self, value, back: bool| {
            let Some((up, down)) = scales else { return value };
            let (times, over) = if back { (down, up) } else { (up, down) };
            let product = compiler.emit(Kind::Binary(Operator::Multiply), &[value, times], span);
            compiler.emit(Kind::Binary(Operator::Divide), &[product, over], span)
        };
        let scaled = rescale(self, value, false);
        let is_written = name.text == builtin.name && !self.graph.is_whole(scaled);
        let result = match is_written.then(|| self.rounding_knob(name.span, rounding)).flatten() {
            Some(way) => {
                let rounded = self.graph.emit(Kind::RoundBy, &[scaled, way]);
                let (rounded, keep) = (rescale(self, rounded, true), self.graph.code(0));
                let keeps = self.graph.emit(Kind::Compare(Comparison::Equal), &[way, keep]);
                if scaled == value { rounded } else { self.graph.select(keeps, value, rounded) }
            }
            None if rounding == Rounding::Keep => value,
            None => {
                let rounded = self.graph.emit(Kind::Round(rounding), &[scaled]);
                rescale(self, rounded, true)
            }
        };
        let before = [(Value::Node(value, Shape::Number), span)];
        self.marked(Value::Node(result, Shape::Number), &before, span, || {
            MarkKind::Rounding(builtin.name.to_owned())
        })
    }
}
