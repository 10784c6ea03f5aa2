//! Arithmetic, in fractions or in floats.

use super::language::{Code, Rank, call};
use super::writer::{Context, Writer, Written};
use engine::formula::builtins::{Action, BUILTINS, Unary};
use engine::formula::syntax::Operator;
use engine::formula::{Node, NodeKind};
use engine::number::{Model, Number, Pair, Rounding};

/// A number with more digits does not come back unchanged from a double.
const NATIVE_DIGITS: usize = 15;

pub(super) fn builtin_name(action: Action) -> &'static str {
    BUILTINS.iter().find(|builtin| builtin.action == action).map_or("", |builtin| builtin.name)
}

fn native(text: String) -> Code {
    Code { is_native: true, ..Code::new(if text.starts_with('-') { Rank::Sign } else { Rank::Atom }, text) }
}

/// With no answer if it has overflowed.
pub(super) fn finite(code: Code) -> Code {
    if code.may_overflow { call("finite", &[code]) } else { code }
}

fn literal_of(node: &Node) -> Option<Number> {
    match &node.kind {
        NodeKind::Number(number) => Some(number.clone()),
        NodeKind::Unary(Unary::Negate) => literal_of(&node.operands[0]).map(|number| -&number),
        _ => None,
    }
}

impl Context<'_> {
    pub fn number(&self, number: &Number) -> Code {
        let (text, float) = (number.to_string(), self.model.float(number));
        let is_short = text.len() <= NATIVE_DIGITS && !text.contains('/');
        match self.model {
            Model::Exact if is_short && (number.is_whole() || self.language.takes_decimals()) => native(text),
            Model::Exact => match text.split_once('/') {
                Some((top, bottom)) => {
                    let [top, bottom] =
                        [top, bottom].map(|part| self.language.fraction(&self.label(part), self.model));
                    self.language.arithmetic(Operator::Divide, &top, &bottom, self.model)
                }
                None => self.language.fraction(&self.label(&text), self.model),
            },
            _ if float != number.to_f64() && is_short => call("single", &[native(text)]),
            _ => native(if is_short { text } else { format!("{float:e}") }),
        }
    }

    /// Every number that is kept anywhere is a fraction, so that whatever takes it can do exact arithmetic.
    pub fn stored(&self, code: Code) -> Code {
        if code.is_native { self.language.fraction(&code, self.model) } else { finite(code) }
    }

    /// For a helper that may take native numbers.
    pub fn loosely(&self, code: Code) -> Code {
        if self.language.words().mixes_numbers { finite(code) } else { self.stored(code) }
    }

    /// The result of arithmetic, in a language whose doubles pass over an overflow in silence.
    pub fn unchecked(&self, code: Code) -> Code {
        Code { may_overflow: self.model == Model::F64 && self.library.has("finite"), ..code }
    }

    fn narrowed(&self, code: Code) -> Code {
        if self.model == Model::F32 { call("single", &[code]) } else { code }
    }

    fn arithmetic(&self, operator: Operator, left: Code, right: &Code) -> Code {
        let needs_fraction = left.is_native && (right.is_native || !self.language.has_operators());
        let left = if needs_fraction { self.stored(left) } else { left };
        let is_divisor = matches!(operator, Operator::Divide | Operator::Remainder);
        let right = if is_divisor { finite(right.clone()) } else { right.clone() };
        self.unchecked(self.narrowed(self.language.arithmetic(operator, &left, &right, self.model)))
    }
}

impl Writer<'_, '_> {
    fn binary(&self, operator: Operator, [left, right]: [Code; 2], node: &Node) -> Written {
        let context = &self.context;
        let with_helper =
            |name: &str, both: [Code; 2]| self.helper(name, &both.map(|own| context.loosely(own)), node);
        match operator {
            Operator::FloorDivide => {
                self.helper("floor", &[finite(context.arithmetic(Operator::Divide, left, &right))], node)
            }
            Operator::Min => with_helper("min", [left, right]),
            Operator::Max => with_helper("max", [left, right]),
            Operator::Power => Ok(context.narrowed(with_helper("power", [left, right])?)),
            _ => Ok(context.arithmetic(operator, left, &right)),
        }
    }

    pub fn chain(&mut self, node: &Node, operators: &[Operator]) -> Written {
        if let Some(sum) = self.merged_terms(&node.operands, operators)? {
            return Ok(sum);
        }
        let mut so_far = self.expr(&node.operands[0])?;
        let mut draws = usize::from(self.adds_draws(&node.operands[0]));
        for (operator, operand) in operators.iter().zip(&node.operands[1..]) {
            so_far = self.before_operand(so_far, operand, &mut draws);
            let right = self.expr(operand)?;
            so_far = self.binary(*operator, [so_far, right], node)?;
        }
        Ok(so_far)
    }

