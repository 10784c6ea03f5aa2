//! Lowering of params, which are constants unless `fit` varies them.

use super::lowering::{Lowering, Options, Value};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::Id;
use crate::formula::knobs::{Knob, KnobSettings, Site};
use crate::formula::syntax::Span;
use crate::formula::types::{Function, Type};
use crate::number::{Model, Number, Steps};
use crate::schema::{Cell, Choices};
use std::collections::BTreeSet;

/// A param's list may hold ranges, as long as they can be written out.
const LISTED_VALUES: u64 = 1_000_000;

/// For a param that has none: ten times as far as its start, and in hundredths, or as finely as the start is written.
fn usual_range(start: &Number) -> Option<Steps> {
    let size = start.to_f64().abs();
    let reach =
        Number::from((10.0 * size).max(if start.is_whole() { 1000.0 } else { 10.0 }).min(1e12).ceil() as i64);
    let places = start.decimal_places().map_or(2, |places| places as u32 + u32::from(size < 1.0)).clamp(2, 6);
    Steps::new(&-&reach, &reach, &Number::ratio(1, 10_i64.pow(places)))
}

impl Lowering<'_> {
    pub(super) fn param(&mut self, node: &Node) -> Value {
        if self.options.freedom.is_none() {
            let values: Vec<Value> = node.operands.iter().map(|operand| self.value(operand)).collect();
            // Marks hide constants, but a traced formula has been compiled without them before.
            if !self.options.traced {
                values
                    .iter()
                    .zip(&node.operands)
                    .for_each(|(value, operand)| self.check_constant(*value, operand));
            }
            return values[0];
        }
        let knob = match node.ty {
            _ if !self.may_vary() => None,
            Type::Number => self.number_knob(node),
            _ if node.operands.len() == 1 => None,
            _ => Some(self.option_knob(node)),
        };
        knob.unwrap_or_else(|| self.value(&node.operands[0]))
    }

    fn check_constant(&mut self, value: Value, node: &Node) {
        if !self.is_constant(value) {
            return self.complain(
                node.span,
                "a param and its choices are constants, so they cannot use an input",
                None,
            );
        }
        let Value::Range(parts) = value else { return };
        let [low, high, step] = parts.map(|part| self.graph.number_of(part));
        if step.is_none_or(|step| step <= Number::ZERO) {
            self.complain(node.span, "the step of a param's range must be above 0", None);
        } else if low > high {
            self.complain(node.span, "this range is empty", Some("write the lower end first".into()));
        }
    }

    /// The values of a number or a range as written, before any float model has rounded them.
    fn exact_values(&mut self, node: &Node) -> Option<Choices> {
        let value = self.value(node);
        let numbers: Vec<Number> =
            value.registers().iter().map(|id| self.graph.number_of(*id)).collect::<Option<_>>()?;
        Some(match &numbers[..] {
            [low, high, step] => Choices::Steps(Steps::new(low, high, step)?),
            _ => Choices::Listed(numbers.into_iter().map(Cell::Number).collect()),
        })
    }

    fn number_knob(&mut self, node: &Node) -> Option<Value> {
        let mut exact = Lowering::new(self.tree, Options { model: Some(Model::Exact), ..Options::default() });
        let mut all: Vec<Choices> =
            node.operands.iter().map(|operand| exact.exact_values(operand)).collect::<Option<_>>()?;
        let start = all.remove(0).nth(0).number()?;
        let choices = match &all[..] {
            [] => Choices::Steps(usual_range(&start)?),
            [range @ Choices::Steps(_)] => range.clone(),
            _ if all.iter().fold(0, |count, own| own.count().saturating_add(count)) > LISTED_VALUES => {
                self.complain(
                    node.span,
                    "this param's list is too long to write out",
                    Some("give it one range".into()),
                );
                return None;
            }
            _ => Choices::Listed(
                all.iter().flat_map(Choices::all).collect::<BTreeSet<_>>().into_iter().collect(),
            ),
        };
        Some(Value::Register(self.param_knob(node, KnobSettings::Numbers { start, choices })))
    }

    fn option_knob(&mut self, node: &Node) -> Value {
        let start = self.value(&node.operands[0]);
        let mut values: Vec<Value> = node.operands[1..].iter().map(|option| self.value(option)).collect();
        let mut options: Vec<Span> = node.operands[1..].iter().map(|option| option.span).collect();
        let is_start = |(value, option): (&Value, &Node)| match (&option.kind, &node.operands[0].kind) {
            (NodeKind::Function(Function::Builtin(a)), NodeKind::Function(Function::Builtin(b))) => {
                a.action == b.action
            }
            _ => *value == start || self.tree.formula.text(option.span) == self.tree.formula.text(node.span),
        };
        let position = values.iter().zip(&node.operands[1..]).position(is_start).unwrap_or(values.len());
        if position == values.len() {
            values.push(start);
            options.push(node.span);
        }
        let which = self.param_knob(node, KnobSettings::Options { start: position, options });
        self.pick(which, values)
    }

    fn param_knob(&mut self, node: &Node, settings: KnobSettings) -> Id {
        let name = self.tree.definition_name(self.definition).to_owned();
        self.knob(Knob { name, site: Site::Param(node.span), settings })[0]
    }
}
