//! One batch under one version.

use super::compiled::Predictions;
use super::condition::Condition;
use super::drawing::grade_draws;
use super::graded::Graded;
use super::graded::Solved;
use super::grades::Grade;
use super::likelihood::Likelihood;
use super::selection::{Aside, Selection};
use super::surprise::misses_bits;
use super::target::Target;
use crate::columns::{Batch, Column};
use crate::formula::Values;
use crate::number::Model;
use crate::schema::{Output, Schema};

pub fn grade(
    mut predictions: Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    selection: &Selection,
) -> Graded {
    let (model, certain) = match predictions {
        Predictions::Formula(compiled) if batch.inputs().iter().any(Column::may_hide) => {
            (compiled.program.model, None)
        }
        Predictions::Formula(compiled) => {
            (compiled.program.model, compiled.certain(batch.inputs(), batch.len()))
        }
        Predictions::Recorded(_) => (Model::Exact, None),
    };
    let aside = selection.under(applies, batch);
    let likelihood = Likelihood::default();
    let mut graded = Graded {
        grades: Vec::new(),
        predicted: Vec::new(),
        aside,
        drawn: None,
        likelihood,
        model,
        solved: Solved::default(),
    };
    match certain {
        Some(predicted) => graded.predicted = predicted,
        None => grade_draws(&mut predictions, applies, schema, batch, &mut graded),
    }
    graded.likelihood.vocabulary = predictions.vocabulary(schema, batch.inputs());
    set_refused_aside(&mut graded, batch);
    for ((output, observed), predicted) in schema.outputs.iter().zip(batch.observed()).zip(&graded.predicted)
    {
        let mut grades = grade_column(output, observed, predicted, batch.inputs(), model);
        for (row, reason) in graded.aside.0.iter().filter(|(row, _)| !observed.is_blank(**row)) {
            grades[*row] = match reason {
                Aside::LeftOut => Grade::Unseen,
                Aside::Disputed | Aside::NotApplicable | Aside::NeverSeen => Grade::Skipped,
                Aside::Undecided(_) | Aside::Refused(_) => Grade::Error,
            };
        }
        graded.grades.push(grades);
    }
    graded.count_misses_for_odds(batch);
    if graded.drawn.is_none() {
        graded.likelihood.surprise = surprise_of_misses(&graded, batch);
    } else {
        graded.likelihood.surprise +=
            graded.aside.0.keys().map(|row| graded.surprise(batch, *row)).sum::<f64>();
    }
    graded
}

fn set_refused_aside(graded: &mut Graded, batch: &Batch) {
    for (values, observed) in graded.predicted.iter().zip(batch.observed()) {
        if values.refusal_among(0..batch.len()).is_none() {
            continue;
        }
        for row in (0..batch.len()).filter(|row| !observed.is_blank(*row)) {
            if let Some(limit) = values.refusal_among(row..row + 1) {
                graded.aside.0.entry(row).or_insert_with(|| Aside::Refused(limit.clone()));
            }
        }
    }
}

/// Of a version that drew nothing.
fn surprise_of_misses(graded: &Graded, batch: &Batch) -> f64 {
    let is_plain = graded.aside.0.is_empty() && !batch.has_tallies() && graded.model == Model::Exact;
    let of_output =
        |(output, observed): (usize, &Column)| match (observed.wholes(), &graded.predicted[output]) {
            (Some(observed), Values::Whole(predicted)) if is_plain => misses_bits(observed, predicted),
            _ => (0..batch.len()).map(|row| batch.times(row) as f64 * graded.bits(batch, output, row)).sum(),
        };
    batch.observed().iter().enumerate().map(of_output).sum()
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

fn grade_column(
    output: &Output,
    observed: &Column,
    predicted: &Values,
    inputs: &[Column],
    model: Model,
) -> Vec<Grade> {
    let survives =
        |wholes: &&[i64]| model == Model::Exact || wholes.iter().all(|whole| whole.unsigned_abs() <= 1 << 24);
    let mut grades = match (observed.wholes().filter(survives), predicted, output.tolerance.for_wholes()) {
        (Some(observed), Values::Whole(predicted), Some(most)) => grade_wholes(
            observed,
            predicted,
            most.rounded(crate::number::Rounding::Floor).to_i64().map_or(u64::MAX, i64::unsigned_abs),
        ),
        _ => {
            let each = |row| match (Target::new(&observed.get(row), model), predicted.get(row)) {
                (None, _) => Grade::Unseen,
                (Some(_), Err(_)) => Grade::Error,
                (Some(target), Ok(predicted)) => target.grade(&predicted, &output.tolerance),
            };
            (0..observed.len()).map(each).collect()
        }
    };
    if let Some(baseline) = output.baseline.map(|index| &inputs[index]) {
        for (row, grade) in grades.iter_mut().enumerate().filter(|(_, grade)| **grade == Grade::Exact) {
            if baseline.get(row).number().is_some_and(|base| predicted.get(row) == Ok(model.perceived(&base)))
            {
                *grade = Grade::Unchanged;
            }
        }
    }
    grades
}