    pub fn power(&mut self, node: &Node, signs: &[bool]) -> Written {
        let mut power = None;
        for (term, is_negated) in node.operands.iter().zip(signs).rev() {
            let term = self.expr(term)?;
            let raised = match power {
                Some(exponent) => self.binary(Operator::Power, [term, exponent], node)?,
                None => term,
            };
            power = Some(if *is_negated { self.negated(raised) } else { raised });
        }
        Ok(power.unwrap_or_else(|| self.context.nothing()))
    }

    pub fn negated(&self, code: Code) -> Code {
        if code.is_native {
            native(format!("-{}", code.at(Rank::Atom)))
        } else {
            Code { may_overflow: code.may_overflow, ..self.language.negated(&code) }
        }
    }

    pub fn unary(&mut self, node: &Node, unary: Unary) -> Written {
        let value = self.expr(&node.operands[0])?;
        match unary {
            Unary::Negate => Ok(self.negated(value)),
            Unary::Wrap { bits: 64, .. } if !self.language.words().has_64_bits => {
                Err(self.refusal(node, "whole numbers of 64 bits"))
            }
            Unary::Wrap { bits, signed } => {
                let wrapped = self.helper(
                    "wrap",
                    &[self.context.stored(value), Code::atom(bits.to_string()), self.context.flag(signed)],
                    node,
                )?;
                Ok(self.context.narrowed(wrapped))
            }
            Unary::Nearest(Model::F32) if self.context.model != Model::Exact => {
                self.helper("single", &[self.context.stored(value)], node)
            }
            Unary::Nearest(_) if self.context.model != Model::Exact => Ok(value),
            _ => self.on_numbers(Action::Unary(unary), vec![value], node),
        }
    }

    pub fn pair(&self, pair: Pair, both: Vec<Code>, node: &Node) -> Written {
        let exact_bits = match (pair, self.context.model) {
            (Pair::Bits(_), Model::F32) => f32::MANTISSA_DIGITS,
            (Pair::Bits(_), Model::F64) => f64::MANTISSA_DIGITS,
            _ => return self.on_numbers(Action::Pair(pair), both, node),
        };
        let operation = Code::atom(builtin_name(Action::Pair(pair)));
        let limit = Code::atom((1_u64 << exact_bits).to_string());
        self.helper("on_bits", &[vec![operation], both, vec![limit]].concat(), node)
    }

    pub fn on_numbers(&self, action: Action, arguments: Vec<Code>, node: &Node) -> Written {
        let arguments: Vec<Code> = arguments.into_iter().map(|own| self.context.stored(own)).collect();
        Ok(self.context.narrowed(self.helper(builtin_name(action), &arguments, node)?))
    }

    /// To decimal places, it is scaled and scaled back, as in the engine.
    pub fn round(&mut self, node: &Node, rounding: Rounding) -> Written {
        let value = self.expr(&node.operands[0])?;
        let places =
            match node.operands.get(1).map(|places| literal_of(places).and_then(|number| number.as_places()))
            {
                Some(None) => {
                    return Err(self.refusal(&node.operands[1], "decimal places that are not a plain number"));
                }
                places => places.flatten().unwrap_or(0),
            };
        let (context, name) = (&self.context, rounding.name());
        let scale = context.number(&Number::power_of_ten(places.abs()));
        let [there, back] = if places > 0 {
            [Operator::Multiply, Operator::Divide]
        } else {
            [Operator::Divide, Operator::Multiply]
        };
        match (rounding, places) {
            (Rounding::Keep, _) => Ok(value),
            (_, 0) => self.helper(name, &[context.stored(value)], node),
            _ => Ok(context.arithmetic(
                back,
                self.helper(name, &[finite(context.arithmetic(there, value, &scale))], node)?,
                &scale,
            )),
        }
    }

    /// Its low end, high end and step.
    pub fn range_parts(&mut self, range: &Node) -> Written<Vec<Code>> {
        let is_whole = |part: &Node| literal_of(part).is_none_or(|number| number.is_whole());
        if self.context.model != Model::Exact
            && !(is_whole(&range.operands[0])
                && literal_of(&range.operands[2]).is_some_and(|step| step.is_whole()))
        {
            return Err(self.refusal(range, "a range with fractions, where the numbers are floats"));
        }
        range.operands.iter().map(|part| self.expr(part).map(|code| self.context.loosely(code))).collect()
    }
}
