//! One batch under one version.

use super::{Counts, Grade, Hidden, Nearest, Target};
use crate::base::limits::TOO_MANY_DRAWS;
use crate::formula::{Loaded, Values};
use crate::number::{Model, Number};
use crate::readings::{Batch, Column};
use crate::schema::{Cell, Choices, Output, Schema, Tolerance};
use crate::versions::{Condition, Contender, Question, Replay, questions};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Why a reading is not predicted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    /// By `--where`.
    LeftOut,
    Disputed,
    NotApplicable,
    /// `applies` has no answer.
    Undecided(Arc<str>),
    /// Past a limit.
    Refused(Arc<str>),
}

/// The rows of a batch that are set aside; usually none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection(pub BTreeMap<usize, Standing>);

impl Selection {
    pub fn new(batch: &Batch, condition: Option<&Condition>) -> Self {
        let disputed = batch.remarked().filter(|(_, remarks)| remarks.disputed.is_some());
        let mut aside: BTreeMap<_, _> = disputed.map(|(row, _)| (row, Standing::Disputed)).collect();
        let holds =
            condition.map(|condition| condition.holds(&batch.columns, batch.len())).unwrap_or_default();
        aside.extend(
            holds
                .iter()
                .enumerate()
                .filter(|(_, holds)| **holds != Ok(true))
                .map(|(row, _)| (row, Standing::LeftOut)),
        );
        Self(aside)
    }

    pub fn under(&self, version: &Contender, batch: &Batch) -> Self {
        let mut aside = self.0.clone();
        let holds = version
            .applies
            .as_ref()
            .map(|applies| applies.holds(batch.inputs(), batch.len()))
            .unwrap_or_default();
        for (row, holds) in holds.into_iter().enumerate().filter(|(_, holds)| *holds != Ok(true)) {
            let undecided = |cause| Standing::Undecided(format!("`applies` has no answer: {cause}").into());
            aside.entry(row).or_insert_with(|| holds.map_or_else(undecided, |_| Standing::NotApplicable));
        }
        Self(aside)
    }

    pub fn rows(&self, count: usize) -> Vec<usize> {
        (0..count).filter(|row| !self.0.contains_key(row)).collect()
    }

    pub fn is_left_out(&self, row: usize) -> bool {
        self.0.get(&row) == Some(&Standing::LeftOut)
    }
}

pub(crate) struct Graded {
    /// By output, then row.
    pub grades: Vec<Vec<Grade>>,
    predicted: Vec<Values>,
    pub aside: Selection,
    pub hidden: BTreeMap<usize, Hidden>,
    pub model: Model,
}

impl Graded {
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.grades.iter().for_each(|grades| counts.add(Counts::of(grades)));
        counts
    }

    pub fn worst(&self, row: usize) -> Grade {
        self.grades.iter().map(|grades| grades[row]).max().unwrap_or_default()
    }

    /// `worst` for every row.
    pub fn worst_grades(&self) -> std::borrow::Cow<'_, [Grade]> {
        match &self.grades[..] {
            [only] => only.into(),
            several => (0..several[0].len()).map(|row| self.worst(row)).collect(),
        }
    }

    /// None where the reading is skipped.
    pub fn predicted(&self, output: usize, row: usize) -> Option<Result<Number, Arc<str>>> {
        match self.aside.0.get(&row) {
            None => Some(self.predicted[output].get(row)),
            Some(Standing::Undecided(cause) | Standing::Refused(cause)) => Some(Err(cause.clone())),
            Some(_) => None,
        }
    }

    /// The reading's inputs, with each hidden one as the value that matched best.
    pub fn settled_inputs(&self, schema: &Schema, batch: &Batch, row: usize) -> Vec<Cell> {
        let choices: Vec<Choices> = schema
            .inputs
            .iter()
            .zip(batch.input_cells(row))
            .map(|(field, cell)| field.possible(&cell))
            .collect();
        Choices::combination(&choices, self.hidden.get(&row).map_or(0, |hidden| hidden.combination))
    }

    /// The hidden inputs and the formula's draws, as they matched best.
    pub fn hidden_values(
        &self,
        version: &Contender,
        schema: &Schema,
        batch: &Batch,
        row: usize,
    ) -> Vec<(String, Cell)> {
        let Some(hidden) = self.hidden.get(&row) else { return Vec::new() };
        let settled = self.settled_inputs(schema, batch, row);
        let was_hidden = |index: &usize| batch.inputs()[*index].get(row).is_hidden();
        let mut values: Vec<_> = (0..settled.len())
            .filter(was_hidden)
            .map(|i| (schema.inputs[i].name.clone(), settled[i].clone()))
            .collect();
        if let Some(program) =
            version.compiled().map(|compiled| &compiled.program).filter(|program| program.block.draws)
        {
            values.extend(Loaded::new(program, &Column::of_reading(&settled), 1).drawn(0, &hidden.tape));
        }
        values
    }
}

