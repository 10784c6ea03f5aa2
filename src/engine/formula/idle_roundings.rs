//! Finds the rounding knobs that are idle: they are only ever given whole numbers, and so change nothing.
//!
//! Whether a knob is idle may depend on other knobs. In `ceil(floor(x / 2) + 1)`, the `ceil` is idle unless `fit`
//! takes the `floor` away.

use super::builtins::{Law, Unary};
use super::ir::{Block, OpKind, Program};
use super::knobs::Knob;
use super::syntax::Operator;
use crate::base::stack::with_enough_stack;
use crate::number::{BinaryFunction, NumberModel};
use crate::schema::FieldKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// When a value is a whole number: it is if the rounding knobs in these columns all do round. None means that it
/// may have a fraction whatever they do. A list counts as whole if its items are.
pub type WholeIf = Option<BTreeSet<usize>>;

/// When a register is whole. A record has an entry for each field, and any other value has one entry.
type Wholeness = Vec<WholeIf>;

/// For each knob column that holds a rounding, the condition under which all that it rounds is whole already.
pub fn idle_roundings(program: &Program, knobs: &[Knob]) -> FxHashMap<usize, WholeIf> {
    let mut arguments = Vec::new();
    for input in &program.schema().inputs {
        arguments.push(Operand { wholeness: wholeness_of_input(&input.kind), knob_column: None });
    }
    let settings_by_column = knobs.iter().flat_map(|knob| std::iter::repeat_n(&knob.settings, knob.width()));
    for (column, settings) in settings_by_column.enumerate() {
        let wholeness = whole_only_if(settings.are_whole_numbers());
        arguments.push(Operand { wholeness, knob_column: Some(column) });
    }
    let mut analysis = Analysis { model: program.model, idle_if: FxHashMap::default() };
    analysis.block(&program.block, &arguments);
    analysis.idle_if
}

/// What is known of a value that an operation or a block is given.
#[derive(Clone)]
struct Operand {
    wholeness: Wholeness,
    /// The knob column that the value is, if it is one.
    knob_column: Option<usize>,
}

fn always_whole() -> Wholeness {
    vec![Some(BTreeSet::new())]
}

fn maybe_fraction() -> Wholeness {
    vec![None]
}

fn whole_only_if(is_whole: bool) -> Wholeness {
    if is_whole { always_whole() } else { maybe_fraction() }
}

fn wholeness_of_input(kind: &FieldKind) -> Wholeness {
    match kind {
        FieldKind::List(item) => wholeness_of_input(&item.kind),
        FieldKind::Record(fields) => {
            fields.iter().flat_map(|field| wholeness_of_input(&field.kind)).collect()
        }
        _ => whole_only_if(*kind == FieldKind::Int),
    }
}

/// The condition under which both values are whole.
fn both_whole(first: &WholeIf, second: &WholeIf) -> WholeIf {
    Some(first.as_ref()? | second.as_ref()?)
}

/// The condition under which all the values are whole, field by field.
fn all_whole(values: &[&Wholeness]) -> Wholeness {
    let field_count = values.iter().map(|fields| fields.len()).max().unwrap_or(1);
    let mut combined = vec![Some(BTreeSet::new()); field_count];
    for fields in values {
        for (index, condition) in combined.iter_mut().enumerate() {
            *condition = both_whole(condition, fields.get(index).unwrap_or(&None));
        }
    }
    combined
}

struct Analysis {
    model: NumberModel,
    /// The result so far, by knob column.
    idle_if: FxHashMap<usize, WholeIf>,
}

impl Analysis {
    /// Notes the roundings in the block, and returns the wholeness of its first result.
    fn block(&mut self, block: &Block, arguments: &[Operand]) -> Wholeness {
        let mut registers: Vec<Operand> = Vec::with_capacity(block.ops.len());
        for op in &block.ops {
            let operands: Vec<&Operand> = op.arguments.iter().map(|id| &registers[*id]).collect();
            let register = match op.kind {
                OpKind::Argument(index) => arguments[index].clone(),
                _ => Operand { wholeness: self.operation(&op.kind, &operands), knob_column: None },
            };
            registers.push(register);
        }
        block.results.first().map(|result| registers[*result].wholeness.clone()).unwrap_or_default()
    }

