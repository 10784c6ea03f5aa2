//! Scoring candidates. Each value seen gets a program of its own, with all that its reading settles
//! already computed, and that runs over columns of candidates.

use super::axis::Axis;
use crate::formula::{Block, Lanes, Loaded, Program, specialize};
use crate::grade::{Grade, Nearest, Target};
use crate::number::{Model, Number};
use crate::research::study::Study;
use crate::schema::{Cell, Tolerance};
use crate::versions::Compiled;
use rayon::prelude::*;
use std::sync::Arc;

/// Misses in the high half and failures in the low, so that lower is better.
pub(super) type Cost = u64;
pub(super) const MISS: Cost = 1 << 32;

/// A setting for every axis.
pub(super) type Candidate = Vec<u64>;

struct Aim {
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
    block: Block,
    aims: Vec<Aim>,
    /// The identical readings that it stands for.
    pub readings: Vec<usize>,
    pub axes: Vec<usize>,
    pub effort: u64,
}

pub(super) struct Landscape {
    pub program: Program,
    pub axes: Vec<Axis>,
    pub units: Vec<Unit>,
}

/// Candidates as columns. An axis has a setting for each, one for them all, or none if nothing reads it.
#[derive(Clone)]
pub(super) struct Flock {
    pub settings: Vec<Vec<u64>>,
    pub size: usize,
}

impl Flock {
    pub fn of(base: &Candidate, axes: &[usize]) -> Self {
        let mut settings = vec![Vec::new(); base.len()];
        axes.iter().for_each(|axis| settings[*axis] = vec![base[*axis]]);
        Self { settings, size: 1 }
    }

    pub fn candidate(&self, lane: usize, base: &Candidate) -> Candidate {
        self.settings
            .iter()
            .zip(base)
            .map(|(settings, base)| *settings.get(lane).or(settings.first()).unwrap_or(base))
            .collect()
    }
}

/// For each candidate: its cost, and a smooth measure of its errors for a search to follow.
pub(super) struct Scores {
    pub costs: Vec<Cost>,
    pub losses: Vec<f64>,
}

impl Scores {
    pub fn new(size: usize, with_losses: bool) -> Self {
        Self { costs: vec![0; size], losses: vec![0.0; if with_losses { size } else { 0 }] }
    }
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
    aim: &Aim,
    weight: f64,
) {
    let ([low, high], precision) = (aim.floats[0], aim.precision);
    for (own, value) in losses.iter_mut().zip(values) {
        let value = as_float(*value);
        *own += weight * loss((low - value).max(value - high).max(0.0) * precision);
    }
}

impl Aim {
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
                let each = |lane| lanes.fault(lane).is_none().then(|| lanes.number(lane, model));
                (0..scores.costs.len())
                    .for_each(|lane| self.add_one(each(lane).as_ref(), tolerance, weight, scores, lane));
            }
        }
    }
}

impl Landscape {
    pub fn new(compiled: Compiled, axes: Vec<Axis>, study: &Study, readings: &[usize]) -> Self {
        let Compiled { program, results } = compiled;
        let mut alike: indexmap::IndexMap<(Vec<Cell>, Vec<Cell>), Vec<usize>> = indexmap::IndexMap::new();
        readings.iter().for_each(|reading| {
            alike.entry((study.inputs(*reading), study.observed(*reading))).or_default().push(*reading)
        });
        let axis_of: Vec<usize> = axes
            .iter()
            .enumerate()
            .flat_map(|(index, axis)| std::iter::repeat_n(index, axis.width()))
            .collect();
        let units_of = |((inputs, observed), readings): (&(Vec<Cell>, Vec<Cell>), &Vec<usize>)| {
            let aim = |output: usize| {
                results[output].and(Aim::new(
                    output,
                    &observed[output],
                    &program.schema.outputs[output].tolerance,
                    program.model,
                ))
            };
            let aims = (0..observed.len()).filter_map(aim);
            let shares_draws = program.block.draws || inputs.iter().any(Cell::is_hidden);
            let groups: Vec<Vec<Aim>> =
                if shares_draws { vec![aims.collect()] } else { aims.map(|aim| vec![aim]).collect() };
            let unit = |aims: Vec<Aim>| {
                let block = specialize(
                    &program,
                    inputs,
                    &aims.iter().filter_map(|aim| results[aim.output]).collect::<Vec<_>>(),
                );
                let axes = block
                    .arguments()
                    .map(|column| axis_of[column])
                    .collect::<std::collections::BTreeSet<_>>()
                    .into_iter()
                    .collect();
                Unit {
                    effort: 3 + block.effort(program.model),
                    block,
                    aims,
                    readings: readings.clone(),
                    axes,
                }
            };
            groups.into_iter().filter(|aims| !aims.is_empty()).map(unit).collect::<Vec<_>>()
        };
        let units = alike.iter().collect::<Vec<_>>().into_par_iter().flat_map_iter(units_of).collect();
        let mut landscape = Self { program, axes, units };
        landscape.weigh_draws();
        landscape
    }

