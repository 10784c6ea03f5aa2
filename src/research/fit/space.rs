//! Every candidate under one number model.

use super::axis::Axis;
use super::candidates::{Candidate, Measure};
use engine::base::problem::Problems;
use engine::formula::{Freedom, Options, WholeIf, idle_roundings};
use engine::grade::Compiled;
use engine::number::{Model, Rounding};
use rustc_hash::FxHashMap;

pub(super) struct Space {
    pub compiled: Compiled,
    pub axes: Vec<Axis>,
    pub measure: Measure,
    /// By surprise: what a miss costs in the search, beyond what it does in reports.
    pub extra_miss_bits: f64,
    /// The axis that each knob column belongs to, and the first column of each axis.
    pub axis_of_column: Vec<usize>,
    pub first_columns: Vec<usize>,
    /// By column.
    pub idle: FxHashMap<usize, WholeIf>,
}

impl Space {
    pub fn new(
        formula: &Compiled,
        freedom: &Freedom,
        model: Model,
        has_draws: bool,
        extra_miss_bits: f64,
    ) -> Result<Self, Problems> {
        let (compiled, knobs) =
            formula.recompiled(Options { freedom: Some(freedom), model: Some(model), traced: false })?;
        let program = &compiled.program;
        let idle = if freedom.rounding { idle_roundings(program, &knobs) } else { FxHashMap::default() };
        // Any other name that hides a rounding can be changed.
        let mut writable = Rounding::ALL.to_vec();
        writable.retain(|rounding| !program.schema().output_names().any(|output| output == rounding.name()));
        let (mut axis_of_column, mut first_columns) = (Vec::new(), Vec::new());
        for (axis, knob) in knobs.iter().enumerate() {
            first_columns.push(axis_of_column.len());
            axis_of_column.extend(std::iter::repeat_n(axis, knob.width()));
        }
        let axes = knobs.into_iter().map(|knob| Axis::new(knob, &writable)).collect();
        let measure = if has_draws || program.block.draws() { Measure::Surprise } else { Measure::Misses };
        Ok(Self { compiled, axes, measure, extra_miss_bits, axis_of_column, first_columns, idle })
    }

    pub fn has_unknowns(&self) -> bool {
        !self.compiled.program.unknowns.is_empty()
    }

    pub fn start(&self) -> Candidate {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    pub fn size(&self) -> f64 {
        self.axes.iter().map(|axis| axis.count() as f64).product()
    }
}
