//! Grading one batch under one version.

use super::condition::Condition;
use super::draws::grade_draws;
use super::graded::GradedBatch;
use super::grades::Grade;
use super::predictions::Predictions;
use super::set_aside::{Aside, SetAsideRows};
use super::surprise::total_miss_bits;
use super::target::Target;
use crate::columns::{Batch, Column};
use crate::formula::Values;
use crate::number::{NumberModel, Rounding};
use crate::schema::{Output, Schema, Tolerance};

/// Whole numbers up to this size are exact in an `f32`, and so in every number model.
const MAX_WHOLE_IN_EVERY_MODEL: u64 = 1 << f32::MANTISSA_DIGITS;

/// Grades every value seen in the batch. The rows in `set_aside`, and those that `applies` rules out, are not predicted.
pub fn grade(
    mut predictions: Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    set_aside: &SetAsideRows,
) -> GradedBatch {
    let model = predictions.formula().map_or(NumberModel::Exact, |formula| formula.program.model);
    let mut graded = GradedBatch::new(model, set_aside.with_applies(applies, batch));
    match predict_without_draws(&predictions, batch) {
        Some(predicted) => graded.predicted = predicted,
        None => grade_draws(&mut predictions, applies, schema, batch, &mut graded),
    }
    graded.likelihood.vocabulary = predictions.vocabulary(schema, batch.inputs());
    set_refused_rows_aside(&mut graded, batch);

    for ((output, observed), predicted) in schema.outputs.iter().zip(batch.observed()).zip(&graded.predicted)
    {
        let mut grades = grade_column(observed, predicted, &output.tolerance, model);
        mark_unchanged(&mut grades, output, predicted, batch, model);
        for (row, reason) in &graded.set_aside.0 {
            if !observed.is_blank(*row) {
                grades[*row] = reason.grade();
            }
        }
        graded.grades.push(grades);
    }

    graded.count_misses_for_odds(batch);
    if graded.draws.is_none() {
        graded.likelihood.surprise = surprise_without_draws(&graded, batch);
    } else {
        // The other rows were added up as their draws were graded.
        let of_rows_set_aside: f64 = graded.set_aside.0.keys().map(|row| graded.surprise(batch, *row)).sum();
        graded.likelihood.surprise += of_rows_set_aside;
    }
    graded
}

/// A column of predictions for each output, if the version is a formula that draws nothing and no input is hidden.
fn predict_without_draws(predictions: &Predictions, batch: &Batch) -> Option<Vec<Values>> {
    let formula = predictions.formula()?;
    if batch.inputs().iter().any(Column::may_have_hidden_cells) {
        return None;
    }
    formula.values_without_draws(batch.inputs(), batch.len())
}

/// Sets aside the rows in which predicting a value seen went over a limit.
fn set_refused_rows_aside(graded: &mut GradedBatch, batch: &Batch) {
    for (predicted, observed) in graded.predicted.iter().zip(batch.observed()) {
        if predicted.refusal_among(0..batch.len()).is_none() {
            continue;
        }
        for row in (0..batch.len()).filter(|row| !observed.is_blank(*row)) {
            if let Some(limit) = predicted.refusal_among(row..row + 1) {
                graded.set_aside.0.entry(row).or_insert_with(|| Aside::Refused(limit.clone()));
            }
        }
    }
}

/// With no draws, an exact value is no surprise at all, so the surprise is the price of the misses and errors.
fn surprise_without_draws(graded: &GradedBatch, batch: &Batch) -> f64 {
    let has_only_plain_rows =
        graded.set_aside.0.is_empty() && !batch.has_tallies() && graded.model == NumberModel::Exact;
    let surprise_of_output = |output: usize| {
        if has_only_plain_rows
            && let Some(observed) = batch.observed()[output].wholes()
            && let Values::Whole(predicted) = &graded.predicted[output]
        {
            return total_miss_bits(observed, predicted);
        }
        (0..batch.len()).map(|row| batch.times(row) as f64 * graded.bits(batch, output, row)).sum()
    };
    (0..batch.observed().len()).map(surprise_of_output).sum()
}

fn grade_column(
    observed: &Column,
    predicted: &Values,
    tolerance: &Tolerance,
    model: NumberModel,
) -> Vec<Grade> {
    if let Values::Whole(predicted) = predicted
        && let Some(observed) = observed.wholes()
        && (model == NumberModel::Exact
            || observed.iter().all(|whole| whole.unsigned_abs() <= MAX_WHOLE_IN_EVERY_MODEL))
        && let Some(distance) = tolerance.distance_between_wholes()
    {
        let distance = distance.rounded(Rounding::Floor).to_i64().map_or(u64::MAX, i64::unsigned_abs);
        return grade_wholes(observed, predicted, distance);
    }
    let grade_row = |row| match (Target::new(&observed.get(row), model), predicted.get(row)) {
        (None, _) => Grade::Unseen,
        (Some(_), Err(_)) => Grade::Error,
        (Some(target), Ok(predicted)) => target.grade(&predicted, tolerance),
    };
    (0..observed.len()).map(grade_row).collect()
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn grade_wholes(observed: &[i64], predicted: &[i64], tolerance: u64) -> Vec<Grade> {
    let mut grades = vec![Grade::Exact; observed.len()];
    for ((grade, observed), predicted) in grades.iter_mut().zip(observed).zip(predicted) {
        let distance = observed.abs_diff(*predicted);
        *grade = if distance > tolerance {
            Grade::Failed
        } else if distance > 0 {
            Grade::Lenient
        } else {
            Grade::Exact
        };
    }
    grades
}

/// Turns `Exact` into `Unchanged` where the prediction only equals the output's baseline.
fn mark_unchanged(
    grades: &mut [Grade],
    output: &Output,
    predicted: &Values,
    batch: &Batch,
    model: NumberModel,
) {
    let Some(input) = output.baseline else { return };
    let baselines = &batch.inputs()[input];
    for (row, grade) in grades.iter_mut().enumerate() {
        if *grade == Grade::Exact
            && let Some(baseline) = baselines.get(row).number()
            && predicted.get(row) == Ok(model.as_stored(&baseline))
        {
            *grade = Grade::Unchanged;
        }
    }
}