    /// Counts each unit's draws at the start into its effort.
    fn weigh_draws(&mut self) {
        const PER_DRAW: u64 = 30;
        let loaded = self.load(&Flock::of(&self.start(), &(0..self.axes.len()).collect::<Vec<_>>()));
        let draws = |unit: &Unit| {
            if unit.block.draws { self.add_drawn(unit, &loaded, &mut Scores::new(1, false)) } else { 0 }
        };
        let draws: Vec<u64> = self.units.par_iter().map(draws).collect();
        for (unit, draws) in self.units.iter_mut().zip(draws).filter(|(_, draws)| *draws > 0) {
            unit.effort = 3000 + draws * (unit.effort + PER_DRAW);
        }
    }

    pub fn start(&self) -> Candidate {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    pub fn load(&self, flock: &Flock) -> Loaded<'_> {
        let columns = |(axis, settings): (&Axis, &Vec<u64>)| match settings.is_empty() {
            true => vec![None; axis.width()],
            false => axis
                .columns(settings, self.program.model)
                .into_iter()
                .map(|lanes| Some(Arc::new(lanes)))
                .collect(),
        };
        Loaded::of_lanes(
            &self.program,
            self.axes.iter().zip(&flock.settings).flat_map(columns).collect(),
            flock.size,
        )
    }

    fn tolerance(&self, aim: &Aim) -> &Tolerance {
        &self.program.schema.outputs[aim.output].tolerance
    }

    /// Returns how many draws were made.
    fn add_drawn(&self, unit: &Unit, loaded: &Loaded, scores: &mut Scores) -> u64 {
        let tolerances: Vec<&Tolerance> = unit.aims.iter().map(|aim| self.tolerance(aim)).collect();
        let targets_of = |_| unit.aims.iter().map(|aim| Some(aim.target.clone())).collect();
        let mut nearest = Nearest::new(&tolerances, &targets_of, false);
        loaded.enumerate(&unit.block, &(0..scores.costs.len()).collect::<Vec<_>>(), &mut nearest);
        for (lane, chosen) in &nearest.done {
            for (index, aim) in unit.aims.iter().enumerate() {
                let predicted = chosen.as_ref().ok().and_then(|chosen| chosen.values[index].as_ref().ok());
                aim.add_one(predicted, self.tolerance(aim), unit.readings.len() as u64, scores, *lane);
            }
        }
        nearest
            .done
            .iter()
            .map(|(_, chosen)| {
                chosen.as_ref().map_or(crate::base::limits::DRAWS, |chosen| chosen.hidden.draws)
            })
            .sum()
    }

    pub fn add(&self, unit: usize, loaded: &Loaded, scores: &mut Scores) {
        let unit = &self.units[unit];
        if unit.block.draws {
            self.add_drawn(unit, loaded, scores);
            return;
        }
        for (aim, lanes) in unit.aims.iter().zip(loaded.run(&unit.block)) {
            aim.add(&lanes, self.tolerance(aim), self.program.model, unit.readings.len() as u64, scores);
        }
    }

    pub fn score(&self, flock: &Flock, units: &[usize], with_losses: bool) -> Scores {
        let (loaded, mut scores) = (self.load(flock), Scores::new(flock.size, with_losses));
        units.iter().for_each(|unit| self.add(*unit, &loaded, &mut scores));
        scores
    }

    /// The cost of each unit under one candidate.
    pub fn unit_costs(&self, candidate: &Candidate, units: &[usize]) -> Vec<Cost> {
        let loaded = self.load(&Flock::of(candidate, &(0..self.axes.len()).collect::<Vec<_>>()));
        let cost = |unit: &usize| {
            let mut scores = Scores::new(1, false);
            self.add(*unit, &loaded, &mut scores);
            scores.costs[0]
        };
        units.iter().map(cost).collect()
    }

    pub fn units_reading(&self, axes: &[usize]) -> Vec<usize> {
        (0..self.units.len())
            .filter(|unit| self.units[*unit].axes.iter().any(|axis| axes.contains(axis)))
            .collect()
    }

    /// Groups of axes that no value ties to any other, so that each group can be searched by itself.
    pub fn regions(&self) -> Vec<Region<'_>> {
        let mut group: Vec<usize> = (0..self.axes.len()).collect();
        for unit in &self.units {
            let joined: Vec<usize> = unit.axes.iter().map(|axis| group[*axis]).collect();
            if joined.iter().any(|own| *own != joined[0]) {
                group.iter_mut().filter(|own| joined.contains(own)).for_each(|own| *own = joined[0]);
            }
        }
        let mut groups: indexmap::IndexMap<usize, Vec<usize>> = indexmap::IndexMap::new();
        group.iter().enumerate().for_each(|(axis, group)| groups.entry(*group).or_default().push(axis));
        let region = |axes: Vec<usize>| Region { land: self, units: self.units_reading(&axes), axes };
        groups.into_values().map(region).filter(|region| !region.units.is_empty()).collect()
    }
}

pub(super) struct Region<'a> {
    pub land: &'a Landscape,
    pub axes: Vec<usize>,
    pub units: Vec<usize>,
}

impl Region<'_> {
    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(self.land.axes[*axis].count()))
    }

    pub fn effort(&self) -> u64 {
        self.units.iter().map(|unit| self.land.units[*unit].effort).sum()
    }
}
