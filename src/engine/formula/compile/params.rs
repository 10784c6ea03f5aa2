//! Compiles params, which are constants unless `fit` varies them.

use super::compiler::{Compiler, Value};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::OpId;
use crate::formula::knobs::{Knob, KnobSettings, Site};
use crate::formula::syntax::Span;
use crate::formula::types::{Function, Type};
use crate::number::{Number, Steps};
use crate::schema::{Cell, Choices};
use std::collections::BTreeSet;

/// A param's list may hold ranges, as long as it comes to no more than this many values.
const MOST_LISTED_VALUES: u64 = 1_000_000;

/// The range that `fit` tries for a param that is written without one. It is the same on both sides of 0.
fn default_range(start: &Number) -> Option<Steps> {
    const TIMES_THE_START: f64 = 10.0;
    const LEAST_END_FOR_WHOLE_START: f64 = 1000.0;
    const LEAST_END_FOR_FRACTION: f64 = 10.0;
    const GREATEST_END: f64 = 1e12;
    const FEWEST_PLACES: u32 = 2;
    const MOST_PLACES: u32 = 6;

    let size = start.to_f64().abs();
    let least_end = if start.is_whole() { LEAST_END_FOR_WHOLE_START } else { LEAST_END_FOR_FRACTION };
    let end = Number::from((TIMES_THE_START * size).max(least_end).min(GREATEST_END).ceil() as i64);
    // The step is as fine as the start is written, and one place finer for a start below 1.
    let places = match start.decimal_places() {
        Some(written) => (written as u32 + u32::from(size < 1.0)).clamp(FEWEST_PLACES, MOST_PLACES),
        None => FEWEST_PLACES,
    };
    Steps::new(&-&end, &end, &Number::ratio(1, 10_i64.pow(places)))
}

impl Compiler<'_> {
    pub(super) fn param(&mut self, param: &Node) -> Value {
        if self.options.freedom.is_none() {
            return self.constant_param(param);
        }
        if self.may_vary() {
            if param.ty == Type::Number {
                if let Some(knob) = self.number_knob(param) {
                    return Value::Register(knob);
                }
            } else if param.operands.len() > 1 {
                return self.option_knob(param);
            }
        }
        self.value(&param.operands[0])
    }

    /// The param's value as written. Its choices are compiled only to check them.
    fn constant_param(&mut self, param: &Node) -> Value {
        let values: Vec<Value> = param.operands.iter().map(|operand| self.value(operand)).collect();
        // Marks hide whether a value is constant. But a traced formula has been compiled without them before.
        if !self.options.traced {
            for (value, operand) in values.iter().zip(&param.operands) {
                self.check_value_or_range(*value, operand.span);
            }
        }
        values[0]
    }

    fn check_value_or_range(&mut self, value: Value, span: Span) {
        if !self.is_constant(value) {
            self.report(span, "a param's value and its choices must be constants, so they cannot depend on an input or a draw", None);
        } else if let Value::Range(parts) = value {
            let [low, high, step] = parts.map(|part| self.graph.constant_number(part));
            if step.is_none_or(|step| step <= Number::ZERO) {
                self.report(span, "the step of a param's range must be above 0", None);
            } else if low > high {
                self.report(span, "this range is empty", Some("write the lower end first"));
            }
        }
    }

    /// The values of a constant number or range.
    fn constant_numbers(&mut self, node: &Node) -> Option<Choices> {
        Some(match self.value(node) {
            Value::Register(id) => Choices::Listed(vec![Cell::Number(self.graph.constant_number(id)?)]),
            Value::Range(parts) => {
                let [low, high, step] = parts.map(|part| self.graph.constant_number(part));
                Choices::Steps(Steps::new(&low?, &high?, &step?)?)
            }
        })
    }

    /// A knob whose column holds the param's value.
    fn number_knob(&mut self, param: &Node) -> Option<OpId> {
        let mut exact = Compiler::with_exact_numbers(self.tree);
        let start = exact.constant_numbers(&param.operands[0])?.nth(0).number()?;
        let written: Vec<Choices> = param.operands[1..]
            .iter()
            .map(|operand| exact.constant_numbers(operand))
            .collect::<Option<_>>()?;
        let choices = match &written[..] {
            [] => Choices::Steps(default_range(&start)?),
            [range @ Choices::Steps(_)] => range.clone(),
            _ => self.listed_choices(&written, param.span)?,
        };
        Some(self.param_knob(param, KnobSettings::Numbers { start, choices }))
    }

    /// Every value of these numbers and ranges, in order and without repeats.
    fn listed_choices(&mut self, written: &[Choices], span: Span) -> Option<Choices> {
        let count = written.iter().map(Choices::count).fold(0, u64::saturating_add);
        if count > MOST_LISTED_VALUES {
            self.report(
                span,
                "this param's list comes to more than 1,000,000 values",
                Some("give it a single range, such as 0..5000000, in place of the list"),
            );
            return None;
        }
        let values: BTreeSet<Cell> = written.iter().flat_map(Choices::all).collect();
        Some(Choices::Listed(values.into_iter().collect()))
    }

    /// The value of a param that is not a number. Its knob's column holds an index into the options, to which the
    /// param's own value is added if they lack it.
    fn option_knob(&mut self, param: &Node) -> Value {
        let start_value = self.value(&param.operands[0]);
        let options = &param.operands[1..];
        let mut values: Vec<Value> = options.iter().map(|option| self.value(option)).collect();
        let mut spans: Vec<Span> = options.iter().map(|option| option.span).collect();

        let formula = &self.tree.formula;
        let is_start = |(value, option): (&Value, &Node)| match (&option.kind, &param.operands[0].kind) {
            // A built-in may have two names, as `ceil` and `ceiling` are.
            (NodeKind::Function(Function::Builtin(option)), NodeKind::Function(Function::Builtin(start))) => {
                option.action == start.action
            }
            _ => *value == start_value || formula.text(option.span) == formula.text(param.span),
        };
        let start = values.iter().zip(options).position(is_start).unwrap_or(options.len());
        if start == options.len() {
            values.push(start_value);
            spans.push(param.span);
        }
        let index = self.param_knob(param, KnobSettings::Options { start, options: spans });
        self.option_at(index, values)
    }

    fn param_knob(&mut self, param: &Node, settings: KnobSettings) -> OpId {
        self.knob(Knob { name: self.definition_name().to_owned(), site: Site::Param(param.span), settings })
    }
}
