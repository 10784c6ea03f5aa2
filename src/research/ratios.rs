//! What was seen divided by what was predicted. A random prediction counts by its mean.

use crate::possible_values::{Possible, for_each_reading};
use engine::columns::Batch;
use engine::grade::{CompiledFormula, GradedBatch};
use engine::schema::{Cell, FieldKind, Schema};
use project::versions::ReadyVersion;

/// A ratio that is within this of 1 would not be taken for a fault.
const NEAR_TO_ONE: f64 = 0.02;

/// One value seen, and its prediction. Either is NaN if it is not a quantity, as with a text, a flag or a bound.
#[derive(Clone, Copy)]
pub struct SeenAndPredicted {
    pub seen: f64,
    pub predicted: f64,
    /// The median of the possible values. It is not their mean where a rare draw adds much.
    median: f64,
}

impl SeenAndPredicted {
    fn new(seen: f64, predicted: f64) -> Self {
        Self { seen, predicted, median: predicted }
    }

    /// None if either number is missing, or the prediction is 0.
    pub fn ratio(self) -> Option<f64> {
        Some(self.seen / self.predicted).filter(|ratio| ratio.is_finite())
    }

    pub fn difference(self) -> f64 {
        self.seen - self.predicted
    }
}

/// The values of a batch, indexed by output and then by row.
pub fn seen_and_predicted(
    schema: &Schema,
    version: &ReadyVersion,
    batch: &Batch,
    graded: &GradedBatch,
) -> Vec<Vec<SeenAndPredicted>> {
    let mut by_output = Vec::new();
    for (output, observed) in batch.observed().iter().enumerate() {
        let is_flag = schema.outputs[output].field.kind == FieldKind::Bool;
        let in_row = |row: usize| match (observed.get(row).number(), graded.predicted(output, row)) {
            (Some(seen), Some(Ok(predicted))) if !is_flag => {
                SeenAndPredicted::new(seen.to_f64(), predicted.to_f64())
            }
            _ => SeenAndPredicted::new(f64::NAN, f64::NAN),
        };
        by_output.push((0..batch.len()).map(in_row).collect());
    }
    match version.compiled() {
        Some(formula) if formula.program.block.draws() => use_means(formula, batch, graded, &mut by_output),
        Some(_) => {}
        None => use_middles(batch, graded, &mut by_output),
    }
    by_output
}

/// Replaces each prediction, which was the possible value nearest to the one seen, with the mean of them all.
fn use_means(
    formula: &CompiledFormula,
    batch: &Batch,
    graded: &GradedBatch,
    by_output: &mut [Vec<SeenAndPredicted>],
) {
    let has_prediction = |row: &usize| by_output.iter().any(|values| values[*row].predicted.is_finite());
    let rows: Vec<usize> = (0..batch.len()).filter(has_prediction).collect();
    let schema = formula.program.schema();
    let settled: Vec<Vec<Cell>> = rows.iter().map(|row| graded.settled_inputs(schema, batch, *row)).collect();
    for_each_reading(formula, &settled, |position, output, possible| {
        let value = &mut by_output[output][rows[position]];
        value.predicted = Possible::merged(possible).mean;
        value.median = Possible::median(possible);
    });
}

/// Lua or another program may answer with a list of possible values, of which grading keeps only the two ends.
fn use_middles(batch: &Batch, graded: &GradedBatch, by_output: &mut [Vec<SeenAndPredicted>]) {
    for row in batch.rows_without_hidden_inputs() {
        for (output, values) in by_output.iter_mut().enumerate() {
            if let Some(spread) = graded.spread(output, row) {
                let middle = f64::midpoint(spread.least.to_f64(), spread.most.to_f64());
                values[row] = SeenAndPredicted::new(values[row].seen, middle);
            }
        }
    }
}

/// The ratio of a group of values.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// The median of seen over predicted.
    pub median: f64,
    /// About what that would be if the formula were right. None if that is near 1.
    pub if_right: Option<f64>,
}

impl Ratio {
    pub fn is_near_one(self) -> bool {
        (self.median - 1.0).abs() <= NEAR_TO_ONE
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ratios {
    seen: Tally,
    if_right: Tally,
}

impl Ratios {
    pub fn add(&mut self, value: SeenAndPredicted, times: u64) {
        if let Some(ratio) = value.ratio() {
            self.seen.0.push((ratio, times));
            self.if_right.0.push((value.median / value.predicted, times));
        }
    }

    pub fn add_all(&mut self, more: &Self) {
        self.seen.0.extend(&more.seen.0);
        self.if_right.0.extend(&more.if_right.0);
    }

    pub fn ratio(self) -> Option<Ratio> {
        Some(Ratio {
            median: self.seen.median()?,
            if_right: self.if_right.median().filter(|ratio| (ratio - 1.0).abs() > NEAR_TO_ONE),
        })
    }
}

/// Some numbers, each with how many times it was seen.
#[derive(Clone, Debug, Default)]
struct Tally(Vec<(f64, u64)>);

impl Tally {
    /// The middle number, or the mean of the two in the middle.
    fn median(mut self) -> Option<f64> {
        self.0.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let total: u128 = self.0.iter().map(|(_, times)| u128::from(*times)).sum();
        let at = |position: u128| {
            let mut passed = 0;
            let holds_position = |(_, times): &&(f64, u64)| {
                passed += u128::from(*times);
                passed > position
            };
            self.0.iter().find(holds_position).map(|(ratio, _)| *ratio)
        };
        Some(f64::midpoint(at(total.checked_sub(1)? / 2)?, at(total / 2)?))
    }
}
