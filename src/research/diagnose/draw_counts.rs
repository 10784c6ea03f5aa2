//! How often each of a formula's draws gave each value, as far as the readings tell.
//!
//! A reading does not record its draws. If several values of a draw would explain what it saw, it is shared out among
//! them by their chances.

use crate::study::Study;
use engine::columns::Batch;
use engine::formula::{ExposedDraw, JointOutcomes, LoadedProgram, Outcomes, Runs, Type, locate_result};
use engine::grade::{CompiledFormula, Seen, Target};
use engine::number::{Chance, Number};
use engine::schema::Cell;
use rayon::prelude::*;
use std::collections::BTreeMap;

const MOST_DRAWS: usize = 10;
/// A draw that has more values than this, or takes more operations to count, is left out.
const MOST_VALUES: usize = 40;
const MOST_WORK: u64 = 1_000_000_000;

pub struct DrawCounts {
    /// The draw as the formula has it, such as `random(85..100)`.
    pub text: String,
    /// The step or function that it is in.
    pub owner: Option<String>,
    /// For each value, how often it was seen and how often it was expected.
    pub counts: BTreeMap<Cell, [f64; 2]>,
    /// Whether the draw has chances. An `any` has none, so its expected counts mean nothing.
    pub is_random: bool,
}

pub(super) fn draw_counts(compiled: &CompiledFormula, study: &Study) -> Vec<DrawCounts> {
    let gives_one_value = |draw: &ExposedDraw| matches!(draw.ty, Type::Number | Type::Bool | Type::Text(_));
    let draws: Vec<ExposedDraw> =
        compiled.program.exposed_draws().filter(gives_one_value).take(MOST_DRAWS).collect();
    draws.par_iter().filter_map(|draw| count_draw(compiled, study, draw)).collect()
}

/// None for a draw that is too large to count, or that has only one value.
fn count_draw(compiled: &CompiledFormula, study: &Study, draw: &ExposedDraw) -> Option<DrawCounts> {
    let program = &compiled.program;
    let mut counter = Counter { compiled, draw, counts: BTreeMap::new(), work: 0, is_given_up: false };
    for (_, batch) in &study.batches {
        let loaded = LoadedProgram::new(program, batch.inputs(), batch.len());
        loaded.outcomes(
            &draw.staged,
            &batch.rows_without_hidden_inputs(),
            Runs::WrittenOut,
            &mut |outcomes| {
                counter.add(&outcomes, batch, &loaded);
                !counter.is_given_up
            },
        );
        if counter.is_given_up {
            return None;
        }
    }
    (counter.counts.len() > 1).then(|| DrawCounts {
        text: program.formula().snippet(draw.origin.span),
        owner: draw.origin.definition.map(|definition| program.tree.definition_name(definition).to_owned()),
        is_random: draw.is_random,
        counts: counter.counts,
    })
}

/// One way for a reading's draws to fall.
struct Possibility {
    /// The value of the draw that is being counted.
    drawn: Number,
    /// Its chance, given what the reading saw.
    chance_given_seen: f64,
    /// Its chance by the formula alone.
    chance_beforehand: f64,
}

struct Counter<'a> {
    compiled: &'a CompiledFormula,
    draw: &'a ExposedDraw,
    counts: BTreeMap<Cell, [f64; 2]>,
    work: u64,
    is_given_up: bool,
}

impl Counter<'_> {
    fn add(&mut self, outcomes: &Outcomes, batch: &Batch, loaded: &LoadedProgram) {
        let Ok(parts) = &outcomes.parts else {
            self.is_given_up = true;
            return;
        };
        for (index, row) in outcomes.rows.iter().enumerate() {
            let times = batch.times(*row) as f64;
            for possibility in self.possibilities(parts, index, batch, *row).unwrap_or_default() {
                // The engine holds a condition and a text as numbers too.
                let value = match self.draw.ty {
                    Type::Bool => Cell::Bool(!possibility.drawn.is_zero()),
                    Type::Text(_) => Cell::Text(loaded.text(possibility.drawn.to_i64().unwrap_or(0))),
                    _ => Cell::Number(possibility.drawn),
                };
                let [seen, expected] = self.counts.entry(value).or_default();
                *seen += times * possibility.chance_given_seen;
                *expected += times * possibility.chance_beforehand;
            }
        }
        self.work += outcomes.work;
        self.is_given_up = self.counts.len() > MOST_VALUES || self.work > MOST_WORK;
    }

    /// The ways in which one reading makes the draw. `index` is its position in `parts`, and `row` that in `batch`.
    /// None for a reading that misses, or that saw nothing which depends on the draw.
    fn possibilities(
        &self,
        parts: &[JointOutcomes],
        index: usize,
        batch: &Batch,
        row: usize,
    ) -> Option<Vec<Possibility>> {
        // After the formula's own results come two more: whether the draw is made, and the value drawn.
        let is_made_result = self.compiled.program.block.results.len();
        let drawn_result = is_made_result + 1;
        let (is_made_part, is_made_column) = locate_result(parts, is_made_result)?;
        let (part, drawn_column) = locate_result(parts, drawn_result)?;

        let mut targets = vec![None; drawn_result + 1];
        for (result, observed) in self.compiled.results.iter().zip(batch.observed()) {
            if let Some(result) = result
                && part.results.contains(result)
            {
                targets[*result] = Target::new(&observed.get(row), self.compiled.program.model);
            }
        }
        let seen = Seen { targets: &targets, tolerances: &[] };
        let chances: Vec<Chance> = part.lanes(index).map(|lane| seen.chance_in_lane(part, lane)).collect();
        let total = chances.iter().fold(Chance::NEVER, |total, chance| total + *chance);
        if total.is_never() || targets.iter().all(Option::is_none) {
            return None;
        }

        let mut possibilities = Vec::new();
        for (lane, chance) in part.lanes(index).zip(chances) {
            // In a part of its own, whether the draw is made depends on no draw, so any of its lanes will do.
            let is_made_lane =
                if std::ptr::eq(is_made_part, part) { lane } else { is_made_part.lanes(index).start };
            let is_made =
                is_made_part.columns[is_made_column].get(is_made_lane).is_ok_and(|flag| !flag.is_zero());
            if is_made && let Ok(drawn) = part.columns[drawn_column].get(lane) {
                possibilities.push(Possibility {
                    drawn,
                    chance_given_seen: libm::exp2(total.bits() - chance.bits()),
                    chance_beforehand: part.weights[lane].to_f64(),
                });
            }
        }
        Some(possibilities)
    }
}
