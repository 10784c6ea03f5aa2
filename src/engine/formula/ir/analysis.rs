//! What can be told of a block without running it.

use super::ops::{Block, DrawKind, MarkKind, Op, OpId, OpKind};
use crate::base::stack::with_enough_stack;
use crate::formula::builtins::Unary;
use crate::formula::syntax::{Operator, Span};
use crate::number::{BinaryFunction, NumberModel};

/// Roughly what one lane of each kind of operation costs. The unit is an addition of machine integers.
mod effort {
    pub const ON_MACHINE_INTEGERS: u64 = 1;
    pub const ON_FLOATS: u64 = 5;
    pub const ROUNDING_BY_KNOB: u64 = 20;
    pub const OTHER: u64 = 50;
    pub const ON_FRACTIONS: u64 = 150;
    pub const POWER_OR_IRRATIONAL: u64 = 2000;
    /// A body is taken to be run this many times, with `OVERHEAD_OF_BODY` more effort each time.
    pub const RUNS_OF_BODY: u64 = 100;
    pub const OVERHEAD_OF_BODY: u64 = 10;
}

impl Block {
    /// For each register, the kinds of draw that its value depends on.
    pub(crate) fn draws_behind_registers(&self) -> Vec<DrawKind> {
        let mut registers: Vec<DrawKind> = Vec::with_capacity(self.ops.len());
        for op in &self.ops {
            let behind_arguments = op.arguments.iter().map(|argument| registers[*argument]);
            registers.push(behind_arguments.fold(op.kind.draws_made(), DrawKind::union));
        }
        registers
    }

    /// Every branch and arm that some reading could take. The program must be a traced one.
    pub fn branches(&self) -> Vec<Span> {
        let mut branches = Vec::new();
        for op in &self.ops {
            if let OpKind::Mark(mark) = &op.kind
                && let MarkKind::Branch(span) = mark.kind
            {
                branches.push(span);
            } else if let Some(body) = op.kind.loop_body() {
                branches.extend(with_enough_stack(|| body.branches()));
            }
        }
        branches
    }

    /// Roughly how many simple operations one lane costs.
    pub fn effort(&self, model: NumberModel) -> u64 {
        // An exact division by a number that varies gives fractions with no denominator in common. These are slow
        // to work with, until a rounding or a comparison makes machine integers of them again.
        let mut holds_fractions = vec![false; self.ops.len()];
        let mut total = 0;
        for (id, op) in self.ops.iter().enumerate() {
            let makes_fractions = model == NumberModel::Exact
                && op.kind == OpKind::Binary(Operator::Divide)
                && self.constant(op.arguments[1]).is_none();
            let works_on_fractions = makes_fractions || op.arguments.iter().any(|id| holds_fractions[*id]);
            let gives_integers =
                matches!(op.kind, OpKind::Round(_) | OpKind::Quotient(_) | OpKind::Compare(_));
            holds_fractions[id] = works_on_fractions && !gives_integers;
            total += match &op.kind {
                OpKind::Constant(_) | OpKind::Argument(_) => 0,
                OpKind::Binary(Operator::Power)
                | OpKind::Pair(BinaryFunction::Atan2 | BinaryFunction::Significant)
                | OpKind::Unary(Unary::Irrational(_) | Unary::Nearest(_)) => effort::POWER_OR_IRRATIONAL,
                OpKind::Map(body) | OpKind::Fold(body) | OpKind::Mean(body) => {
                    effort::RUNS_OF_BODY
                        * (effort::OVERHEAD_OF_BODY + with_enough_stack(|| body.effort(model)))
                }
                _ if works_on_fractions => effort::ON_FRACTIONS,
                OpKind::RoundBy => effort::ROUNDING_BY_KNOB,
                OpKind::Binary(_)
                | OpKind::Compare(_)
                | OpKind::Select
                | OpKind::Round(_)
                | OpKind::Quotient(_) => match model {
                    NumberModel::Exact => effort::ON_MACHINE_INTEGERS,
                    NumberModel::F64 | NumberModel::F32 => effort::ON_FLOATS,
                },
                _ => effort::OTHER,
            };
        }
        total
    }

    /// The columns that must not be blank if the first `result_count` results are all to have answers, whichever
    /// branches are taken.
    pub fn unconditional_arguments(&self, result_count: usize) -> Vec<usize> {
        let mut is_needed = vec![false; self.ops.len()];
        for result in &self.results[..result_count] {
            is_needed[*result] = true;
        }
        let mut columns = Vec::new();
        for (id, op) in self.ops.iter().enumerate().rev() {
            if !is_needed[id] {
                continue;
            }
            if let OpKind::Argument(index) = op.kind {
                columns.push(index);
            }
            for argument in always_needed_arguments(op) {
                is_needed[*argument] = true;
            }
            // In `if crit then x * 2 else x`, both branches need `x`.
            if let (OpKind::Select, &[_, yes, no]) = (&op.kind, &op.arguments[..])
                && self.ops[yes].arguments.contains(&no)
            {
                is_needed[no] = true;
            }
        }
        columns
    }
}

/// The arguments without which the operation can never have an answer.
fn always_needed_arguments(op: &Op) -> &[OpId] {
    match op.kind {
        OpKind::Given | OpKind::Has(_) | OpKind::Record | OpKind::Mean(_) => &[],
        // The condition.
        OpKind::Select | OpKind::Matched => &op.arguments[..1],
        // The position. Of the list, only one item is needed.
        OpKind::Item => &op.arguments[1..2],
        // The list. If it is empty, the body needs nothing.
        OpKind::Map(_) | OpKind::Fold(_) => &op.arguments[1..2],
        _ => op.arguments_after_guard(),
    }
}
