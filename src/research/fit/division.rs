//! A space's readings as units, and its division into parts that can be searched apart.

use super::candidates::{Candidates, Cost, Measure, Weighted};
use super::landscape::{Landscape, Price};
use super::readings::by_inputs;
use super::space::Space;
use super::unit::Unit;
use crate::study::Study;
use engine::base::linked::Linked;
use engine::base::progress::Progress;
use engine::grade::{Condition, input_draws};
use engine::number::Rounding;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Axes that no value seen ties to any others.
pub(super) struct Component<'a> {
    /// For each axis of the landscape, which of the space's it is.
    pub axes: Vec<usize>,
    pub land: Landscape<'a>,
}

impl Space {
    pub fn units(&self, study: &Study, applies: Option<&Condition>, readings: &[Weighted]) -> Vec<Unit> {
        let of_group = |group: &Vec<Weighted>| {
            let draws = input_draws(self.compiled.program.schema(), &study.inputs(group[0].reading), applies);
            // A reading with too many draws has been reported, and no candidate changes its grade.
            let Some(draws) = draws.filter(|draws| draws.len() > 0) else { return Vec::new() };
            let seen: Vec<_> = group.iter().map(|own| (*own, study.observed(own.reading))).collect();
            let mut units = match self.measure {
                Measure::Misses | Measure::ErrorSize => {
                    Unit::of_values(&self.compiled, &draws.cells(), &seen[0].1, group[0])
                }
                Measure::Surprise => Unit::of_readings(&self.compiled, &draws.cells(), &seen),
            };
            if self.measure == Measure::ErrorSize {
                units.iter_mut().for_each(Unit::score_by_error_size);
            }
            for unit in &mut units {
                let axes: BTreeSet<usize> =
                    unit.block.arguments().map(|column| self.axis_of_column[column]).collect();
                unit.axes = axes.into_iter().collect();
            }
            units
        };
        let groups = match self.measure {
            Measure::Misses | Measure::ErrorSize => readings.iter().map(|own| vec![*own]).collect(),
            Measure::Surprise => by_inputs(study, readings),
        };
        groups.par_iter().flat_map_iter(of_group).collect()
    }

    /// The components, and the cost of the units that no candidate changes.
    pub fn divide<'a>(&'a self, units: Vec<Unit>, progress: &'a Progress) -> (Vec<Component<'a>>, Cost) {
        let mut groups = Linked::new(self.axes.len());
        for pair in units.iter().flat_map(|unit| unit.axes.windows(2)) {
            groups.join(pair[0], pair[1]);
        }
        let (mut by_group, mut fixed) = (BTreeMap::<usize, Vec<Unit>>::new(), Vec::new());
        for unit in units {
            match unit.axes.first() {
                Some(axis) => by_group.entry(groups.leader(*axis)).or_default().push(unit),
                None => fixed.push(unit),
            }
        }
        let fixed = self.component(fixed, progress).land;
        let scores = fixed.score(&Candidates::one(&Vec::new()), &fixed.all_units(), false);
        let components = by_group.into_values().collect::<Vec<_>>().into_par_iter().map(|units| {
            let mut component = self.component(units, progress);
            component.land.price = component.land.probe();
            component
        });
        (components.collect(), scores.map_or(0, |scores| scores.costs[0]))
    }

    /// Numbers the axes and their columns from 0, so that the work depends on this component's size alone.
    fn component<'a>(&'a self, mut units: Vec<Unit>, progress: &'a Progress) -> Component<'a> {
        let axes: BTreeSet<usize> = units.iter().flat_map(|unit| &unit.axes).copied().collect();
        let axes: Vec<usize> = axes.into_iter().collect();
        let local = |axis: usize| axes.partition_point(|own| *own < axis);
        let (mut first_columns, mut width) = (Vec::new(), 0);
        for axis in &axes {
            first_columns.push(width);
            width += self.axes[*axis].knob.width();
        }
        for unit in &mut units {
            unit.block.renumber_arguments(|column| {
                let axis = self.axis_of_column[column];
                first_columns[local(axis)] + column - self.first_columns[axis]
            });
            unit.axes = unit.axes.iter().map(|axis| local(*axis)).collect();
        }
        let land = Landscape {
            space: self,
            axes: axes.iter().map(|axis| &self.axes[*axis]).collect(),
            units,
            idle: (0..axes.len()).filter_map(|own| Some((own, self.idle_if(axes[own], &axes)?))).collect(),
            price: Price::default(),
            measure: self.measure,
            progress,
        };
        Component { axes, land }
    }

    /// Which of `axes` must give whole numbers for this rounding to be idle. The others stay as written.
    fn idle_if(&self, axis: usize, axes: &[usize]) -> Option<Vec<usize>> {
        let mut needed = Vec::new();
        for column in self.idle.get(&self.first_columns[axis])?.as_ref()? {
            let other = self.axis_of_column[*column];
            match axes.binary_search(&other) {
                Ok(position) => needed.push(position),
                Err(_) if self.axes[other].rounding(self.axes[other].start) == Some(Rounding::Keep) => {
                    return None;
                }
                Err(_) => {}
            }
        }
        Some(needed)
    }
}
