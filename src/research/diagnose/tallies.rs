//! How often each draw fell which way. A reading that several draws explain is shared among them by their chances.

use crate::study::Study;
use engine::columns::Batch;
use engine::formula::{ExposedDraw, Loaded, Part, Runs, Type, locate};
use engine::grade::{Compiled, Seen, Target};
use engine::number::{Chance, Number};
use engine::schema::Cell;
use rayon::prelude::*;
use std::collections::BTreeMap;

const DRAWS: usize = 10;
/// A draw with more values is not tallied.
const VALUES: usize = 40;
/// The operations after which a draw is given up.
const WORK: u64 = 1_000_000_000;

pub struct DrawCounts {
    pub text: String,
    /// The step or function that it is in.
    pub owner: Option<String>,
    /// For each value, how often it was seen and how often it was expected.
    pub counts: BTreeMap<Cell, [f64; 2]>,
    /// Otherwise it is an `any`, which expects nothing.
    pub is_random: bool,
}

pub(super) fn tallies(compiled: &Compiled, study: &Study) -> Vec<DrawCounts> {
    let draws = compiled
        .program
        .exposed_draws()
        .filter(|draw| matches!(draw.ty, Type::Number | Type::Bool | Type::Text(_)));
    draws.take(DRAWS).collect::<Vec<_>>().par_iter().filter_map(|draw| tally(compiled, study, draw)).collect()
}

fn tally(compiled: &Compiled, study: &Study, draw: &ExposedDraw) -> Option<DrawCounts> {
    let (program, mut counts, mut work) = (&compiled.program, BTreeMap::<Cell, [f64; 2]>::new(), 0);
    for (_, batch) in &study.batches {
        let loaded = Loaded::new(program, batch.inputs(), batch.len());
        let cell = |value: Number| match draw.ty {
            Type::Bool => Cell::Bool(!value.is_zero()),
            Type::Text(_) => Cell::Text(loaded.text(value.to_i64().unwrap_or(0))),
            _ => Cell::Number(value),
        };
        loaded.outcomes(&draw.staged, &batch.rows_hiding_nothing(), Runs::WrittenOut, &mut |outcomes| {
            let Ok(parts) = &outcomes.parts else {
                work = u64::MAX;
                return false;
            };
            for (reading, row) in outcomes.rows.iter().enumerate() {
                for (value, shares) in shares(compiled, (parts, reading), batch, *row).into_iter().flatten() {
                    let own = counts.entry(cell(value)).or_default();
                    *own = [0, 1].map(|side| own[side] + batch.times(*row) as f64 * shares[side]);
                }
            }
            work += outcomes.work;
            counts.len() <= VALUES && work <= WORK
        });
        if counts.len() > VALUES || work > WORK {
            return None;
        }
    }
    (counts.len() > 1).then(|| DrawCounts {
        text: program.formula().snippet(draw.origin.span),
        owner: draw.origin.within.map(|definition| program.tree.definition_name(definition).to_owned()),
        is_random: draw.is_random,
        counts,
    })
}

/// Each outcome's value of the draw, with its chance given what was seen, and without. None for a reading that
/// misses, or that saw nothing which depends on the draw.
fn shares(
    compiled: &Compiled,
    (parts, reading): (&[Part], usize),
    batch: &Batch,
    row: usize,
) -> Option<Vec<(Number, [f64; 2])>> {
    let outputs = compiled.program.block.results.len();
    let ((guard, guard_column), (part, column)) = (locate(parts, outputs)?, locate(parts, outputs + 1)?);
    let mut targets = vec![None; outputs + 2];
    for (result, observed) in compiled.results.iter().zip(batch.observed()) {
        if let Some(result) = result.filter(|result| part.results.contains(result)) {
            targets[result] = Target::new(&observed.get(row), compiled.program.model);
        }
    }
    let seen = Seen { targets: &targets, tolerances: &[] };
    let chances: Vec<Chance> = part.lanes(reading).map(|lane| seen.chance_in_lane(part, lane)).collect();
    let total = chances.iter().fold(Chance::NEVER, |total, chance| total + *chance);
    if total.is_never() || targets.iter().all(Option::is_none) {
        return None;
    }
    let share = |(lane, chance): (usize, Chance)| {
        let guard_lane = if std::ptr::eq(guard, part) { lane } else { guard.lanes(reading).start };
        guard.columns[guard_column].get(guard_lane).ok().filter(|is_made| !is_made.is_zero())?;
        Some((
            part.columns[column].get(lane).ok()?,
            [libm::exp2(total.bits() - chance.bits()), part.weights[lane].to_f64()],
        ))
    };
    Some(part.lanes(reading).zip(chances).filter_map(share).collect())
}
