//! One batch under one version.

use super::compiled::Compiled;
use super::condition::Condition;
use super::graded::Graded;
use super::grades::Grade;
use super::hidden::hiding;
use super::nearest::{Chosen, Nearest};
use super::questions::{Question, questions};
use super::selection::{Aside, Selection};
use super::target::Target;
use crate::base::limits::TOO_MANY_DRAWS;
use crate::columns::{Batch, Column};
use crate::formula::{Sink, Values};
use crate::number::{Model, Number};
use crate::schema::{Output, Schema, Tolerance};
use std::collections::BTreeMap;

/// Answers that something other than a formula gave, to be taken in the order in which they were asked for.
pub(crate) trait Recorded {
    fn outcomes(&mut self, rows: &[usize], sink: &mut dyn Sink);
}

/// Where a version's predictions come from.
pub(crate) enum Predictions<'a> {
    Formula(&'a Compiled),
    Recorded(&'a mut dyn Recorded),
}

impl Predictions<'_> {
    pub fn outcomes(&mut self, inputs: &[Column], count: usize, rows: &[usize], sink: &mut dyn Sink) {
        match self {
            Self::Formula(compiled) => compiled.outcomes(inputs, count, rows, sink),
            Self::Recorded(answers) => answers.outcomes(rows, sink),
        }
    }
}

pub(crate) fn grade(
    predictions: Predictions,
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
    let mut graded =
        Graded { grades: Vec::new(), predicted: Vec::new(), aside, hidden: BTreeMap::new(), model };
    graded.predicted =
        certain.unwrap_or_else(|| nearest_draws(predictions, applies, schema, batch, &mut graded));
    set_refused_aside(&mut graded, batch);
    for ((output, observed), predicted) in schema.outputs.iter().zip(batch.observed()).zip(&graded.predicted)
    {
        let mut grades = grade_column(output, observed, predicted, batch.inputs(), model);
        for (row, reason) in graded.aside.0.iter().filter(|(row, _)| !observed.is_blank(**row)) {
            grades[*row] = match reason {
                Aside::LeftOut => Grade::Unseen,
                Aside::Disputed | Aside::NotApplicable => Grade::Skipped,
                Aside::Undecided(_) | Aside::Refused(_) => Grade::Error,
            };
        }
        graded.grades.push(grades);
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

/// Predictions where a reading may have several: each row's nearest draw.
fn nearest_draws(
    mut predictions: Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    graded: &mut Graded,
) -> Vec<Values> {
    let tolerances: Vec<&Tolerance> = schema.outputs.iter().map(|output| &output.tolerance).collect();
    let model = graded.model;
    let targets_of =
        |row| batch.observed().iter().map(|column| Target::new(&column.get(row), model)).collect();
    let mut nearest = Nearest::new(&tolerances, &targets_of, true);
    questions(schema, applies, batch.inputs(), &graded.aside.rows(batch.len()), &mut |question| {
        let (row, is_last) = match question {
            Question::Plain(rows) => {
                predictions.outcomes(batch.inputs(), batch.len(), rows, &mut nearest);
                return true;
            }
            Question::Hidden { row, drawn, is_last } => {
                let lanes: Vec<usize> = (0..drawn.numbers.len()).collect();
                nearest.expanding = Some((row, drawn.numbers.to_vec()));
                predictions.outcomes(&drawn.columns, lanes.len(), &lanes, &mut nearest);
                nearest.expanding = None;
                // A recorded version was asked for them all, and its answers must be passed over in turn.
                let can_stop = nearest.is_refused(row) && matches!(predictions, Predictions::Formula(_));
                (row, is_last || can_stop)
            }
            Question::TooManyDraws(row) => {
                nearest.refuse(row, TOO_MANY_DRAWS);
                (row, true)
            }
        };
        if is_last {
            nearest.close(row);
        }
        !is_last
    });
    let hides = hiding(batch.inputs());
    let mut predicted = vec![vec![Ok(Number::ZERO); batch.len()]; schema.outputs.len()];
    for (row, end) in nearest.done {
        match end {
            Ok(Chosen { values, hidden }) => {
                for (column, value) in predicted.iter_mut().zip(values) {
                    column[row] = value;
                }
                if hidden.draws > 1 || hides(row) {
                    graded.hidden.insert(row, hidden);
                }
            }
            Err(limit) => _ = graded.aside.0.insert(row, Aside::Refused(limit)),
        }
    }
    predicted.into_iter().map(Values::Each).collect()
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
    let mut grades = match (observed.wholes().filter(survives), predicted, &output.tolerance) {
        (Some(observed), Values::Whole(predicted), Tolerance::Absolute(most)) => grade_wholes(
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
