//! Which roundings can only ever meet whole numbers, and so change nothing.

use super::builtins::{Law, Unary};
use super::ir::{Block, Kind, Op, Program};
use super::knobs::{Knob, KnobSettings};
use super::syntax::Operator;
use crate::base::stack::deeper;
use crate::number::Model;
use crate::number::Pair;
use crate::schema;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The rounding knobs, by column, that must all give whole numbers for a value to be whole. None where
/// it may have a fraction whatever they do. A list is whole if its items are.
pub type WholeIf = Option<BTreeSet<usize>>;

/// The same for each field of a record; any other value has one.
type Fields = Vec<WholeIf>;

/// For each column that holds a rounding knob, when all that it rounds is whole already.
pub fn idle_roundings(program: &Program, knobs: &[Knob]) -> FxHashMap<usize, WholeIf> {
    let mut arguments: Vec<Fields> =
        program.schema().inputs.iter().map(|input| of_kind(&input.kind)).collect();
    let inputs = arguments.len();
    for knob in knobs {
        let is_whole = matches!(&knob.settings, KnobSettings::Numbers { start, choices } if start.is_whole() && choices.are_whole());
        arguments.extend(std::iter::repeat_n(vec![always_if(is_whole)], knob.width()));
    }
    let columns: Vec<Option<usize>> = (0..arguments.len()).map(|index| index.checked_sub(inputs)).collect();
    let mut analysis = Analysis { model: program.model, idle: FxHashMap::default() };
    analysis.block(&program.block, &arguments, &columns);
    analysis.idle
}

fn always_if(is_whole: bool) -> WholeIf {
    is_whole.then(BTreeSet::new)
}

fn of_kind(kind: &schema::Kind) -> Fields {
    match kind {
        schema::Kind::List(item) => of_kind(&item.kind),
        schema::Kind::Record(fields) => fields.iter().flat_map(|field| of_kind(&field.kind)).collect(),
        other => vec![always_if(*other == schema::Kind::Int)],
    }
}

fn both(first: &WholeIf, second: &WholeIf) -> WholeIf {
    Some(first.as_ref()? | second.as_ref()?)
}

fn all(values: &[&Fields]) -> Fields {
    let field = |index| {
        values.iter().try_fold(BTreeSet::new(), |so_far, fields| both(&Some(so_far), fields.get(index)?))
    };
    (0..values.iter().map(|fields| fields.len()).max().unwrap_or(1)).map(field).collect()
}

struct Analysis {
    model: Model,
    idle: FxHashMap<usize, WholeIf>,
}

impl Analysis {
    /// `columns` has the knob column that each argument is, if it is one. Returns the first result.
    fn block(&mut self, block: &Block, arguments: &[Fields], columns: &[Option<usize>]) -> Fields {
        let mut registers: Vec<Fields> = Vec::with_capacity(block.ops.len());
        for op in &block.ops {
            let column_of = |position: usize| match block.ops[op.arguments[position]].kind {
                Kind::Argument(index) => columns[index],
                _ => None,
            };
            let own: Vec<&Fields> = op.arguments.iter().map(|id| &registers[*id]).collect();
            let fields = match &op.kind {
                Kind::Argument(index) => arguments[*index].clone(),
                Kind::RoundBy => self.round_by(&own[0][0], column_of(1)),
                Kind::Map(_) | Kind::Fold(_) => {
                    let columns: Vec<Option<usize>> = (1..own.len()).map(column_of).collect();
                    deeper(|| self.repeat(op, &own, &columns))
                }
                Kind::Mean(body) => {
                    let arguments: Vec<Fields> = own[1..].iter().map(|fields| (*fields).clone()).collect();
                    let columns: Vec<Option<usize>> = (1..own.len()).map(column_of).collect();
                    deeper(|| self.block(&body.0, &arguments, &columns));
                    vec![None]
                }
                kind => self.operation(kind, &own),
            };
            registers.push(fields);
        }
        block.results.first().map(|result| registers[*result].clone()).unwrap_or_default()
    }

    fn round_by(&mut self, value: &WholeIf, column: Option<usize>) -> Fields {
        if let Some(column) = column {
            self.idle
                .entry(column)
                .and_modify(|known| *known = both(known, value))
                .or_insert_with(|| value.clone());
        }
        vec![column.map(|column| BTreeSet::from([column]))]
    }

    /// The body takes the loop's arguments after its guard, with an item in place of the list.
    fn repeat(&mut self, op: &Op, own: &[&Fields], columns: &[Option<usize>]) -> Fields {
        let Some(body) = op.kind.body() else { return vec![None] };
        let mut arguments: Vec<Fields> = own[1..].iter().map(|fields| (*fields).clone()).collect();
        let result = self.block(body, &arguments, columns);
        if matches!(op.kind, Kind::Map(_)) {
            return result;
        }
        // A fold's later rounds start from its own result.
        let so_far = all(&[own[2], &result]);
        if so_far != arguments[1] {
            arguments[1] = so_far.clone();
            self.block(body, &arguments, columns);
        }
        so_far
    }

    fn operation(&self, kind: &Kind, own: &[&Fields]) -> Fields {
        match kind {
            Kind::Constant(lanes) | Kind::Cell(lanes) => vec![always_if(lanes.0.are_whole(self.model))],
            Kind::Round(_) | Kind::Quotient(_) | Kind::Count | Kind::Binary(Operator::FloorDivide) => {
                vec![always_if(true)]
            }
            Kind::Unary(Unary::Sign | Unary::Wrap { .. }) | Kind::Pair(Pair::Bits(_)) => {
                vec![always_if(true)]
            }
            Kind::Binary(Operator::Divide | Operator::Power) => vec![None],
            Kind::Binary(_) | Kind::Unary(Unary::Negate | Unary::Abs) | Kind::List | Kind::Reduce(_) => {
                all(own)
            }
            Kind::Draw(draw) if draw.0.law == Law::Successes => vec![always_if(true)],
            // The second is a list's weights.
            Kind::Draw(_) if own.len() == 3 => own[1].clone(),
            Kind::Select | Kind::Range | Kind::Draw(_) => all(&own[1..]),
            Kind::Matched => own[1].clone(),
            Kind::Keep
            | Kind::Item
            | Kind::Sort
            | Kind::Reverse
            | Kind::Flatten
            | Kind::Mark(_)
            | Kind::Held => own[0].clone(),
            Kind::Field(index) => vec![own[0].get(*index).cloned().flatten()],
            _ => vec![None],
        }
    }
}