pub(crate) fn grade(
    version: &Contender,
    replay: &mut Replay,
    schema: &Schema,
    batch: &Batch,
    selection: &Selection,
) -> Graded {
    let (inputs, model) = (batch.inputs(), version.model());
    let certain = version
        .compiled()
        .filter(|_| !inputs.iter().any(Column::may_hide))
        .and_then(|compiled| compiled.certain(inputs, batch.len()));
    let mut graded = Graded {
        grades: Vec::new(),
        predicted: Vec::new(),
        aside: selection.under(version, batch),
        hidden: BTreeMap::new(),
        model,
    };
    graded.predicted = certain.unwrap_or_else(|| search(version, replay, schema, batch, &mut graded));
    for (values, observed) in
        graded.predicted.iter().zip(batch.observed()).filter(|(values, _)| matches!(values, Values::Each(_)))
    {
        for row in (0..batch.len()).filter(|row| values.is_refusal(*row) && !observed.is_blank(*row)) {
            graded
                .aside
                .0
                .entry(row)
                .or_insert_with(|| Standing::Refused(values.get(row).err().unwrap_or_default()));
        }
    }
    for ((output, observed), predicted) in schema.outputs.iter().zip(batch.observed()).zip(&graded.predicted)
    {
        let mut grades = grade_column(output, observed, predicted, inputs, model);
        for (row, standing) in graded.aside.0.iter().filter(|(row, _)| !observed.is_blank(**row)) {
            grades[*row] = match standing {
                Standing::LeftOut => Grade::Unseen,
                Standing::Disputed | Standing::NotApplicable => Grade::Skipped,
                Standing::Undecided(_) | Standing::Refused(_) => Grade::Error,
            };
        }
        graded.grades.push(grades);
    }
    graded
}

/// Predictions where a reading may have several: each row's nearest draw.
fn search(
    version: &Contender,
    replay: &mut Replay,
    schema: &Schema,
    batch: &Batch,
    graded: &mut Graded,
) -> Vec<Values> {
    let tolerances: Vec<&Tolerance> = schema.outputs.iter().map(|output| &output.tolerance).collect();
    let model = graded.model;
    let targets_of =
        |row| batch.observed().iter().map(|column| Target::new(&column.get(row), model)).collect();
    let mut nearest = Nearest::new(&tolerances, &targets_of, true);
    questions(schema, batch.inputs(), &graded.aside.rows(batch.len()), &mut |question| {
        let (row, is_last) = match question {
            Question::Plain(rows) => {
                version.outcomes(replay, batch.inputs(), batch.len(), rows, &mut nearest);
                return true;
            }
            Question::Hidden { row, first, is_last, inputs, rows } => {
                nearest.expanding = Some((row, first));
                version.outcomes(replay, inputs, rows.len(), rows, &mut nearest);
                // A recorded version was asked for them all, and its answers must be passed over in turn.
                (row, is_last || (nearest.is_refused(row) && version.compiled().is_some()))
            }
            Question::TooManyCombinations(row) => {
                nearest.refuse(row, TOO_MANY_DRAWS);
                (row, true)
            }
        };
        nearest.expanding = None;
        if is_last {
            nearest.close(row);
        }
        !is_last
    });
    let mut predicted = vec![vec![Ok(Number::ZERO); batch.len()]; schema.outputs.len()];
    for (row, end) in nearest.done {
        match end {
            Ok(chosen) => {
                predicted.iter_mut().zip(chosen.values).for_each(|(column, value)| column[row] = value);
                graded.hidden.extend(
                    (chosen.hidden.draws > 1 || batch.input_cells(row).iter().any(Cell::is_hidden))
                        .then_some((row, chosen.hidden)),
                );
            }
            Err(limit) => drop(graded.aside.0.insert(row, Standing::Refused(limit))),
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
