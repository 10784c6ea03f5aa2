//! Scoring candidates on one value seen. It gets a program of its own, with all that its reading settles
//! already computed, and that runs over columns of candidates.

use super::candidates::{Cost, MISS, Scores};
use crate::formula::{Block, Lanes, Loaded, Outcomes, Program, Sink, specialize};
use crate::grade::{Compiled, Grade, Nearest, Target};
use crate::number::{Model, Number};
use crate::schema::{Cell, Tolerance};
use crate::system::progress::Progress;

/// What a candidate and a draw cost beside their operations, where something is drawn.
const EFFORT_PER_SEARCH: u64 = 3000;
const EFFORT_PER_DRAW: u64 = 30;

/// A reading, and how many it stands for.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub reading: usize,
    pub weight: u64,
}

struct SeenValue {
    output: usize,
    target: Target,
    /// The exact span, and the lenient one, as floats of the model.
    floats: [[f64; 2]; 2],
    wholes: [[i64; 2]; 2],
    /// One over the last decimal place seen.
    precision: f64,
}

/// One value seen; or all of a reading's, where they share draws.
pub(super) struct Unit {
    pub block: Block,
    seen: Vec<SeenValue>,
    pub source: Weighted,
    /// The axes that its block reads.
    pub axes: Vec<usize>,
    /// For one candidate and one draw.
    pub effort: u64,
}

/// About `log2(1 + size)`: it grows slowly, so a few wrong readings cannot drag a search far.
#[inline(always)]
fn loss(size: f64) -> f64 {
    ((1.0 + size).to_bits() - 1_f64.to_bits()) as i64 as f64 / (1_u64 << 52) as f64
}

const ERROR_LOSS: f64 = 40.0;

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_costs<T: Copy + PartialOrd>(costs: &mut [Cost], values: &[T], windows: [[T; 2]; 2], weight: u64) {
    let [[low, high], [near_low, near_high]] = windows;
    for (cost, value) in costs.iter_mut().zip(values) {
        *cost += if (*value < low) | (*value > high) { MISS * weight } else { 0 };
        *cost += if (*value < near_low) | (*value > near_high) { weight } else { 0 };
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn add_losses<T: Copy>(
    losses: &mut [f64],
    values: &[T],
    as_float: impl Fn(T) -> f64,
    seen: &SeenValue,
    weight: f64,
) {
    let ([low, high], precision) = (seen.floats[0], seen.precision);
    for (own, value) in losses.iter_mut().zip(values) {
        let value = as_float(*value);
        *own += weight * loss((low - value).max(value - high).max(0.0) * precision);
    }
}

impl SeenValue {
    fn new(output: usize, observed: &Cell, tolerance: &Tolerance, model: Model) -> Option<Self> {
        let target = Target::new(observed, model)?;
        let places = observed.number().and_then(|number| number.decimal_places()).unwrap_or(0);
        Some(Self {
            output,
            floats: target.float_windows(tolerance, model),
            wholes: target.windows(tolerance, 1),
            precision: 10_f64.powi(places as i32),
            target,
        })
    }

    fn add_one(
        &self,
        predicted: Option<&Number>,
        tolerance: &Tolerance,
        weight: u64,
        scores: &mut Scores,
        lane: usize,
    ) {
        let grade = predicted.map_or(Grade::Error, |predicted| self.target.grade(predicted, tolerance));
        scores.costs[lane] +=
            weight * (MISS * u64::from(grade.is_miss()) + u64::from(grade >= Grade::Failed));
        if let Some(own) = scores.losses.get_mut(lane) {
            let size = |value: f64| {
                (self.floats[0][0] - value).max(value - self.floats[0][1]).max(0.0) * self.precision
            };
            *own += weight as f64 * predicted.map_or(ERROR_LOSS, |predicted| loss(size(predicted.to_f64())));
        }
    }

    fn add(&self, lanes: &Lanes, tolerance: &Tolerance, model: Model, weight: u64, scores: &mut Scores) {
        let is_plain = lanes.faults.is_none() && lanes.len() == scores.costs.len();
        match lanes.numerators() {
            Some((numerators, denominator)) if is_plain => {
                let windows =
                    if denominator == 1 { self.wholes } else { self.target.windows(tolerance, denominator) };
                add_costs(&mut scores.costs, numerators, windows, weight);
                let inverse = 1.0 / denominator as f64;
                add_losses(
                    &mut scores.losses,
                    numerators,
                    move |numerator| numerator as f64 * inverse,
                    self,
                    weight as f64,
                );
            }
            None if is_plain && model != Model::Exact => {
                add_costs(&mut scores.costs, &lanes.floats(), self.floats, weight);
                add_losses(&mut scores.losses, &lanes.floats(), |float| float, self, weight as f64);
            }
            _ => {
                for lane in 0..scores.costs.len() {
                    let predicted = lanes.fault(lane).is_none().then(|| lanes.number(lane, model));
                    self.add_one(predicted.as_ref(), tolerance, weight, scores, lane);
                }
            }
        }
    }
}

/// Stops a long run of draws at Ctrl-C.
struct Interruptible<'a> {
    nearest: Nearest<'a>,
    progress: &'a Progress,
}

impl Sink for Interruptible<'_> {
    fn outcomes(&mut self, outcomes: &Outcomes) {
        self.nearest.outcomes(outcomes);
    }

    fn finished(&mut self, row: usize, end: Result<u64, &'static str>) {
        self.nearest.finished(row, end);
    }

    fn wants_more(&self) -> bool {
        !self.progress.is_interrupted()
    }
}

