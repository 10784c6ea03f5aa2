//! Some axes with all the values seen that they touch: what one search runs over.

use super::axis::Axis;
use super::candidates::{Candidate, Candidates, Cost, Measure, Scores};
use super::space::Space;
use super::unit::Unit;
use engine::base::progress::Progress;
use engine::base::seeded::Seeded;
use engine::formula::Loaded;
use engine::number::Rounding;
use std::sync::Arc;

/// A candidate counts against the budget once for each this many draws that a reading takes.
const DRAWS_PER_CANDIDATE: u64 = 32;
/// Candidates may take this many times the usual effort before they count for more.
const SLACK: u64 = 4;
/// What an operation costs however few candidates it runs on.
const EFFORT_PER_CALL: u64 = 150;
/// Past this many axes, a search moves one at a time for most of its budget. Its columns are then so
/// short that each operation costs a candidate about this much more.
const MANY_AXES: usize = 200;
const EFFORT_IN_SHORT_COLUMNS: u64 = 150;
const PROBED_UNITS: usize = 8;
/// A probe ends early once it has taken this much.
const PROBE_EFFORT: u64 = 500_000_000;

pub(super) struct Landscape<'a> {
    pub space: &'a Space,
    pub axes: Vec<&'a Axis>,
    pub units: Vec<Unit>,
    /// The roundings that change nothing under some candidates, each with the roundings that must give
    /// whole numbers for that.
    pub idle: Vec<(usize, Vec<usize>)>,
    pub price: Price,
    pub measure: Measure,
    pub progress: &'a Progress,
}

/// What a usual candidate takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    pub effort: u64,
    /// Of the budget.
    pub weight: u64,
}

impl Landscape<'_> {
    pub fn start(&self) -> Candidate {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.count()))
    }

    pub fn changes(&self, candidate: &Candidate) -> usize {
        self.axes.iter().zip(candidate).filter(|(axis, setting)| axis.start != **setting).count()
    }

    pub fn all_units(&self) -> Vec<&Unit> {
        self.units.iter().collect()
    }

    pub fn units_reading(&self, axes: &[usize]) -> Vec<&Unit> {
        self.units
            .iter()
            .filter(|unit| axes.iter().any(|axis| unit.axes.binary_search(axis).is_ok()))
            .collect()
    }

    pub fn load(&self, candidates: &Candidates) -> Loaded<'_> {
        let axes = self.axes.iter().zip(&candidates.settings);
        let columns =
            axes.flat_map(|(axis, settings)| axis.columns(settings, self.space.compiled.program.model));
        Loaded::of_lanes(
            &self.space.compiled.program,
            columns.map(|lanes| Some(Arc::new(lanes))).collect(),
            candidates.size,
        )
    }

    /// None after Ctrl-C.
    pub fn score(&self, candidates: &Candidates, units: &[&Unit], with_losses: bool) -> Option<Scores> {
        let (loaded, mut scores) = (self.load(candidates), Scores::new(candidates.size, with_losses));
        for unit in units {
            unit.score(self.space, self.progress, (candidates, &loaded), &mut scores);
            scores.effort += EFFORT_PER_CALL * unit.block.cost;
            if self.progress.is_interrupted() {
                return None;
            }
        }
        Some(scores)
    }

    /// The cost of each unit under one candidate; none after Ctrl-C.
    pub fn unit_costs(&self, candidate: &Candidate, units: &[&Unit]) -> Option<Vec<Cost>> {
        let one = Candidates::one(candidate);
        let loaded = self.load(&one);
        let cost = |unit: &&Unit| {
            let mut scores = Scores::new(1, false);
            unit.score(self.space, self.progress, (&one, &loaded), &mut scores);
            (!self.progress.is_interrupted()).then_some(scores.costs[0])
        };
        units.iter().map(cost).collect()
    }

    /// Runs a few candidates on a few units, since draws and big numbers cannot be told from the formula.
    pub fn probe(&self) -> Price {
        let mut random = Seeded::new(0);
        let mut probes = vec![
            self.start(),
            vec![0; self.axes.len()],
            self.axes.iter().map(|axis| axis.grid - 1).collect(),
        ];
        probes.extend((0..5).map(|_| self.axes.iter().map(|axis| random.u64(..axis.grid)).collect()));
        let candidates = Candidates::of(&probes);
        let (loaded, mut scores) = (self.load(&candidates), Scores::new(probes.len(), false));
        let (mut runs, mut draws, mut foreseen) = (0, 0, 0);
        for unit in self.units.iter().step_by(self.units.len().div_ceil(PROBED_UNITS).max(1)) {
            draws += unit.score(self.space, self.progress, (&candidates, &loaded), &mut scores);
            runs += probes.len() as u64;
            foreseen += probes.len() as u64 * unit.effort;
            if scores.effort > PROBE_EFFORT {
                break;
            }
        }
        let effort = self.units.iter().map(|unit| unit.effort).sum::<u64>() as f64 * scores.effort as f64
            / foreseen as f64;
        let overhead = if self.axes.len() > MANY_AXES {
            self.units.iter().map(|unit| unit.block.cost * EFFORT_IN_SHORT_COLUMNS).sum()
        } else {
            0
        };
        Price {
            effort: (effort as u64).saturating_add(overhead).max(1),
            weight: (draws / (runs * DRAWS_PER_CANDIDATE).max(1)).max(1),
        }
    }

    /// How much of the budget these scores took.
    pub fn charge(&self, scores: &Scores) -> u64 {
        self.price.weight
            * (scores.costs.len() as u64).max(scores.effort / self.price.effort.saturating_mul(SLACK))
    }

    /// Puts each rounding that meets only whole numbers back as it was written, since no reading could
    /// tell it from the others. Returns whether there was one to put back.
    pub fn settle_idle_roundings(&self, candidate: &mut Candidate) -> bool {
        if self.idle.iter().all(|(axis, _)| candidate[*axis] == self.axes[*axis].start) {
            return false;
        }
        let mut is_idle = vec![false; self.axes.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (axis, needed) in &self.idle {
                let gives_wholes = |other: &usize| {
                    is_idle[*other] || self.axes[*other].rounding(candidate[*other]) != Some(Rounding::Keep)
                };
                if !is_idle[*axis] && needed.iter().all(gives_wholes) {
                    (is_idle[*axis], has_grown) = (true, true);
                }
            }
        }
        let before = self.changes(candidate);
        for axis in (0..self.axes.len()).filter(|axis| is_idle[*axis]) {
            candidate[axis] = self.axes[axis].start;
        }
        self.changes(candidate) < before
    }
}
