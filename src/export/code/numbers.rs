//! Writes arithmetic and the built-in functions of numbers.

use super::snippet::{Code, Precedence};
use super::writer::Writer;
use crate::shared_syntax::builtin_name;
use engine::base::problem::Problem;
use engine::formula::builtins::{Action, Unary};
use engine::formula::syntax::Operator;
use engine::formula::{Node, NodeKind};
use engine::number::{BinaryFunction, Number, NumberModel, Rounding};

/// The number that the node is, if it is simply written out, like `2` or `-2`.
fn literal_number(node: &Node) -> Option<Number> {
    match &node.kind {
        NodeKind::Number(number) => Some(number.clone()),
        NodeKind::Unary(Unary::Negate) => literal_number(&node.operands[0]).map(|number| -&number),
        _ => None,
    }
}

impl Writer<'_, '_> {
    fn operation(&self, operator: Operator, left: Code, right: Code, node: &Node) -> Result<Code, Problem> {
        let context = &self.context;
        let by_helper = |name: &str, left: Code, right: Code| {
            self.call_helper(
                name,
                &[context.storable_or_native(left), context.storable_or_native(right)],
                node,
            )
        };
        match operator {
            Operator::FloorDivide => {
                let quotient = context.arithmetic(Operator::Divide, left, right).checked_for_overflow();
                self.call_helper("floor", &[quotient], node)
            }
            Operator::Min => by_helper("min", left, right),
            Operator::Max => by_helper("max", left, right),
            Operator::Power => Ok(context.rounded_to_model(by_helper("power", left, right)?)),
            _ => Ok(context.arithmetic(operator, left, right)),
        }
    }

    /// Operators that are applied from left to right, as in `a * b / c`.
    pub fn chain_of_operators(&mut self, node: &Node, operators: &[Operator]) -> Result<Code, Problem> {
        if let Some(sum) = self.merged_terms(&node.operands, operators)? {
            return Ok(sum);
        }
        let mut so_far = self.expression(&node.operands[0])?;
        let mut draws = usize::from(self.adds_a_draw(&node.operands[0]));
        for (operator, operand) in operators.iter().zip(&node.operands[1..]) {
            so_far = self.merged_before(so_far, operand, &mut draws);
            let right = self.expression(operand)?;
            so_far = self.operation(*operator, so_far, right, node)?;
        }
        Ok(so_far)
    }

    /// Powers are applied from right to left. `has_minus` says for each operand whether a minus stands before it.
    pub fn power(&mut self, node: &Node, has_minus: &[bool]) -> Result<Code, Problem> {
        let mut so_far = None;
        for (base, is_negated) in node.operands.iter().zip(has_minus).rev() {
            let base = self.expression(base)?;
            let raised = match so_far {
                Some(exponent) => self.operation(Operator::Power, base, exponent, node)?,
                None => base,
            };
            so_far = Some(if *is_negated { self.negated(raised) } else { raised });
        }
        Ok(so_far.expect("a power has a base"))
    }

    pub fn negated(&self, number: Code) -> Code {
        if number.is_native {
            Code::native_number(format!("-{}", number.as_operand(Precedence::Atom)))
        } else {
            Code { may_overflow: number.may_overflow, ..self.language.negated(&number) }
        }
    }

    pub fn unary(&mut self, node: &Node, unary: Unary) -> Result<Code, Problem> {
        let value = self.expression(&node.operands[0])?;
        let context = &self.context;
        let has_floats = context.model != NumberModel::Exact;
        match unary {
            Unary::Negate => Ok(self.negated(value)),
            Unary::Wrap { bits: 64, .. } if !self.language.facts().has_64_bits => {
                Err(self.refusal(node, "`u64` or `i64`"))
            }
            Unary::Wrap { bits, signed } => {
                let arguments = [context.storable(value), Code::atom(bits.to_string()), context.flag(signed)];
                Ok(context.rounded_to_model(self.call_helper("wrap", &arguments, node)?))
            }
            Unary::Nearest(NumberModel::F32) if has_floats => {
                self.call_helper("single", &[context.storable(value)], node)
            }
            Unary::Nearest(_) if has_floats => Ok(value),
            _ => self.call_numeric_builtin(Action::Unary(unary), vec![value], node),
        }
    }

    /// A built-in function of two numbers, such as `xor` or `atan2`.
    pub fn function_of_two(&mut self, node: &Node, function: BinaryFunction) -> Result<Code, Problem> {
        let operands = self.values(&node.operands)?;
        let exact_bits = match (function, self.context.model) {
            (BinaryFunction::Bits(_), NumberModel::F32) => f32::MANTISSA_DIGITS,
            (BinaryFunction::Bits(_), NumberModel::F64) => f64::MANTISSA_DIGITS,
            _ => return self.call_numeric_builtin(Action::Pair(function), operands, node),
        };
        // `on_bits` gives no answer for a float so large that it may have lost bits.
        let operation = Code::atom(builtin_name(Action::Pair(function)));
        let limit = Code::atom((1_u64 << exact_bits).to_string());
        self.call_helper("on_bits", &[vec![operation], operands, vec![limit]].concat(), node)
    }

    pub fn call_numeric_builtin(
        &self,
        action: Action,
        arguments: Vec<Code>,
        node: &Node,
    ) -> Result<Code, Problem> {
        let arguments: Vec<Code> =
            arguments.into_iter().map(|argument| self.context.storable(argument)).collect();
        let result = self.call_helper(builtin_name(action), &arguments, node)?;
        Ok(self.context.rounded_to_model(result))
    }

    fn decimal_places(&self, rounding: &Node) -> Result<i64, Problem> {
        let Some(places) = rounding.operands.get(1) else { return Ok(0) };
        literal_number(places)
            .and_then(|number| number.as_decimal_places())
            .ok_or_else(|| self.refusal(places, "a number of decimal places that is not written as a plain number, like the 2 in `round(x, 2)`"))
    }

    /// To round to decimal places, the value is scaled, rounded and scaled back, as in the engine.
    pub fn round(&mut self, node: &Node, rounding: Rounding) -> Result<Code, Problem> {
        let value = self.expression(&node.operands[0])?;
        let places = self.decimal_places(node)?;
        let context = &self.context;
        if rounding == Rounding::Keep {
            return Ok(value);
        }
        if places == 0 {
            return self.call_helper(rounding.name(), &[context.storable(value)], node);
        }
        let factor = context.number(&Number::power_of_ten(places.abs()));
        let scale = if places > 0 { Operator::Multiply } else { Operator::Divide };
        let scale_back = if places > 0 { Operator::Divide } else { Operator::Multiply };
        let scaled = context.arithmetic(scale, value, factor.clone()).checked_for_overflow();
        let rounded = self.call_helper(rounding.name(), &[scaled], node)?;
        Ok(context.arithmetic(scale_back, rounded, factor))
    }

    /// The low end, the high end and the step of a range.
    pub fn range_arguments(&mut self, range: &Node) -> Result<Vec<Code>, Problem> {
        let starts_at_fraction = literal_number(&range.operands[0]).is_some_and(|low| !low.is_whole());
        let has_whole_step = literal_number(&range.operands[2]).is_some_and(|step| step.is_whole());
        if self.context.model != NumberModel::Exact && (starts_at_fraction || !has_whole_step) {
            return Err(self.refusal(range, "a range that starts at a fraction, or whose step is not a plain whole number, in a formula with `numbers f32` or `numbers f64`"));
        }
        let mut arguments = Vec::new();
        for operand in &range.operands {
            let code = self.expression(operand)?;
            arguments.push(self.context.storable_or_native(code));
        }
        Ok(arguments)
    }
}