impl Unit {
    /// The units of one reading. Each input has a cell, or one for each draw of the hidden inputs.
    pub fn all(compiled: &Compiled, inputs: &[Vec<Cell>], observed: &[Cell], source: Weighted) -> Vec<Self> {
        let Compiled { program, results } = compiled;
        let defined = (0..observed.len()).filter(|output| results[*output].is_some());
        let seen = defined.filter_map(|output| {
            SeenValue::new(
                output,
                &observed[output],
                &program.schema().outputs[output].tolerance,
                program.model,
            )
        });
        let shares_draws = program.block.draws || inputs.iter().any(|cells| cells.len() > 1);
        let groups: Vec<Vec<SeenValue>> =
            if shares_draws { vec![seen.collect()] } else { seen.map(|one| vec![one]).collect() };
        let unit = |seen: Vec<SeenValue>| {
            let block = specialize(
                program,
                inputs,
                &seen.iter().filter_map(|one| results[one.output]).collect::<Vec<_>>(),
            );
            Self { effort: 3 + block.effort(program.model), block, seen, source, axes: Vec::new() }
        };
        groups.into_iter().filter(|seen| !seen.is_empty()).map(unit).collect()
    }

    /// Adds to the scores of the loaded candidates, and returns how many draws that took.
    pub fn score(&self, program: &Program, loaded: &Loaded, scores: &mut Scores, progress: &Progress) -> u64 {
        let tolerance = |seen: &SeenValue| &program.schema().outputs[seen.output].tolerance;
        let (size, weight) = (scores.costs.len(), self.source.weight);
        if !self.block.draws {
            for (seen, lanes) in self.seen.iter().zip(loaded.run(&self.block)) {
                seen.add(&lanes, tolerance(seen), program.model, weight, scores);
            }
            scores.effort += size as u64 * self.effort + loaded.take_extra().effort;
            return size as u64;
        }
        let tolerances: Vec<&Tolerance> = self.seen.iter().map(tolerance).collect();
        let targets_of = |_| self.seen.iter().map(|seen| Some(seen.target.clone())).collect();
        let mut sink = Interruptible { nearest: Nearest::new(&tolerances, &targets_of, false), progress };
        loaded.enumerate(&self.block, &(0..size).collect::<Vec<_>>(), &mut sink);
        for (lane, chosen) in &sink.nearest.done {
            for (index, seen) in self.seen.iter().enumerate() {
                let predicted = chosen.as_ref().ok().and_then(|chosen| chosen.values[index].as_ref().ok());
                seen.add_one(predicted, tolerances[index], weight, scores, *lane);
            }
        }
        let extra = loaded.take_extra();
        scores.effort +=
            size as u64 * EFFORT_PER_SEARCH + extra.draws * (self.effort + EFFORT_PER_DRAW) + extra.effort;
        extra.draws
    }
}
