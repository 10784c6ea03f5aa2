//! Checks `bracket` and `interpolate`, which find a number's place among a table's rising keys.

use super::checker::{Bindings, Checker};
use super::rewritten::{arithmetic, comparison, constant};
use super::tables::read_cell;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::lanes::Side;
use crate::formula::syntax::{Comparison, Operator, Span};
use crate::formula::types::Type;
use crate::number::Number;
use std::ops::RangeInclusive;

/// A row's key and value, between two of which `interpolate` draws a line.
struct Point {
    x: Node,
    y: Node,
}

impl Checker<'_> {
    pub(super) fn bracket(&mut self, table: Node, x: Node, span: Span) -> Node {
        let x = self.convert(x, &Type::Number);
        let Type::Table(table) = table.ty else {
            return self.wrong_argument(&table, "the first argument of `bracket` must be a table");
        };
        if self.key_range(table, span).is_none() {
            return self.invalid(span);
        }
        Node::new(NodeKind::NearestRow(table, Side::Below), vec![x], Type::Row(table), span)
    }

    /// Rewrites the call into simpler nodes, so that neither the compiler nor an export needs to know it.
    pub(super) fn interpolate(&mut self, column: Node, x: Node, span: Span) -> Node {
        let x = self.convert(x, &Type::Number);
        let Type::Column { table, column } = column.ty else {
            return self.wrong_argument(
                &column,
                "the first argument of `interpolate` must be a table's column, such as curve.value",
            );
        };
        let Some(keys) = self.key_range(table, span) else { return self.invalid(span) };

        let mut x_binding = Bindings::default();
        let [first_key, last_key] = [keys.start(), keys.end()].map(|key| constant(key.clone(), span));
        let x = self.clamp(vec![x, first_key, last_key], span);
        let x = self.share(x, &mut x_binding);
        let mut row_bindings = Bindings::default();
        let [below, above] = [Side::Below, Side::Above].map(|side| {
            let row = x.clone().wrapped_in(NodeKind::NearestRow(table, side), Type::Row(table));
            let row = self.share(row, &mut row_bindings);
            let key_column = self.tables[table].key_columns[0];
            Point {
                x: read_cell(row.clone(), table, key_column, Type::Number),
                y: read_cell(row, table, column, Type::Number),
            }
        });
        x_binding.around(row_bindings.around(on_line_between(below, above, x, span)))
    }

    /// From the table's first key to its last. If the keys are not rising numbers, this reports it.
    fn key_range(&mut self, table: usize, span: Span) -> Option<RangeInclusive<Number>> {
        let table = &self.tables[table];
        let key_count = table.key_columns.len();
        if key_count > 1 {
            let message = format!(
                "`bracket` and `interpolate` need a table with one key column, but `{}` has {key_count}",
                table.name
            );
            self.report(span, message);
            return None;
        }
        let keys = self.problems.ok_or_record(table.rising_keys())?;
        Some(keys.first()?.clone()..=keys.last()?.clone())
    }

    fn wrong_argument(&mut self, argument: &Node, message: &str) -> Node {
        if self.may_be_anything(argument) {
            self.invalid(argument.span)
        } else {
            self.report(argument.span, message)
        }
    }
}

/// `if x == below.x then below.y else below.y + (above.y - below.y) * (x - below.x) / (above.x - below.x)`
fn on_line_between(below: Point, above: Point, x: Node, span: Span) -> Node {
    let minus = |left: &Node, right: &Node| {
        arithmetic(&[Operator::Subtract], vec![left.clone(), right.clone()], span)
    };
    let differences = vec![minus(&above.y, &below.y), minus(&x, &below.x), minus(&above.x, &below.x)];
    let rise = arithmetic(&[Operator::Multiply, Operator::Divide], differences, span);
    let between = arithmetic(&[Operator::Add], vec![below.y.clone(), rise], span);
    let is_at_a_row = comparison(x, Comparison::Equal, below.x, span);
    Node::new(NodeKind::If, vec![is_at_a_row, below.y, between], Type::Number, span)
}
