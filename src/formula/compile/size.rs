//! Refuses a formula that is sure to pass a limit, before any reading is run.

use crate::base::limits::{DRAWS, OPERATIONS, TOO_MANY_DRAWS, TOO_MANY_OPERATIONS};
use crate::base::problem::Problem;
use crate::base::stack::deeper;
use crate::formula::ir::{Block, Id, Kind, Op, Program};
use crate::number::{Model, Steps};

pub(super) fn check_limits(program: &Program) -> Result<(), Problem> {
    measure(program, &program.block).map(drop)
}

/// The least operations and draws that a block takes.
fn measure(program: &Program, block: &Block) -> Result<(u64, u64), Problem> {
    let (mut operations, mut draws) = (block.cost, 1_u64);
    for op in &block.ops {
        // What stands in a branch costs nothing where that is not taken, so only a reading can tell.
        if !op.kind.is_guarded() || !matches!(block.ops[op.arguments[0]].kind, Kind::Constant(_)) {
            continue;
        }
        match &op.kind {
            Kind::Range => {
                operations = operations.saturating_add(range_length(block, &op.arguments[1..], program.model))
            }
            Kind::Draw(_) => {
                draws = draws.saturating_mul(length(block, &op.arguments[1..], program.model).max(1))
            }
            Kind::Map(body) | Kind::Fold(body) => {
                let (cost, inner_draws) = deeper(|| measure(program, &body.0))?;
                let times = length(block, &op.arguments[1..2], program.model);
                operations = operations.saturating_add(times.saturating_mul(cost.max(1)));
                draws = draws.saturating_mul(inner_draws.saturating_pow(times.min(64) as u32));
            }
            _ => continue,
        }
        if operations > OPERATIONS || draws > DRAWS {
            return Err(refusal(
                program,
                op,
                if draws > DRAWS { TOO_MANY_DRAWS } else { TOO_MANY_OPERATIONS },
            ));
        }
    }
    Ok((operations, draws))
}

fn refusal(program: &Program, op: &Op, limit: &str) -> Problem {
    program
        .formula()
        .problem(program.origins[op.origin as usize].span, format!("this takes the formula {limit}"))
}

/// Of a list, or of a range's three parts; 0 where it depends on the reading.
fn length(block: &Block, source: &[Id], model: Model) -> u64 {
    let &[list] = source else { return range_length(block, source, model) };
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
