//! How firmly the readings hold each part of the best candidate.

use super::axis::Axis;
use super::candidates::{BIT, Candidate, Candidates, Cost, Measure};
use super::interval::{Told, allowed_bits};
use super::landscape::Landscape;
use super::leaders::Leaders;
use super::misfit::Misfit;
use super::profile::furthest;
use super::search::{Searched, SpaceResult};
use super::unit::Unit;
use engine::number::Number;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// A grid that is longer than this, or that takes more simple operations, is searched by halving, on the
/// assumption that the values allowed lie together.
const SWEPT_VALUES: u64 = 50_000;
const SWEEP_EFFORT: u64 = 2_000_000_000;
const LANES: u64 = 1024;

pub struct Constant {
    pub name: String,
    pub value: Number,
    /// Whether the readings rule out any of its values.
    pub is_constrained: bool,
    /// Why no range is given, where the formula does not fit an output that it affects.
    pub misfit: Option<Misfit>,
    /// The values around it that score the same, or by surprise nearly so, while all else stays.
    pub allowed: Option<(Number, Number)>,
    /// Whether the least or the most of those is an end of what was tried.
    pub meets_an_end: bool,
    /// How many values outside that range score the same.
    pub elsewhere: usize,
    /// The range among equally good candidates in which other things change too, where that is wider.
    pub jointly: Option<(Number, Number)>,
    /// How many readings use it, where every one of them misses.
    pub only_misses: Option<u64>,
}

/// What would be lost if one change were undone.
#[derive(Clone, Copy)]
pub struct Support {
    /// How many different readings would score worse.
    pub readings: u64,
    /// Where the score is the surprise.
    pub bits: Option<f64>,
    /// Whether the old setting lies in the 95% range.
    pub may_be_luck: bool,
}

impl Constant {
    fn unused(axis: &Axis, setting: u64) -> Option<Self> {
        Some(Self {
            name: axis.knob.name.clone(),
            value: axis.number(setting)?,
            is_constrained: false,
            misfit: None,
            allowed: None,
            meets_an_end: false,
            elsewhere: 0,
            jointly: None,
            only_misses: None,
        })
    }

    pub fn simplest(&self) -> Option<Number> {
        self.allowed.as_ref().map(|(low, high)| Number::simplest_between(low, high))
    }
}

/// How much more than the best a setting may cost and be allowed, on each side of it.
#[derive(Clone, Copy, Default)]
struct Leeway {
    below: Cost,
    above: Cost,
}

/// One axis of the best candidate, moved while the rest stays.
struct Sweep<'a> {
    land: &'a Landscape<'a>,
    best: &'a Candidate,
    index: usize,
    units: Vec<&'a Unit>,
    /// Of each of those units, under the best candidate.
    costs: Vec<Cost>,
}

impl<'a> Sweep<'a> {
    fn new(searched: &'a Searched, index: usize) -> Option<Self> {
        let (land, best) = (&searched.component.land, searched.leaders.best()?);
        let units = land.units_reading(&[index]);
        Some(Self { costs: land.unit_costs(best, &units)?, land, best, index, units })
    }

    fn told(&self, setting: u64) -> Vec<Told> {
        let mut candidate = self.best.clone();
        candidate[self.index] = setting;
        let loaded = self.land.load(&Candidates::one(&candidate));
        self.units.iter().flat_map(|unit| unit.told(&loaded, self.land.progress)).collect()
    }

    /// By surprise, how much more than the best a setting may cost if it lies toward this one.
    fn leeway_toward(&self, setting: u64) -> Cost {
        (allowed_bits(&self.told(self.best[self.index]), &self.told(setting)) * BIT) as Cost
    }

    /// The first setting on the grid that is no less than the best, or else the end of the grid.
    fn middle(&self) -> u64 {
        let axis = self.land.axes[self.index];
        let setting = self.best[self.index];
        axis.on_grid(setting) + u64::from(axis.number(axis.grid - 1) < axis.number(setting))
    }

