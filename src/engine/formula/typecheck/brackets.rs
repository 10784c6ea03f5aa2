//! Checking `bracket` and `interpolate`, which find a number among a table's rising keys.

use super::checker::{Bindings, Checker};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::lanes::lists::Side;
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Number;

impl Checker<'_> {
    /// The table's first and last keys; none if its keys are not rising numbers.
    fn key_ends(&mut self, table: usize, span: Span) -> Option<[Number; 2]> {
        let bound = &self.tables[table];
        if bound.key_columns.len() > 1 {
            let message = format!(
                "this needs a table with one key, and `{}` has {}",
                bound.name,
                bound.key_columns.len()
            );
            self.complain(span, message, None);
            return None;
        }
        let keys = self.problems.keep(bound.rising_keys())?;
        Some([keys.first()?.clone(), keys.last()?.clone()])
    }

    fn not_given(&mut self, found: &Node, message: &str) -> Node {
        if self.may_be_anything(found) {
            self.invalid(found.span)
        } else {
            self.complain(found.span, message, None)
        }
    }

    pub(super) fn bracket(&mut self, table: Node, x: Node, span: Span) -> Node {
        let x = self.convert(x, &Type::Number);
        let Type::Table(table) = table.ty else {
            return self.not_given(&table, "`bracket` takes a table first");
        };
        if self.key_ends(table, span).is_none() {
            return self.invalid(span);
        }
        Node::new(NodeKind::NearestRow(table, Side::Below), vec![x], Type::Row(table), span)
    }

    /// `y0 + (y1 - y0) * (x - x0) / (x1 - x0)` between the nearest rows, with `x` held within the keys.
    pub(super) fn interpolate(&mut self, column: Node, x: Node, span: Span) -> Node {
        let x = self.convert(x, &Type::Number);
        let Type::Column { table, column } = column.ty else {
            return self.not_given(&column, "`interpolate` takes a table's column first, as in curve.value");
        };
        let Some(ends) = self.key_ends(table, span) else { return self.invalid(span) };
        let arithmetic = |operators: &[Operator], operands: &[&Node]| {
            Node::new(
                NodeKind::Arithmetic(operators.to_vec()),
                operands.iter().copied().cloned().collect(),
                Type::Number,
                span,
            )
        };
        let minus = |a: &Node, b: &Node| arithmetic(&[Operator::Subtract], &[a, b]);
        let [first, last] = ends.map(|key| Node::leaf(NodeKind::Number(key), Type::Number, span));
        let (mut for_x, mut for_rows) = (Bindings::default(), Bindings::default());
        let x = self.share(arithmetic(&[Operator::Max, Operator::Min], &[&x, &first, &last]), &mut for_x);
        let key = self.tables[table].key_columns[0];
        let [[x0, y0], [x1, y1]] = [Side::Below, Side::Above].map(|side| {
            let row = x.clone().within(NodeKind::NearestRow(table, side), Type::Row(table));
            let row = self.share(row, &mut for_rows);
            [key, column].map(|column| {
                row.clone()
                    .within(NodeKind::Cell, Type::Cell { table, column })
                    .within(NodeKind::Read, Type::Number)
            })
        });
        let rise = arithmetic(
            &[Operator::Multiply, Operator::Divide],
            &[&minus(&y1, &y0), &minus(&x, &x0), &minus(&x1, &x0)],
        );
        let between = arithmetic(&[Operator::Add], &[&y0, &rise]);
        let is_at_a_row = Node::new(NodeKind::Compare(Comparison::Equal), vec![x, x0], Type::Bool, span);
        for_x.around(for_rows.around(Node::new(
            NodeKind::If,
            vec![is_at_a_row, y0, between],
            Type::Number,
            span,
        )))
    }
}
