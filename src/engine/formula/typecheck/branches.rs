//! Checks `if` and `match`.

use super::checker::{Bindings, Checker};
use super::unreachable_arms::unreachable_arms;
use crate::formula::checked::{Cases, Node, NodeKind};
use crate::formula::syntax::{Arm, Comparison, Expr, Span};
use crate::formula::types::Type;

impl Checker<'_> {
    pub(super) fn if_expression(&mut self, branches: &[(Expr, Expr)], otherwise: &Expr, span: Span) -> Node {
        let mut conditions = Vec::new();
        let mut values = Vec::new();
        for (condition, value) in branches {
            conditions.push(self.expr_of_type(condition, &Type::Bool));
            values.push(self.branch(value, value.span));
        }
        values.push(self.branch(otherwise, otherwise.span));
        let (values, ty) = self.with_common_type(values);
        Node::new(NodeKind::If, interleaved(conditions, values), ty, span)
    }

    pub(super) fn match_expression(&mut self, subject: &Expr, arms: &[Arm], span: Span) -> Node {
        let mut bindings = Bindings::default();
        let subject = self.expr(subject);
        let subject = self.share(subject, &mut bindings);
        let mut conditions = Vec::new();
        let mut values = Vec::new();
        for arm in arms {
            if !arm.patterns.is_empty() {
                let tests = arm.patterns.iter().map(|pattern| self.fits_pattern(&subject, pattern)).collect();
                conditions.push(Node::new(NodeKind::Or, tests, Type::Bool, arm.span));
            }
            values.push(self.branch(&arm.value, arm.span));
        }
        for arm in unreachable_arms(arms) {
            self.warn(
                arm.span,
                "this arm of the `match` is never reached",
                "the arms before it already cover all of its values",
            );
        }
        let (values, ty) = self.with_common_type(values);
        // With a `_` arm the match always has an answer, and so is no more than an `if`.
        let has_catch_all_arm = conditions.len() < values.len();
        let mut operands = interleaved(conditions, values);
        if has_catch_all_arm {
            return bindings.around(Node::new(NodeKind::If, operands, ty, span));
        }
        operands.insert(0, self.expect_data(subject));
        bindings.around(Node::new(NodeKind::Match(Cases::Arms), operands, ty, span))
    }

    /// The value of the branch or arm that is written at `span`.
    fn branch(&mut self, value: &Expr, span: Span) -> Node {
        let value = self.expr(value);
        let ty = value.ty.clone();
        value.wrapped_in(NodeKind::Branch(span), ty)
    }

    fn fits_pattern(&mut self, subject: &Node, pattern: &Expr) -> Node {
        let pattern = self.expr(pattern);
        match self.type_of(&pattern) {
            Type::Range | Type::List(_) => self.contains(subject.clone(), pattern),
            _ => self.compare(Comparison::Equal, subject.clone(), pattern),
        }
    }
}

/// The first condition, the first value, the second condition, and so on. The last value may have no condition.
fn interleaved(conditions: Vec<Node>, values: Vec<Node>) -> Vec<Node> {
    let mut conditions = conditions.into_iter();
    let mut operands = Vec::new();
    for value in values {
        operands.extend(conditions.next());
        operands.push(value);
    }
    operands
}
