//! Built-ins that can be said with simpler operations. Each call is rewritten into those here, so the compiler and
//! the exports need no code for it.

use super::checker::{Bindings, Checker};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Number;

impl Checker<'_> {
    /// `min(max(x, low), high)`
    pub(super) fn clamp(&mut self, arguments: Vec<Node>, span: Span) -> Node {
        let numbers = self.convert_all(arguments, &Type::Number);
        arithmetic(&[Operator::Max, Operator::Min], numbers, span)
    }

    /// `if x > 0 then 1 else if x < 0 then -1 else 0`
    pub(super) fn sign(&mut self, x: Node, span: Span) -> Node {
        let x = self.convert(x, &Type::Number);
        // `x` is used twice. Sharing it means that a random `x` is still drawn only once.
        let mut bindings = Bindings::default();
        let x = self.share(x, &mut bindings);

        let whole = |value: i64| constant(value.into(), span);
        let is_positive = comparison(x.clone(), Comparison::Greater, whole(0), span);
        let is_negative = comparison(x, Comparison::Less, whole(0), span);
        let branches = vec![is_positive, whole(1), is_negative, whole(-1), whole(0)];
        bindings.around(Node::new(NodeKind::If, branches, Type::Number, span))
    }
}

pub(super) fn constant(number: Number, span: Span) -> Node {
    Node::leaf(NodeKind::Number(number), Type::Number, span)
}

/// Works from left to right, with no precedence: `[Add, Multiply]` on `a, b, c` is `(a + b) * c`.
pub(super) fn arithmetic(operators: &[Operator], operands: Vec<Node>, span: Span) -> Node {
    Node::new(NodeKind::Arithmetic(operators.to_vec()), operands, Type::Number, span)
}

pub(super) fn comparison(left: Node, comparison: Comparison, right: Node, span: Span) -> Node {
    Node::new(NodeKind::Compare(comparison), vec![left, right], Type::Bool, span)
}
