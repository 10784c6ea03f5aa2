//! How firmly the readings hold each constant of the best candidate, and each change that it makes.

use super::misfit::Misfit;
use super::sweep::{AllowedSettings, Sweep};
use crate::fit::scoring::{COST_OF_A_BIT, ScoringUnit, total_cost};
use crate::fit::search::{ComponentResult, SpaceResult};
use crate::fit::space::{Axis, Measure};
use engine::number::Number;
use rayon::prelude::*;
use std::collections::BTreeMap;

pub struct Constant {
    pub name: String,
    pub value: Number,
    /// Whether the readings rule out any of its values.
    pub is_constrained: bool,
    /// Why no range is given, where the formula does not fit an output that the constant affects.
    pub misfit: Option<Misfit>,
    /// The least and the most of the values around it that score the same while all else stays. Where the score is
    /// surprise, this is its 95% range.
    pub allowed: Option<(Number, Number)>,
    /// Whether the least or the most of those is an end of what was tried.
    pub meets_an_end: bool,
    /// Whether the best candidate or a tie has it at an end of what was tried, so that a wider range might do better.
    /// It is false if any value will do for the readings that use it.
    pub is_best_at_an_end: bool,
    /// How many values outside that range score the same.
    pub elsewhere: usize,
    /// The range among equally good candidates in which other things change too, where that is wider.
    pub jointly: Option<(Number, Number)>,
    /// How many readings use it, if every one of them misses.
    pub only_misses: Option<u64>,
}

/// What would be lost if one change were undone.
#[derive(Clone, Copy)]
pub struct Support {
    /// How many different readings would score worse.
    pub readings: u64,
    /// How much more surprise there would be, where the score is surprise.
    pub bits: Option<f64>,
    /// Whether the old setting lies in the 95% range.
    pub may_be_luck: bool,
}

impl Constant {
    /// None unless the axis is a number.
    fn unconstrained(axis: &Axis, setting: u64) -> Option<Self> {
        Some(Self {
            name: axis.knob.name.clone(),
            value: axis.number(setting)?,
            is_constrained: false,
            misfit: None,
            allowed: None,
            meets_an_end: false,
            is_best_at_an_end: false,
            elsewhere: 0,
            jointly: None,
            only_misses: None,
        })
    }

    /// The simplest fraction in the allowed range.
    pub fn simplest(&self) -> Option<Number> {
        self.allowed.as_ref().map(|(low, high)| Number::simplest_between(low, high))
    }
}

/// Every constant of the best candidate. After Ctrl-C, those that would take more work are left out.
/// `misfits` has an entry for each output.
pub fn constants(result: &SpaceResult, misfits: &[Option<Misfit>]) -> Vec<Constant> {
    let constant = |(axis, home): (&Axis, Option<Home>)| match home {
        _ if !axis.is_numeric() => None,
        Some(home) => constant_of(&home.sweep()?, misfits),
        None => Constant::unconstrained(axis, axis.start),
    };
    result.space.axes.par_iter().zip(homes(result)).filter_map(constant).collect()
}

/// The support for the change of each of these axes. There is none after Ctrl-C, or where the formula has unknowns.
pub fn supports(result: &SpaceResult, changed_axes: &[usize]) -> Vec<Option<Support>> {
    let homes = homes(result);
    changed_axes.par_iter().map(|axis| support_of(&homes[*axis]?.sweep()?)).collect()
}

/// The component that an axis is in, and its index there.
#[derive(Clone, Copy)]
struct Home<'a> {
    result: &'a ComponentResult<'a>,
    index: usize,
}

impl<'a> Home<'a> {
    fn sweep(self) -> Option<Sweep<'a>> {
        Sweep::new(self.result, self.index)
    }
}

/// The home of each axis of the space. An axis that no reading uses has none.
fn homes<'a>(whole: &'a SpaceResult) -> Vec<Option<Home<'a>>> {
    let mut homes = vec![None; whole.space.axes.len()];
    for result in &whole.components {
        for (index, axis) in result.component.indices_in_space.iter().enumerate() {
            homes[*axis] = Some(Home { result, index });
        }
    }
    homes
}

