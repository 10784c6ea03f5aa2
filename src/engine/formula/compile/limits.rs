//! Refuses, before any reading is run, a formula that is sure to pass a limit or to draw by impossible odds.

use crate::base::limits::{MAX_DRAWS, MAX_OPERATIONS, TOO_MANY_OPERATIONS, TOO_MANY_VALUES};
use crate::base::problem::Problem;
use crate::base::stack::with_enough_stack;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, Op, OpKind, Program};
use crate::formula::lanes::{Cause, DrawOptions, Fault, LaneOptions};
use crate::number::{NumberModel, Steps};

pub(super) fn check_limits(program: &Program) -> Result<(), Problem> {
    check_block(program, &program.block)?;
    Ok(())
}

/// Returns the least number of operations that the block takes.
fn check_block(program: &Program, block: &Block) -> Result<u64, Problem> {
    let mut operations = block.operation_count;
    for op in &block.ops {
        // What stands in a branch costs nothing unless the branch is taken, so only a reading can tell its cost.
        let is_always_run = op.kind.is_guarded() && block.constant(op.arguments[0]).is_some();
        if !is_always_run {
            continue;
        }
        let extra_operations = match &op.kind {
            OpKind::Range => least_range_length(block, op, program.model),
            OpKind::Draw(draw) => {
                check_draw(program, block, op, draw.law)?;
                0
            }
            OpKind::Mean(body) => with_enough_stack(|| check_block(program, body))?,
            OpKind::Map(body) | OpKind::Fold(body) => {
                let per_item = with_enough_stack(|| check_block(program, body))?.max(1);
                let list = &block.ops[op.arguments[1]];
                least_list_length(block, list, program.model).saturating_mul(per_item)
            }
            _ => continue,
        };
        operations = operations.saturating_add(extra_operations);
        if operations > MAX_OPERATIONS {
            return Err(over_limit(program, op, TOO_MANY_OPERATIONS));
        }
    }
    Ok(operations)
}

/// Whatever is wrong with a draw from constants is a mistake in the formula, and not an error of any one reading.
fn check_draw(program: &Program, block: &Block, op: &Op, law: Law) -> Result<(), Problem> {
    let constants: Option<Vec<_>> = op.arguments_after_guard().iter().map(|id| block.constant(*id)).collect();
    let Some(constants) = constants else { return Ok(()) };
    match LaneOptions::new(law, &constants, program.model, op.origin).get(0) {
        DrawOptions::Failed(Fault { cause: Cause::BadOdds(bad_odds), .. }) => {
            Err(problem_at(program, op, bad_odds.describe()))
        }
        options if options.count() > MAX_DRAWS && law != Law::Successes => {
            Err(over_limit(program, op, TOO_MANY_VALUES))
        }
        _ => Ok(()),
    }
}

fn problem_at(program: &Program, op: &Op, message: String) -> Problem {
    program.formula().problem(program.origin(op.origin).span, message)
}

fn over_limit(program: &Program, op: &Op, limit: &str) -> Problem {
    problem_at(program, op, format!("this takes the formula {limit}"))
}

/// The list's length, or 0 if that depends on the reading.
fn least_list_length(block: &Block, list: &Op, model: NumberModel) -> u64 {
    match &list.kind {
        OpKind::Constant(lanes) => lanes.item_range(0).len() as u64,
        OpKind::List => list.arguments.len() as u64,
        OpKind::Range => least_range_length(block, list, model),
        _ => 0,
    }
}

/// The range's length, or 0 if that depends on the reading.
fn least_range_length(block: &Block, range: &Op, model: NumberModel) -> u64 {
    let parts: Option<Vec<_>> =
        range.arguments_after_guard().iter().map(|id| Some(block.constant(*id)?.number(0, model))).collect();
    match parts.as_deref() {
        Some([low, high, step]) => Steps::new(low, high, step).map_or(0, |steps| steps.count),
        _ => 0,
    }
}