    fn operation(&mut self, kind: &OpKind, operands: &[&Operand]) -> Wholeness {
        // A body takes the operands after the guard, with an item in place of a loop's list.
        let body_arguments = || operands[1..].iter().copied().cloned().collect::<Vec<Operand>>();
        match kind {
            OpKind::RoundBy => self.rounding(&operands[0].wholeness[0], operands[1].knob_column),
            OpKind::Map(body) => with_enough_stack(|| self.block(body, &body_arguments())),
            OpKind::Fold(body) => with_enough_stack(|| self.fold(body, body_arguments())),
            OpKind::Mean(body) => {
                with_enough_stack(|| self.block(body, &body_arguments()));
                maybe_fraction()
            }
            _ => {
                let operands: Vec<&Wholeness> = operands.iter().map(|operand| &operand.wholeness).collect();
                wholeness_of_result(kind, &operands, self.model)
            }
        }
    }

    fn rounding(&mut self, rounded: &WholeIf, knob_column: Option<usize>) -> Wholeness {
        let Some(column) = knob_column else { return maybe_fraction() };
        // One knob may round in several places, and is idle only if it is idle in them all.
        self.idle_if
            .entry(column)
            .and_modify(|elsewhere| *elsewhere = both_whole(elsewhere, rounded))
            .or_insert_with(|| rounded.clone());
        vec![Some(BTreeSet::from([column]))]
    }

    /// The value so far is the fold's start in the first round, and the body's own result in later ones.
    fn fold(&mut self, body: &Block, mut arguments: Vec<Operand>) -> Wholeness {
        const SO_FAR: usize = 1;
        let after_first_round = self.block(body, &arguments);
        let so_far = all_whole(&[&arguments[SO_FAR].wholeness, &after_first_round]);
        if so_far != arguments[SO_FAR].wholeness {
            arguments[SO_FAR].wholeness = so_far.clone();
            self.block(body, &arguments);
        }
        so_far
    }
}

/// For an operation that has no body and no knob.
fn wholeness_of_result(kind: &OpKind, operands: &[&Wholeness], model: NumberModel) -> Wholeness {
    match kind {
        OpKind::Constant(lanes) | OpKind::Cell(lanes) => whole_only_if(lanes.are_whole(model)),
        OpKind::Round(_)
        | OpKind::Quotient(_)
        | OpKind::Count
        | OpKind::Binary(Operator::FloorDivide)
        | OpKind::Unary(Unary::Wrap { .. })
        | OpKind::Pair(BinaryFunction::Bits(_)) => always_whole(),
        OpKind::Binary(Operator::Divide | Operator::Power) => maybe_fraction(),
        OpKind::Binary(_) | OpKind::Unary(Unary::Negate | Unary::Abs) | OpKind::List | OpKind::Reduce(_) => {
            all_whole(operands)
        }
        OpKind::Draw(draw) if draw.law == Law::Successes => always_whole(),
        OpKind::Draw(_) if let [_guard, list, _weights] = operands => (*list).clone(),
        // The first operand is a condition or a guard.
        OpKind::Select | OpKind::Range | OpKind::Draw(_) => all_whole(&operands[1..]),
        OpKind::Matched => operands[1].clone(),
        OpKind::Filter
        | OpKind::Item
        | OpKind::Sort
        | OpKind::Reverse
        | OpKind::Flatten
        | OpKind::Mark(_)
        | OpKind::NoRedraw => operands[0].clone(),
        OpKind::Field(index) => vec![operands[0].get(*index).cloned().flatten()],
        _ => maybe_fraction(),
    }
}