fn constant_of(sweep: &Sweep, misfits: &[Option<Misfit>]) -> Option<Constant> {
    let axis = sweep.axis();
    let leeway = sweep.leeway();
    let AllowedSettings { around_best, elsewhere } = sweep.allowed_settings(leeway)?;
    let mut outputs = sweep.units.iter().flat_map(|unit| &unit.outputs);
    let is_constrained = around_best != (0..axis.grid_size) || axis.grid_size == 1;
    let only_misses = readings_if_all_miss(sweep);
    let is_an_end = |setting: u64| setting == 0 || setting + 1 == axis.grid_size;
    let without_range = Constant {
        is_constrained,
        is_best_at_an_end: (is_constrained || only_misses.is_some())
            && sweep.leaders.candidates().any(|tie| is_an_end(tie[sweep.index])),
        misfit: outputs.find_map(|output| misfits[*output].clone()),
        only_misses,
        ..Constant::unconstrained(axis, sweep.best_setting())?
    };
    if !without_range.is_constrained || without_range.misfit.is_some() {
        return Some(without_range);
    }

    let mut settings = vec![sweep.best_setting()];
    if !around_best.is_empty() {
        settings.extend([around_best.start, around_best.end - 1]);
    }
    let allowed = least_and_most(axis, &settings);
    settings.extend(sweep.leaders.candidates().map(|tie| tie[sweep.index]));
    settings.extend(sweep.furthest_if_others_move(&around_best, leeway));
    let jointly = least_and_most(axis, &settings);
    Some(Constant {
        meets_an_end: !around_best.is_empty()
            && (around_best.start == 0 || around_best.end == axis.grid_size),
        jointly: if elsewhere == 0 && jointly != allowed { jointly } else { None },
        allowed,
        elsewhere,
        ..without_range
    })
}

fn least_and_most(axis: &Axis, settings: &[u64]) -> Option<(Number, Number)> {
    let numbers = || settings.iter().filter_map(|setting| axis.number(*setting));
    Some((numbers().min()?, numbers().max()?))
}

/// The weight of each different reading behind these units. A reading with several outputs has a unit for each.
fn weights_by_reading(units: &[&ScoringUnit]) -> BTreeMap<usize, u64> {
    units.iter().map(|unit| (unit.source.reading, unit.source.weight)).collect()
}

fn readings_if_all_miss(sweep: &Sweep) -> Option<u64> {
    let all_miss = sweep.component.measure() == Measure::Misses
        && !sweep.component.space.has_unknowns()
        && sweep.unit_costs.iter().all(|cost| *cost > 0);
    all_miss.then(|| weights_by_reading(&sweep.units).values().sum())
}

fn support_of(sweep: &Sweep) -> Option<Support> {
    // Readings that share unknowns are not scored one by one.
    if sweep.component.space.has_unknowns() {
        return None;
    }
    let old_setting = sweep.axis().start;
    let costs_if_undone = sweep.component.unit_costs(&sweep.candidate_with(old_setting), &sweep.units)?;
    let mut worse_units = Vec::new();
    for (index, unit) in sweep.units.iter().enumerate() {
        if costs_if_undone[index] > sweep.unit_costs[index] {
            worse_units.push(*unit);
        }
    }
    let worse_readings = weights_by_reading(&worse_units);
    if sweep.component.measure() != Measure::Surprise {
        return Some(Support { readings: worse_readings.len() as u64, bits: None, may_be_luck: false });
    }
    let saved = total_cost(&costs_if_undone).saturating_sub(total_cost(&sweep.unit_costs));
    Some(Support {
        readings: worse_readings.values().sum(),
        bits: Some(saved as f64 / COST_OF_A_BIT),
        may_be_luck: saved <= sweep.leeway_toward(old_setting),
    })
}
