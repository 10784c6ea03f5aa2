//! Checks an expression of any kind, and holds the rules for literals, operators and comparisons.

use super::checker::{Bindings, Checker};
use crate::base::limits::{MAX_OPERATIONS, TOO_LARGE_EXPANDED};
use crate::base::stack::with_enough_stack;
use crate::formula::builtins::Unary;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Comparison, Expr, ExprKind, Name, Relation, Span};
use crate::formula::types::{KnownText, Type};
use crate::formula::undefined_names::HOW_TO_TEST_FLAG;
use crate::number::Number;

/// A function is checked again for each way in which it is called, so even a short formula can need many visits.
const MOST_VISITS: u64 = 4 * MAX_OPERATIONS;

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Node {
        self.expressions_visited += 1;
        if self.expressions_visited > MOST_VISITS {
            self.report(expr.span, TOO_LARGE_EXPANDED);
            self.gave_up = true;
        }
        if self.gave_up {
            return self.invalid(expr.span);
        }
        Node { span: expr.span, ..with_enough_stack(|| self.by_kind(expr)) }
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr_of_type(&mut self, expr: &Expr, ty: &Type) -> Node {
        let node = self.expr(expr);
        self.convert(node, ty)
    }

    fn by_kind(&mut self, expr: &Expr) -> Node {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => Node::leaf(NodeKind::Number(number.clone()), Type::Number, span),
            ExprKind::Text(text) => {
                let written = KnownText::Written([Name { text: text.clone(), span }].into());
                Node::leaf(NodeKind::Text(text.clone()), Type::Text(written), span)
            }
            ExprKind::Bool(flag) => Node::leaf(NodeKind::Bool(*flag), Type::Bool, span),
            ExprKind::Name(name) => self.name(name),
            ExprKind::List(items) => self.list(items, span),
            ExprKind::Each(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Range { low, high, step } => self.range(low, high, step.as_deref(), span),
            ExprKind::Negate(_) => self.operator(expr, NodeKind::Unary(Unary::Negate), Type::Number),
            ExprKind::Not(_) => self.operator(expr, NodeKind::Not, Type::Bool),
            ExprKind::Arithmetic(_, rest) => {
                let operators = rest.iter().map(|(operator, _)| *operator).collect();
                self.operator(expr, NodeKind::Arithmetic(operators), Type::Number)
            }
            ExprKind::Power(_, exponents) => {
                let mut are_negated = vec![false];
                are_negated.extend(exponents.iter().map(|(is_negated, _)| *is_negated));
                self.operator(expr, NodeKind::Power(are_negated), Type::Number)
            }
            ExprKind::Compare(first, rest) => self.comparison_chain(first, rest, span),
            ExprKind::And(_) => self.operator(expr, NodeKind::And, Type::Bool),
            ExprKind::Or(_) => self.operator(expr, NodeKind::Or, Type::Bool),
            ExprKind::If(branches, otherwise) => self.if_expression(branches, otherwise, span),
            ExprKind::Match(subject, arms) => self.match_expression(subject, arms, span),
            ExprKind::Pipeline(first, stages) => self.pipeline(first, stages, span),
            ExprKind::Call(call) if let Some(kind) = self.names.look_back_kind(call) => {
                self.look_back(kind, call)
            }
            ExprKind::Call(call) => {
                let arguments = self.exprs(&call.arguments);
                self.call_by_name(call, arguments)
            }
            ExprKind::Replace(step, replacements) => self.step_with_replacements(step, replacements, span),
            ExprKind::Index(owner, keys) => self.index(owner, keys, span),
            ExprKind::Record(fields) => self.record(fields, span),
            ExprKind::Field(owner, name) => self.field(owner, name),
        }
    }

    /// An operator whose operands and result all have the type `ty`.
    fn operator(&mut self, expr: &Expr, kind: NodeKind, ty: Type) -> Node {
        let operands = expr.children().into_iter().map(|child| self.expr_of_type(child, &ty)).collect();
        Node::new(kind, operands, ty, expr.span)
    }

    fn range(&mut self, low: &Expr, high: &Expr, step: Option<&Expr>, span: Span) -> Node {
        let low = self.expr_of_type(low, &Type::Number);
        let high = self.expr_of_type(high, &Type::Number);
        let step = match step {
            Some(step) => self.expr_of_type(step, &Type::Number),
            None => Node::leaf(NodeKind::Number(Number::ONE), Type::Number, span),
        };
        Node::new(NodeKind::Range, vec![low, high, step], Type::Range, span)
    }

    /// `a < b <= c` becomes `a < b and b <= c`, with `b` worked out once.
    fn comparison_chain(&mut self, first: &Expr, rest: &[(Relation, Expr)], span: Span) -> Node {
        let first = self.expr(first);
        if let [(relation, second)] = rest {
            let second = self.expr(second);
            return self.relation(*relation, first, second);
        }
        let mut operands = vec![first];
        operands.extend(rest.iter().map(|(_, operand)| self.expr(operand)));
        let mut bindings = Bindings::default();
        let operands = self.share_all(operands, &mut bindings);
        let mut conditions = Vec::new();
        for ((relation, _), pair) in rest.iter().zip(operands.windows(2)) {
            conditions.push(self.relation(*relation, pair[0].clone(), pair[1].clone()));
        }
        bindings.around(Node::new(NodeKind::And, conditions, Type::Bool, span))
    }

    fn relation(&mut self, relation: Relation, left: Node, right: Node) -> Node {
        match relation {
            Relation::Is(comparison) => self.compare(comparison, left, right),
            Relation::In => self.contains(left, right),
            Relation::NotIn => self.contains(left, right).wrapped_in(NodeKind::Not, Type::Bool),
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Node, right: Node) -> Node {
        let span = left.span;
        let operands = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            self.operands_of_equality(left, right)
        } else {
            [left, right].map(|node| self.convert(node, &Type::Number))
        };
        Node::new(NodeKind::Compare(comparison), operands.into(), Type::Bool, span)
    }

    fn operands_of_equality(&mut self, left: Node, right: Node) -> [Node; 2] {
        let types = (self.type_of(&left), self.type_of(&right));
        if let (Type::Bool, other @ (Type::Text(_) | Type::Number)) | (other @ Type::Text(_), Type::Bool) =
            types
        {
            let message = format!("a yes or no cannot be compared with {}", self.describe(&other));
            return [left, self.report_with_help(right.span, message, HOW_TO_TEST_FLAG)];
        }
        let [left, right] = self.with_same_type(left, right);
        if let ty @ (Type::List(_) | Type::Record(_)) = self.type_of(&left) {
            let message = format!("{} cannot be compared", self.describe(&ty));
            self.report_with_help(left.span, message, "to look for an item, use `in`");
        }
        [left, right]
    }

    /// `sought in list`, where the list may be a range.
    pub(super) fn contains(&mut self, sought: Node, list: Node) -> Node {
        let span = sought.span;
        let operands = if list.ty == Type::Range {
            vec![self.convert(sought, &Type::Number), list]
        } else {
            let (list, item_type) = self.expect_list(list, Some(&self.type_of(&sought)));
            // The value is checked as if it were compared with one item. The stand-in item is thrown away.
            let some_item = Node::leaf(NodeKind::Invalid, item_type, list.span);
            let [sought, _] = self.operands_of_equality(sought, some_item);
            vec![sought, list]
        };
        Node::new(NodeKind::Contains, operands, Type::Bool, span)
    }
}
