//! Refuses a formula that is sure to pass a limit, or to draw by impossible odds, before any reading is run.

use crate::base::limits::{DRAWS, OPERATIONS, TOO_MANY_DRAWS, TOO_MANY_OPERATIONS};
use crate::base::problem::Problem;
use crate::base::stack::deeper;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, Id, Kind, Op, Program};
use crate::formula::lanes::{Cause, Fault, Offer, Offers};
use crate::number::{Model, Steps};

pub(super) fn check_limits(program: &Program) -> Result<(), Problem> {
    measure(program, &program.block).map(drop)
}

/// The least operations that a block takes.
fn measure(program: &Program, block: &Block) -> Result<u64, Problem> {
    let mut operations = block.cost;
    for op in &block.ops {
        // What stands in a branch costs nothing where that is not taken, so only a reading can tell.
        if !op.kind.is_guarded() || !matches!(block.ops[op.arguments[0]].kind, Kind::Constant(_)) {
            continue;
        }
        let own = match &op.kind {
            Kind::Range => range_length(block, &op.arguments[1..], program.model),
            Kind::Draw(draw) => check_draw(program, block, op, draw.0.law).map(|()| 0)?,
            Kind::Mean(body) => deeper(|| measure(program, &body.0))?,
            Kind::Map(body) | Kind::Fold(body) => {
                let cost = deeper(|| measure(program, &body.0))?;
                length(block, op.arguments[1], program.model).saturating_mul(cost.max(1))
            }
            _ => continue,
        };
        operations = operations.saturating_add(own);
        if operations > OPERATIONS {
            return Err(refusal(program, op, TOO_MANY_OPERATIONS));
        }
    }
    Ok(operations)
}

/// What is wrong with a draw from constants is the formula's mistake, and no one reading's.
fn check_draw(program: &Program, block: &Block, op: &Op, law: Law) -> Result<(), Problem> {
    let constant =
        |id: &Id| if let Kind::Constant(lanes) = &block.ops[*id].kind { Some(&*lanes.0) } else { None };
    let Some(source) = op.arguments[1..].iter().map(constant).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    match Offers::new(law, &source, program.model, op.origin).get(0) {
        Offer::Nothing(Fault { cause: Cause::BadOdds(bad), .. }) => {
            Err(program.formula().problem(program.origins[op.origin as usize].span, bad.describe()))
        }
        offer if offer.count() > DRAWS && law != Law::Successes => Err(refusal(program, op, TOO_MANY_DRAWS)),
        _ => Ok(()),
    }
}

fn refusal(program: &Program, op: &Op, limit: &str) -> Problem {
    program
        .formula()
        .problem(program.origins[op.origin as usize].span, format!("this takes the formula {limit}"))
}

/// 0 where it depends on the reading.
fn length(block: &Block, list: Id, model: Model) -> u64 {
    let op = &block.ops[list];
    match &op.kind {
        Kind::Constant(lanes) => lanes.0.span(0).len() as u64,
        Kind::List => op.arguments.len() as u64,
        Kind::Range => range_length(block, &op.arguments[1..], model),
        _ => 0,
    }
}

fn range_length(block: &Block, parts: &[Id], model: Model) -> u64 {
    let number = |id: &Id| {
        if let Kind::Constant(lanes) = &block.ops[*id].kind { Some(lanes.0.number(0, model)) } else { None }
    };
    match parts.iter().map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some([low, high, step]) => Steps::new(low, high, step).map_or(0, |steps| steps.count),
        _ => 0,
    }
}
