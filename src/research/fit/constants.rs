//! How firmly the readings hold each part of the best candidate.

use super::axis::Axis;
use super::candidates::{BIT, Candidate, Candidates, Cost, Measure};
use super::landscape::Landscape;
use super::leaders::Leaders;
use super::profile::{furthest, most_allowed};
use super::search::{Searched, SpaceResult};
use super::unit::Unit;
use crate::number::Number;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// A grid that is longer than this, or that takes more simple operations, is searched by halving, on the
/// assumption that the values allowed lie together.
const SWEPT_VALUES: u64 = 50_000;
const SWEEP_EFFORT: u64 = 2_000_000_000;
const LANES: u64 = 1024;

pub(crate) struct Constant {
    pub name: String,
    pub value: Number,
    /// The values around it that score the same, or by surprise nearly so, while all else stays; none if no reading constrains it.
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
pub(crate) struct Support {
    /// How many different readings would score worse.
    pub readings: u64,
    /// Where the score is the surprise.
    pub bits: Option<f64>,
}

impl Constant {
    fn unused(axis: &Axis, setting: u64) -> Option<Self> {
        Some(Self {
            name: axis.knob.name.clone(),
            value: axis.number(setting)?,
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

    fn allowed(&self, settings: Range<u64>) -> Option<Vec<bool>> {
        let mut candidates = Candidates { size: settings.clone().count(), ..Candidates::one(self.best) };
        candidates.settings[self.index] = settings.collect();
        let own = if self.land.measure == Measure::Surprise {
            most_allowed(total(&self.costs))
        } else {
            total(&self.costs)
        };
        Some(
            self.land
                .score(&candidates, &self.units, false)?
                .costs
                .into_iter()
                .map(|cost| cost <= own)
                .collect(),
        )
    }

    /// How many settings in a row are allowed, of the `room` that `nth` counts through.
    fn reach_by_halving(&self, room: u64, nth: impl Fn(u64) -> u64) -> Option<u64> {
        let (mut low, mut high) = (0, room);
        while low < high {
            let middle = low.midpoint(high);
            if self.allowed(nth(middle)..nth(middle) + 1)?[0] { low = middle + 1 } else { high = middle }
        }
        Some(low)
    }

    /// The allowed settings on both sides of `middle`, and how many others are allowed.
    fn stretch(&self, middle: u64) -> Option<(Range<u64>, usize)> {
        let grid = self.land.axes[self.index].grid;
        let effort = self.land.price.effort / self.land.units.len() as u64 * self.units.len() as u64;
        if grid > SWEPT_VALUES || grid.saturating_mul(effort) > SWEEP_EFFORT {
            let below = self.reach_by_halving(middle, |step| middle - 1 - step)?;
            return Some((
                middle - below..middle + self.reach_by_halving(grid - middle, |step| middle + step)?,
                0,
            ));
        }
        let mut allowed = Vec::new();
        for first in (0..grid).step_by(LANES as usize) {
            allowed.extend(self.allowed(first..grid.min(first + LANES))?);
        }
        let (before, after) = allowed.split_at(middle as usize);
        let below = before.iter().rev().take_while(|is_allowed| **is_allowed).count();
        let above = after.iter().take_while(|is_allowed| **is_allowed).count();
        let all = allowed.iter().filter(|is_allowed| **is_allowed).count();
        Some((middle - below as u64..middle + above as u64, all - below - above))
    }

    fn readings(units: impl Iterator<Item = &'a Unit>) -> BTreeMap<usize, u64> {
        units.map(|unit| (unit.source.reading, unit.source.weight)).collect()
    }

    fn constant(&self, leaders: &Leaders) -> Option<Constant> {
        let (axis, setting) = (self.land.axes[self.index], self.best[self.index]);
        let unused = Constant::unused(axis, setting)?;
        let middle = axis.on_grid(setting) + u64::from(axis.number(axis.grid - 1)? < unused.value);
        let (stretch, elsewhere) = self.stretch(middle)?;
        let ends = [stretch.clone().next(), stretch.clone().next_back(), Some(setting)];
        let ends: Vec<Number> =
            ends.into_iter().flatten().filter_map(|setting| axis.number(setting)).collect();
        let allowed = if stretch == (0..axis.grid) && axis.grid > 1 { None } else { extremes(&ends) };
        let tied = leaders.candidates().filter_map(|tie| axis.number(tie[self.index]));
        let joint =
            extremes(&tied.chain(ends).chain(self.joint_ends(&stretch, leaders.cost)).collect::<Vec<_>>());
        let all_miss = self.land.measure == Measure::Misses
            && !self.land.space.has_unknowns()
            && self.costs.iter().all(|cost| *cost > 0);
        Some(Constant {
            meets_an_end: !stretch.is_empty() && (stretch.start == 0 || stretch.end == axis.grid),
            jointly: if elsewhere == 0 && allowed.is_some() && joint != allowed { joint } else { None },
            only_misses: all_miss.then(|| Self::readings(self.units.iter().copied()).values().sum()),
            allowed,
            elsewhere,
            ..unused
        })
    }

    /// By surprise: how far past its stretch it can go while the other constants make up for it.
    fn joint_ends(&self, stretch: &Range<u64>, cost: Cost) -> Vec<Number> {
        if self.land.measure != Measure::Surprise || stretch.is_empty() {
            return Vec::new();
        }
        let ends = [(stretch.start, -1), (stretch.end - 1, 1)]
            .map(|(from, direction)| furthest(self.land, (self.best, cost), self.index, from, direction));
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
        Some(match self.land.measure {
            Measure::Misses | Measure::ErrorSize => Support { readings: readings.len() as u64, bits: None },
            Measure::Surprise => Support {
                readings: readings.values().sum(),
                bits: Some(total(&without).saturating_sub(total(&self.costs)) as f64 / BIT),
            },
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
pub(super) fn constants(result: &SpaceResult) -> Vec<Constant> {
    let used = used_axes(result);
    let constant = |(position, axis): (usize, &Axis)| match used.get(&position) {
        _ if !axis.is_numeric() => None,
        Some((searched, index)) => Sweep::new(searched, *index)?.constant(&searched.leaders),
        None => Constant::unused(axis, axis.start),
    };
    result.space.axes.par_iter().enumerate().filter_map(constant).collect()
}

/// For each of these changed axes, how many readings support the change; none after Ctrl-C.
pub(super) fn supports(result: &SpaceResult, changed: &[usize]) -> Vec<Option<Support>> {
    let used = used_axes(result);
    changed.par_iter().map(|axis| Sweep::new(used[axis].0, used[axis].1)?.support()).collect()
}