    fn leeway(&self) -> Leeway {
        if self.land.measure != Measure::Surprise {
            return Leeway::default();
        }
        let middle = self.middle();
        let next = middle + u64::from(middle == self.best[self.index]);
        Leeway {
            below: self.leeway_toward(middle.saturating_sub(1)),
            above: self.leeway_toward(next.min(self.land.axes[self.index].grid - 1)),
        }
    }

    fn allowed(&self, settings: Range<u64>, leeway: Cost) -> Option<Vec<bool>> {
        let mut candidates = Candidates { size: settings.clone().count(), ..Candidates::one(self.best) };
        candidates.settings[self.index] = settings.collect();
        let most = total(&self.costs).saturating_add(leeway);
        Some(
            self.land
                .score(&candidates, &self.units, false)?
                .costs
                .into_iter()
                .map(|cost| cost <= most)
                .collect(),
        )
    }

    /// The same for any number of settings.
    fn swept(&self, settings: Range<u64>, leeway: Cost) -> Option<Vec<bool>> {
        let mut allowed = Vec::new();
        for first in settings.clone().step_by(LANES as usize) {
            allowed.extend(self.allowed(first..settings.end.min(first + LANES), leeway)?);
        }
        Some(allowed)
    }

    /// How many settings in a row are allowed, of the `room` that `nth` counts through.
    fn reach_by_halving(&self, room: u64, leeway: Cost, nth: impl Fn(u64) -> u64) -> Option<u64> {
        let (mut low, mut high) = (0, room);
        while low < high {
            let middle = low.midpoint(high);
            if self.allowed(nth(middle)..nth(middle) + 1, leeway)?[0] {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Some(low)
    }

    /// The allowed settings on both sides of the best, and how many others are allowed.
    fn stretch(&self, leeway: Leeway) -> Option<(Range<u64>, usize)> {
        let middle = self.middle();
        let grid = self.land.axes[self.index].grid;
        let effort = self.land.price.effort / self.land.units.len() as u64 * self.units.len() as u64;
        if grid > SWEPT_VALUES || grid.saturating_mul(effort) > SWEEP_EFFORT {
            let below = self.reach_by_halving(middle, leeway.below, |step| middle - 1 - step)?;
            let above = self.reach_by_halving(grid - middle, leeway.above, |step| middle + step)?;
            return Some((middle - below..middle + above, 0));
        }
        let before = self.swept(0..middle, leeway.below)?;
        let after = self.swept(middle..grid, leeway.above)?;
        let below = before.iter().rev().take_while(|is_allowed| **is_allowed).count();
        let above = after.iter().take_while(|is_allowed| **is_allowed).count();
        let all = before.iter().chain(&after).filter(|is_allowed| **is_allowed).count();
        Some((middle - below as u64..middle + above as u64, all - below - above))
    }

    fn readings(units: impl Iterator<Item = &'a Unit>) -> BTreeMap<usize, u64> {
        units.map(|unit| (unit.source.reading, unit.source.weight)).collect()
    }

    /// How many readings use the constant, where every one of them misses.
    fn only_misses(&self) -> Option<u64> {
        let all_miss = self.land.measure == Measure::Misses
            && !self.land.space.has_unknowns()
            && self.costs.iter().all(|cost| *cost > 0);
        all_miss.then(|| Self::readings(self.units.iter().copied()).values().sum())
    }

    /// `misfits` has one for each output.
    fn constant(&self, leaders: &Leaders, misfits: &[Option<Misfit>]) -> Option<Constant> {
        let axis = self.land.axes[self.index];
        let setting = self.best[self.index];
        let leeway = self.leeway();
        let (stretch, elsewhere) = self.stretch(leeway)?;
        let mut outputs = self.units.iter().flat_map(|unit| &unit.outputs);
        let without_range = Constant {
            is_constrained: stretch != (0..axis.grid) || axis.grid == 1,
            misfit: outputs.find_map(|output| misfits[*output].clone()),
            only_misses: self.only_misses(),
            ..Constant::unused(axis, setting)?
        };
        if !without_range.is_constrained || without_range.misfit.is_some() {
            return Some(without_range);
        }
        let ends = [stretch.clone().next(), stretch.clone().next_back(), Some(setting)];
        let ends: Vec<Number> =
            ends.into_iter().flatten().filter_map(|setting| axis.number(setting)).collect();
        let allowed = extremes(&ends);
        let tied = leaders.candidates().filter_map(|tie| axis.number(tie[self.index]));
        let joint_ends = self.joint_ends(&stretch, leaders.cost, leeway);
        let joint = extremes(&tied.chain(ends).chain(joint_ends).collect::<Vec<_>>());
        Some(Constant {
            meets_an_end: !stretch.is_empty() && (stretch.start == 0 || stretch.end == axis.grid),
            jointly: if elsewhere == 0 && joint != allowed { joint } else { None },
            allowed,
            elsewhere,
            ..without_range
        })
    }

    /// By surprise: how far past its stretch it can go while the other constants make up for it.
    fn joint_ends(&self, stretch: &Range<u64>, cost: Cost, leeway: Leeway) -> Vec<Number> {
        if self.land.measure != Measure::Surprise || stretch.is_empty() {
            return Vec::new();
        }
        let end = |from: u64, direction: i64, leeway: Cost| {
            furthest(self.land, self.best, cost.saturating_add(leeway), self.index, from, direction)
        };
        let ends = [end(stretch.start, -1, leeway.below), end(stretch.end - 1, 1, leeway.above)];
        ends.into_iter().filter_map(|setting| self.land.axes[self.index].number(setting)).collect()
    }

    fn support(&self) -> Option<Support> {
        // Readings that share unknowns are not scored one by one.
        if self.land.space.has_unknowns() {
            return None;
        }
        let mut undone = self.best.clone();
        undone[self.index] = self.land.axes[self.index].start;
        let without = self.land.unit_costs(&undone, &self.units)?;
        let worse = self
            .units
            .iter()
            .zip(self.costs.iter().zip(&without))
            .filter(|(_, (with, without))| without > with);
        let readings = Self::readings(worse.map(|(unit, _)| *unit));
        if self.land.measure != Measure::Surprise {
            return Some(Support { readings: readings.len() as u64, bits: None, may_be_luck: false });
        }
        let saved = total(&without).saturating_sub(total(&self.costs));
        Some(Support {
            readings: readings.values().sum(),
            bits: Some(saved as f64 / BIT),
            may_be_luck: saved <= self.leeway_toward(undone[self.index]),
        })
    }
}

fn total(costs: &[Cost]) -> Cost {
    costs.iter().fold(0, |total, cost| total.saturating_add(*cost))
}

fn extremes(numbers: &[Number]) -> Option<(Number, Number)> {
    Some((numbers.iter().min()?.clone(), numbers.iter().max()?.clone()))
}

/// Each axis that some reading uses, with its component and its place there.
fn used_axes<'a>(result: &'a SpaceResult) -> FxHashMap<usize, (&'a Searched<'a>, usize)> {
    let places = |own: &'a Searched<'a>| {
        own.component.axes.iter().enumerate().map(move |(index, axis)| (*axis, (own, index)))
    };
    result.components.iter().flat_map(places).collect()
}

/// After Ctrl-C, those that would take more work are left out.
pub(super) fn constants(result: &SpaceResult, misfits: &[Option<Misfit>]) -> Vec<Constant> {
    let used = used_axes(result);
    let constant = |(position, axis): (usize, &Axis)| match used.get(&position) {
        _ if !axis.is_numeric() => None,
        Some((searched, index)) => Sweep::new(searched, *index)?.constant(&searched.leaders, misfits),
        None => Constant::unused(axis, axis.start),
    };
    result.space.axes.par_iter().enumerate().filter_map(constant).collect()
}

/// For each of these changed axes, how many readings support the change; none after Ctrl-C.
pub(super) fn supports(result: &SpaceResult, changed: &[usize]) -> Vec<Option<Support>> {
    let used = used_axes(result);
    changed.par_iter().map(|axis| Sweep::new(used[axis].0, used[axis].1)?.support()).collect()
}
