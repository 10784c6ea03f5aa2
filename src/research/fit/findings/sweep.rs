//! Moving one axis of the best candidate while the rest stays, to see which settings the readings allow.

use super::interval::allowed_bits;
use super::profile::furthest_setting;
use crate::fit::scoring::{COST_OF_A_BIT, Component, Cost, ReadingSurprise, ScoringUnit, total_cost};
use crate::fit::search::{ComponentResult, Leaders};
use crate::fit::space::{Axis, Candidate, Candidates, Measure};
use std::ops::Range;

/// A grid that is longer than this, or that takes more simple operations, is searched by halving, on the
/// assumption that the settings allowed lie together.
const MOST_SETTINGS_TRIED: u64 = 50_000;
const MOST_EFFORT: u64 = 2_000_000_000;
/// This many settings are scored at once.
const BATCH_SIZE: u64 = 1024;

/// How much more than the best a setting may cost and still be allowed, on each side of the best.
#[derive(Clone, Copy, Default)]
pub struct Leeway {
    below: Cost,
    above: Cost,
}

pub struct AllowedSettings {
    /// The unbroken stretch of them around the best. It is empty if the best lies off the grid and stands alone.
    pub around_best: Range<u64>,
    /// How many more there are outside that stretch.
    pub elsewhere: usize,
}

pub struct Sweep<'a> {
    pub component: &'a Component<'a>,
    pub leaders: &'a Leaders,
    best: &'a Candidate,
    /// The index of the axis in the component.
    pub index: usize,
    /// The units that read the axis.
    pub units: Vec<&'a ScoringUnit>,
    /// The cost of each of those units under the best candidate.
    pub unit_costs: Vec<Cost>,
}

impl<'a> Sweep<'a> {
    /// None where nothing was found, or after Ctrl-C.
    pub fn new(result: &'a ComponentResult, index: usize) -> Option<Self> {
        let ComponentResult { component, leaders, .. } = result;
        let best = leaders.best()?;
        let units = component.units_reading(&[index]);
        let unit_costs = component.unit_costs(best, &units)?;
        Some(Self { component, leaders, best, index, units, unit_costs })
    }

    pub fn axis(&self) -> &'a Axis {
        self.component.axes[self.index]
    }

    pub fn best_setting(&self) -> u64 {
        self.best[self.index]
    }

    /// The best candidate, with this setting of the axis.
    pub fn candidate_with(&self, setting: u64) -> Candidate {
        let mut candidate = self.best.clone();
        candidate[self.index] = setting;
        candidate
    }

    fn surprises(&self, setting: u64) -> Vec<ReadingSurprise> {
        let loaded = self.component.load(&Candidates::one(&self.candidate_with(setting)));
        self.units.iter().flat_map(|unit| unit.surprises(&loaded, self.component.progress)).collect()
    }

    /// Where the measure is surprise, the leeway on the side of the best on which this setting lies.
    pub fn leeway_toward(&self, setting: u64) -> Cost {
        (allowed_bits(&self.surprises(self.best_setting()), &self.surprises(setting)) * COST_OF_A_BIT) as Cost
    }

    /// Only surprise has any leeway. By the other measures, a setting must cost no more than the best.
    pub fn leeway(&self) -> Leeway {
        if self.component.measure() != Measure::Surprise {
            return Leeway::default();
        }
        let middle = self.count_below_best();
        let first_above = middle + u64::from(middle == self.best_setting());
        Leeway {
            below: self.leeway_toward(middle.saturating_sub(1)),
            above: self.leeway_toward(first_above.min(self.axis().last_on_grid())),
        }
    }

    /// How many settings of the grid stand for a smaller number than the best does.
    fn count_below_best(&self) -> u64 {
        let axis = self.axis();
        let best = self.best_setting();
        let is_above_the_grid = axis.number(axis.last_on_grid()) < axis.number(best);
        axis.on_grid(best) + u64::from(is_above_the_grid)
    }

    /// Whether each of these settings is allowed. None after Ctrl-C.
    fn are_allowed(&self, settings: Range<u64>, leeway: Cost) -> Option<Vec<bool>> {
        let most = total_cost(&self.unit_costs).saturating_add(leeway);
        let mut are_allowed = Vec::new();
        for first in settings.clone().step_by(BATCH_SIZE as usize) {
            let mut candidates = Candidates::one(self.best);
            candidates.settings[self.index] = (first..settings.end.min(first + BATCH_SIZE)).collect();
            candidates.count = candidates.settings[self.index].len();
            let costs = self.component.costs(&candidates, &self.units)?;
            are_allowed.extend(costs.into_iter().map(|cost| cost <= most));
        }
        Some(are_allowed)
    }

    /// How many settings in a row are allowed, among the `count` that `nth_setting` goes through.
    fn count_allowed_by_halving(
        &self,
        count: u64,
        leeway: Cost,
        nth_setting: impl Fn(u64) -> u64,
    ) -> Option<u64> {
        let mut low = 0;
        let mut high = count;
        while low < high {
            let middle = low.midpoint(high);
            let setting = nth_setting(middle);
            if self.are_allowed(setting..setting + 1, leeway)?[0] { low = middle + 1 } else { high = middle }
        }
        Some(low)
    }

    /// None after Ctrl-C.
    pub fn allowed_settings(&self, leeway: Leeway) -> Option<AllowedSettings> {
        let middle = self.count_below_best();
        let grid_size = self.axis().grid_size;
        let effort_per_unit = self.component.per_candidate.effort / self.component.units.len() as u64;
        let effort = grid_size.saturating_mul(effort_per_unit * self.units.len() as u64);
        if grid_size > MOST_SETTINGS_TRIED || effort > MOST_EFFORT {
            let below = self.count_allowed_by_halving(middle, leeway.below, |step| middle - 1 - step)?;
            let above =
                self.count_allowed_by_halving(grid_size - middle, leeway.above, |step| middle + step)?;
            return Some(AllowedSettings { around_best: middle - below..middle + above, elsewhere: 0 });
        }
        let lower = self.are_allowed(0..middle, leeway.below)?;
        let upper = self.are_allowed(middle..grid_size, leeway.above)?;
        let below = lower.iter().rev().take_while(|is_allowed| **is_allowed).count();
        let above = upper.iter().take_while(|is_allowed| **is_allowed).count();
        let total = lower.iter().chain(&upper).filter(|is_allowed| **is_allowed).count();
        Some(AllowedSettings {
            around_best: middle - below as u64..middle + above as u64,
            elsewhere: total - below - above,
        })
    }

    /// Where the measure is surprise: the furthest settings on both sides of the allowed stretch that can be reached
    /// while the other constants make up for the move.
    pub fn furthest_if_others_move(&self, stretch: &Range<u64>, leeway: Leeway) -> Vec<u64> {
        if self.component.measure() != Measure::Surprise || stretch.is_empty() {
            return Vec::new();
        }
        let furthest = |from: u64, direction: i64, leeway: Cost| {
            let most_allowed = self.leaders.cost.saturating_add(leeway);
            furthest_setting(self.component, self.candidate_with(from), most_allowed, self.index, direction)
        };
        vec![furthest(stretch.start, -1, leeway.below), furthest(stretch.end - 1, 1, leeway.above)]
    }
}
