//! Every candidate under one number model.

use super::axis::Axis;
use super::candidates::Candidate;
use crate::miss_price::MissPrice;
use engine::base::problem::Problems;
use engine::formula::{Freedom, Options, WholeIf, idle_roundings};
use engine::grade::CompiledFormula;
use engine::number::{NumberModel, Rounding};
use rustc_hash::FxHashMap;

/// What candidates are ranked by.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// The fewest misses, and then the fewest failures.
    Misses,
    /// The smallest errors. This is for a formula that no candidate makes nearly right.
    ErrorSize,
    /// The fewest bits of surprise. This is for a formula that draws, or readings with hidden inputs.
    Surprise,
}

pub struct Space {
    /// The formula, with whatever may vary compiled into extra input columns: its knob columns.
    pub compiled: CompiledFormula,
    pub axes: Vec<Axis>,
    pub measure: Measure,
    /// What a miss costs where the measure is surprise.
    pub miss_price: MissPrice,
    /// The axis that each knob column belongs to.
    pub axis_of_column: Vec<usize>,
    /// The first knob column of each axis.
    pub first_columns: Vec<usize>,
    /// A rounding is idle where it meets only whole numbers. This says when that is, by the rounding's knob column.
    pub idle_if: FxHashMap<usize, WholeIf>,
}

impl Space {
    /// The measure is `usual_measure`, or surprise if some candidate draws.
    pub fn new(
        formula: &CompiledFormula,
        freedom: &Freedom,
        model: NumberModel,
        usual_measure: Measure,
        miss_price: MissPrice,
    ) -> Result<Self, Problems> {
        let (compiled, knobs) =
            formula.recompiled(Options { freedom: Some(freedom), model: Some(model), traced: false })?;
        let program = &compiled.program;
        let idle_if = if freedom.rounding { idle_roundings(program, &knobs) } else { FxHashMap::default() };

        let mut axis_of_column = Vec::new();
        let mut first_columns = Vec::new();
        for (axis, knob) in knobs.iter().enumerate() {
            first_columns.push(axis_of_column.len());
            axis_of_column.extend(std::iter::repeat_n(axis, knob.width()));
        }

        // An output called `floor` hides that rounding for good. Any other name in the way can be changed.
        let mut writable = Rounding::ALL.to_vec();
        writable.retain(|rounding| !program.schema().output_names().any(|output| output == rounding.name()));
        let axes = knobs.into_iter().map(|knob| Axis::new(knob, &writable)).collect();
        let measure = if program.block.draws() { Measure::Surprise } else { usual_measure };
        Ok(Self { compiled, axes, measure, miss_price, axis_of_column, first_columns, idle_if })
    }

    pub fn has_unknowns(&self) -> bool {
        !self.compiled.program.unknowns.is_empty()
    }

    /// The formula as it is written.
    pub fn start(&self) -> Candidate {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    /// How many candidates there are.
    pub fn size(&self) -> f64 {
        self.axes.iter().map(|axis| axis.setting_count() as f64).product()
    }
}
