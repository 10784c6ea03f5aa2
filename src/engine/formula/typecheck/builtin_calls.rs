//! Checks calls of built-in functions.

use super::checker::{Bindings, Checker};
use crate::base::wording::counted;
use crate::formula::builtins::{Action, Afresh, Builtin, Law};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Operator, Span};
use crate::formula::types::Type;

impl Checker<'_> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        mut arguments: Vec<Node>,
        span: Span,
    ) -> Node {
        if !builtin.arity().contains(&arguments.len()) {
            let message = format!("`{}` cannot take {}", builtin.name, counted(arguments.len(), "argument"));
            return self.report_misuse(builtin, span, message);
        }
        match builtin.action {
            Action::Round(rounding) => {
                self.on_numbers(NodeKind::Round { function: builtin, rounding, name: None }, arguments, span)
            }
            Action::Unary(unary) => self.on_numbers(NodeKind::Unary(unary), arguments, span),
            Action::Pair(pair) => self.on_numbers(NodeKind::Pair(pair), arguments, span),
            Action::Pi => Node::leaf(NodeKind::Pi, Type::Number, span),
            Action::Clamp => self.clamp(arguments, span),
            Action::Sign => self.sign(arguments.remove(0), span),
            Action::Reduce(operator) => self.reduce(operator, arguments, span),
            Action::Count => {
                let (list, _) = self.expect_list(arguments.remove(0), None);
                Node::new(NodeKind::Count, vec![list], Type::Number, span)
            }
            Action::Draw(law) => self.draw(law, arguments, span),
            Action::Afresh(afresh) => self.afresh(afresh, arguments.remove(0), span),
            Action::Given => self.given(arguments.remove(0), span),
            Action::Has => self.has(arguments.remove(0), arguments, span),
            Action::Fold => self.fold(arguments, span),
            // An ordinary call of a look back is checked by `look_back`, and does not come here.
            Action::LookBack(_) => self.report_misuse(
                builtin,
                span,
                format!("`{}` cannot come after `|>`, so call it in the ordinary way", builtin.name),
            ),
            Action::Sort => {
                let ty = Type::list_of(Type::Number);
                Node::new(NodeKind::Sort, vec![self.convert(arguments.remove(0), &ty)], ty, span)
            }
            Action::Reverse => {
                let (list, item_type) = self.list_to_go_through(arguments.remove(0));
                Node::new(NodeKind::Reverse, vec![list], Type::list_of(item_type), span)
            }
            Action::Bracket => self.bracket(arguments.remove(0), arguments.remove(0), span),
            Action::Interpolate => self.interpolate(arguments.remove(0), arguments.remove(0), span),
        }
    }

    fn report_misuse(&mut self, builtin: &Builtin, span: Span, message: String) -> Node {
        self.report_with_help(span, message, builtin.usage())
    }

    /// A node that takes numbers and gives a number.
    fn on_numbers(&mut self, kind: NodeKind, arguments: Vec<Node>, span: Span) -> Node {
        Node::new(kind, self.convert_all(arguments, &Type::Number), Type::Number, span)
    }

    /// `sum(list)`, or `sum(a, b, c)`, which is the same as `a + b + c`.
    fn reduce(&mut self, operator: Operator, mut arguments: Vec<Node>, span: Span) -> Node {
        if arguments.len() > 1 {
            return self.on_numbers(
                NodeKind::Arithmetic(vec![operator; arguments.len() - 1]),
                arguments,
                span,
            );
        }
        let list = self.convert(arguments.remove(0), &Type::list_of(Type::Number));
        Node::new(NodeKind::Reduce(operator), vec![list], Type::Number, span)
    }

    fn draw(&mut self, law: Law, arguments: Vec<Node>, span: Span) -> Node {
        match law {
            Law::Successes => self.on_numbers(NodeKind::Draw(law), arguments, span),
            Law::Happens => Node { ty: Type::Bool, ..self.on_numbers(NodeKind::Draw(law), arguments, span) },
            Law::Random if arguments.iter().all(|argument| argument.ty == Type::Number) => {
                let help = "write a range, as in random(1..6), or a list, as in random([1, 1.5])";
                self.report_with_help(span, "`random` needs a range or a list to draw from", help)
            }
            Law::Any | Law::Random => self.draw_item(law, arguments, span),
        }
    }

    /// A draw from a range, from a list, or from a list and its weights.
    fn draw_item(&mut self, law: Law, mut arguments: Vec<Node>, span: Span) -> Node {
        self.warn_if_range_has_one_value(&arguments[0]);
        if arguments.len() == 1 && arguments[0].ty == Type::Range {
            return Node::new(NodeKind::Draw(law), arguments, Type::Number, span);
        }
        let (list, item_type) = self.expect_list(arguments.remove(0), None);
        let mut operands = vec![list];
        if let Some(weights) = arguments.pop() {
            operands.push(self.convert(weights, &Type::list_of(Type::Number)));
        }
        Node::new(NodeKind::Draw(law), operands, item_type.general(), span)
    }

    /// `0.85..1` looks like many values, but counts in steps of 1.
    fn warn_if_range_has_one_value(&mut self, range: &Node) {
        let (NodeKind::Range, [low, high, step]) = (&range.kind, &range.operands[..]) else { return };
        if let (NodeKind::Number(low), NodeKind::Number(high), NodeKind::Number(step)) =
            (&low.kind, &high.kind, &step.kind)
            && low < high
            && high - low < *step
        {
            let message = format!("this range holds only {low}, since it counts in steps of {step}");
            self.warn(
                range.span,
                message,
                "for the values in between, give it a smaller step, as in 0.85..1 step 0.01",
            );
        }
    }

    fn afresh(&mut self, afresh: Afresh, value: Node, span: Span) -> Node {
        let value = match afresh {
            Afresh::Again => self.expect_data(value),
            Afresh::Chance => self.convert(value, &Type::Bool),
            Afresh::Mean if matches!(self.type_of(&value), Type::List(_) | Type::Range) => {
                let help = "for the average of a list, write sum(list) / count(list)";
                self.report_with_help(
                    value.span,
                    "`mean` gives the average of a random value, and cannot take a list",
                    help,
                )
            }
            Afresh::Mean => self.convert(value, &Type::Number),
        };
        let ty = if afresh == Afresh::Again { value.ty.general() } else { Type::Number };
        Node::new(NodeKind::Afresh(afresh), vec![value], ty, span)
    }

    fn given(&mut self, value: Node, span: Span) -> Node {
        let value = match value.ty {
            Type::Cell { table, column } => {
                value.wrapped_in(NodeKind::Read, self.tables[table].type_as_written(column))
            }
            _ => self.expect_data(value),
        };
        Node::new(NodeKind::Given, vec![value], Type::Bool, span)
    }

    /// `fold(start, function, list)`
    fn fold(&mut self, mut arguments: Vec<Node>, span: Span) -> Node {
        let mut bindings = Bindings::default();
        let (list, item_type) = self.list_to_go_through(arguments.remove(2));
        let function = self.share(arguments.remove(1), &mut bindings);
        let start = self.expect_data(arguments.remove(0));
        let ty = start.ty.general();
        let (so_far, so_far_node) = self.unnamed_variable(ty.clone(), start.span);
        let (item, item_node) = self.unnamed_variable(item_type, span);
        let function_span = function.span;
        let next = self.call_value(function, vec![so_far_node, item_node], function_span);
        let next = self.convert(next, &ty);
        bindings.around(Node::new(NodeKind::Fold { so_far, item }, vec![start, list, next], ty, span))
    }
}
