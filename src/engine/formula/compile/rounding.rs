//! Compiles the rounding functions, with their decimal places and their knobs.

use super::compiler::{Compiler, Value};
use super::marks::TypedValue;
use crate::formula::builtins::{Builtin, Unary};
use crate::formula::checked::Node;
use crate::formula::ir::{MarkKind, OpId, OpKind};
use crate::formula::syntax::{Operator, Span};
use crate::formula::types::Type;
use crate::number::{Number, Rounding};

/// Two powers of ten that move the decimal point, one of which is 1. For `floor(x, -2)` a game divides by 100. It
/// does not multiply by 0.01, which no float holds exactly.
#[derive(Clone, Copy)]
struct Scale {
    multiplier: OpId,
    divisor: OpId,
}

impl Scale {
    fn inverse(self) -> Self {
        Self { multiplier: self.divisor, divisor: self.multiplier }
    }
}

impl Compiler<'_> {
    /// `name` is where the function's name is written, if the call names it directly.
    pub(super) fn round(
        &mut self,
        node: &Node,
        function: &Builtin,
        rounding: Rounding,
        name: Option<Span>,
    ) -> OpId {
        let operands = self.operands(node);
        let value = operands[0];
        let scale = node.operands.get(1).map(|places| self.scale_for_places(operands[1], places.span));
        let scale_back = scale.map(Scale::inverse);
        let scaled = self.scaled(value, scale, node.span);
        let knob = match name {
            Some(name) if !self.graph.is_whole(scaled) => self.rounding_knob(name, rounding),
            _ => None,
        };
        let result = match knob {
            Some(knob) => {
                let rounded = self.graph.emit(OpKind::RoundBy, &[scaled, knob]);
                let rounded = self.scaled(rounded, scale_back, node.span);
                // Scaling a float there and back may change it, so a knob that is set not to round skips both.
                let no_rounding = self.graph.code(Rounding::Keep as i64);
                let is_switched_off = self.graph.equal(knob, no_rounding);
                if scaled == value { rounded } else { self.graph.select(is_switched_off, value, rounded) }
            }
            None if rounding == Rounding::Keep => value,
            None => {
                let rounded = self.graph.emit(OpKind::Round(rounding), &[scaled]);
                self.scaled(rounded, scale_back, node.span)
            }
        };
        let before = TypedValue { value: Value::Register(value), ty: &Type::Number };
        let mark = || MarkKind::Rounding(function.name.to_owned());
        self.marked(Value::Register(result), &Type::Number, &[before], node.span, mark).register()
    }

    fn scale_for_places(&mut self, places: OpId, span: Span) -> Scale {
        let negated_places = self.graph.emit(OpKind::Unary(Unary::Negate), &[places]);
        let zero = self.graph.number(&Number::ZERO);
        let mut power_of_ten = |exponent| {
            let exponent = self.graph.binary(Operator::Max, exponent, zero);
            let power = self.emit(OpKind::Unary(Unary::PowerOfTen), &[exponent], span);
            self.report_if_too_large(power, span, None)
        };
        Scale { multiplier: power_of_ten(places), divisor: power_of_ten(negated_places) }
    }

    fn scaled(&mut self, value: OpId, scale: Option<Scale>, span: Span) -> OpId {
        let Some(Scale { multiplier, divisor }) = scale else { return value };
        let product = self.emit(OpKind::Binary(Operator::Multiply), &[value, multiplier], span);
        self.emit(OpKind::Binary(Operator::Divide), &[product, divisor], span)
    }
}
