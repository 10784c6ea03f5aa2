//! How firmly the readings hold each part of the best candidate.

use super::landscape::{Candidate, Cost, Flock, Landscape};
use crate::number::Number;
use std::collections::BTreeSet;

/// A longer grid is searched by halving, on the assumption that the values allowed lie together.
const SWEPT: u64 = 50_000;

pub(crate) struct Constant {
    pub name: String,
    pub value: Number,
    /// The values around it that score the same while all else stays; none if no reading constrains it.
    pub allowed: Option<(Number, Number)>,
    /// Whether the least or the most of those is an end of what was tried.
    pub meets_an_end: bool,
    /// How many values outside that range score the same.
    pub elsewhere: usize,
    /// The range among equally good candidates in which other things change too, where that is wider.
    pub jointly: Option<(Number, Number)>,
}

impl Constant {
    pub fn simplest(&self) -> Option<Number> {
        self.allowed.as_ref().map(|(low, high)| Number::simplest_between(low, high))
    }
}

pub(super) fn constant(
    land: &Landscape,
    best: &Candidate,
    index: usize,
    ties: &[&Candidate],
) -> Option<Constant> {
    let (axis, units) = (&land.axes[index], land.units_reading(&[index]));
    let value = axis.number(best[index])?;
    let costs = |settings: Vec<u64>| -> Vec<Cost> {
        let mut flock =
            Flock { size: settings.len(), ..Flock::of(best, &(0..best.len()).collect::<Vec<_>>()) };
        flock.settings[index] = settings;
        land.score(&flock, &units, false).costs
    };
    let own = costs(vec![best[index]])[0];
    let swept: Vec<bool> = (0..axis.grid)
        .step_by(1024)
        .filter(|_| axis.grid <= SWEPT)
        .flat_map(|first| costs((first..axis.grid.min(first + 1024)).collect()))
        .map(|cost| cost <= own)
        .collect();
    let is_allowed =
        |setting: u64| swept.get(setting as usize).copied().unwrap_or_else(|| costs(vec![setting])[0] <= own);
    // How many settings in a row are allowed, of the `room` that `nth` counts through.
    let reach = |room: u64, nth: &dyn Fn(u64) -> u64| {
        if !swept.is_empty() {
            return (0..room).take_while(|step| is_allowed(nth(*step))).count() as u64;
        }
        let (mut low, mut high) = (0, room);
        while low < high {
            let middle = low.midpoint(high);
            if is_allowed(nth(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    };
    let middle = axis.on_grid(best[index]) + u64::from(axis.number(axis.grid - 1)? < value);
    let (first, end) = (
        middle - reach(middle, &|step| middle - 1 - step),
        middle + reach(axis.grid - middle, &|step| middle + step),
    );
    let ends = [first, end.saturating_sub(1)]
        .into_iter()
        .filter(|_| first < end)
        .filter_map(|setting| axis.number(setting));
    let ends: BTreeSet<Number> = ends.chain([value.clone()]).collect();
    let allowed = (!units.is_empty() && (end - first < axis.grid || axis.grid == 1))
        .then(|| ends.first().cloned().zip(ends.last().cloned()))
        .flatten();
    let joint: BTreeSet<Number> = ties.iter().filter_map(|tie| axis.number(tie[index])).chain(ends).collect();
    let elsewhere =
        swept.iter().filter(|is_allowed| **is_allowed).count().saturating_sub((end - first) as usize);
    let jointly = joint
        .first()
        .cloned()
        .zip(joint.last().cloned())
        .filter(|joint| elsewhere == 0 && allowed.as_ref().is_some_and(|allowed| allowed != joint));
    Some(Constant {
        name: axis.knob.name.clone(),
        value,
        meets_an_end: first < end && (first == 0 || end == axis.grid),
        allowed,
        elsewhere,
        jointly,
    })
}

/// How many readings would score worse if this one change were undone.
pub(super) fn support(land: &Landscape, best: &Candidate, index: usize) -> usize {
    let (units, mut undone) = (land.units_reading(&[index]), best.clone());
    undone[index] = land.axes[index].start;
    let costs = land.unit_costs(best, &units).into_iter().zip(land.unit_costs(&undone, &units));
    let worse = units.iter().zip(costs).filter(|(_, (with, without))| without > with);
    worse.map(|(unit, _)| land.units[*unit].readings[0]).collect::<BTreeSet<_>>().len()
}
