//! The conditions that a combination must meet: `--where`, and each `--seen`.

use super::prediction::{Possible, Prediction};
use super::query::Query;
use super::seen::condition_text;
use crate::versions::ReadyVersion;
use engine::base::limits::{MAX_DRAWS, TOO_MANY_DRAWS, TOO_UNLIKELY};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::columns::Column;
use engine::formula::{Formula, Program, Type};
use engine::grade::Condition;
use engine::number::Number;
use engine::schema::{Cell, Choices, Field, FieldKind, Schema};
use std::sync::Arc;

/// When a condition counts as met, if the formula has draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    OnEveryDraw,
    OnSomeDraw,
}

/// A condition from the command line, not yet compiled.
#[derive(Clone)]
pub struct Demand {
    source: Arc<Source>,
    holds: Holds,
}

impl Demand {
    /// The condition of a `--where`.
    pub fn new(condition: &str, holds: Holds) -> Self {
        Self { source: Arc::new(Source::new("--where", condition)), holds }
    }

    /// The condition of a `--seen`, such as `damage=134` or `damage>=134`.
    pub fn seen(word: &str, schema: &Schema) -> Result<Self, Problem> {
        let source = Source::new("--seen", condition_text(word, schema)?);
        Ok(Self { source: Arc::new(source), holds: Holds::OnSomeDraw })
    }
}

enum Evaluator {
    /// The condition is compiled with the version's formula, and so can use any of its steps.
    WithFormula(Box<Query>),
    /// An outside version has no steps, so the condition is tested on its inputs and predicted outputs.
    OnOutputs(Box<Condition>),
}

/// A condition that has been compiled for one version.
pub(super) struct CompiledCondition {
    evaluator: Evaluator,
    pub holds: Holds,
}

impl CompiledCondition {
    pub fn new(requested: &Demand, version: &ReadyVersion, schema: &Schema) -> Result<Self, Problems> {
        let source = requested.source.clone();
        let evaluator = match version.compiled() {
            Some(compiled) => {
                Evaluator::WithFormula(Box::new(Query::new(compiled, source, Some(Type::Bool))?))
            }
            None => Evaluator::OnOutputs(Box::new(compile_for_outputs(source, schema)?)),
        };
        Ok(Self { evaluator, holds: requested.holds })
    }

    /// The condition's program, if it was compiled with a formula.
    pub fn program(&self) -> Option<&Program> {
        if let Evaluator::WithFormula(query) = &self.evaluator { Some(&query.program) } else { None }
    }

    pub fn needs_outputs(&self) -> bool {
        matches!(self.evaluator, Evaluator::OnOutputs(_))
    }

    /// Whether each of `rows` meets the condition. `outputs` has each row's predictions, if the condition needs them.
    pub fn verdicts(
        &self,
        columns: &[Column],
        row_count: usize,
        rows: &[usize],
        outputs: &[Vec<Possible>],
    ) -> Result<Vec<Result<bool, NoAnswer>>, Problem> {
        let truths: Vec<Possible> = match &self.evaluator {
            Evaluator::WithFormula(query) => {
                query.evaluate(columns, row_count, rows)?.into_iter().flatten().collect()
            }
            Evaluator::OnOutputs(condition) => {
                rows.iter().map(|row| truths_on_outputs(condition, columns, *row, &outputs[*row])).collect()
            }
        };
        Ok(truths.into_iter().map(|truths| self.verdict(&truths?)).collect())
    }

    /// `truths` has the values that the condition takes over the draws, with 0 for false.
    fn verdict(&self, truths: &Prediction) -> Result<bool, NoAnswer> {
        match self.holds {
            Holds::OnSomeDraw if truths.values.iter().any(|truth| !truth.is_zero()) => Ok(true),
            Holds::OnEveryDraw if truths.values.iter().any(Number::is_zero) => Ok(false),
            // No draw has settled it, but one of those that were too unlikely to try might have.
            _ if truths.is_cut => Err(NoAnswer::refusal(TOO_UNLIKELY)),
            Holds::OnSomeDraw => Ok(false),
            Holds::OnEveryDraw => Ok(true),
        }
    }
}

fn compile_for_outputs(source: Arc<Source>, schema: &Schema) -> Result<Condition, Problems> {
    let condition = Condition::on_readings(Formula::default().with_condition(source)?, schema)?;
    if let Some(look_back) = condition.program().tree.look_backs.first() {
        let message = format!("`{}` needs a set of readings, and cannot be used here", look_back.name);
        return Err(Problem::new(message).into());
    }
    Ok(condition)
}

/// Tests the condition on one row's inputs, with every combination of the values that its outputs may take.
fn truths_on_outputs(
    condition: &Condition,
    columns: &[Column],
    row: usize,
    outputs: &[Possible],
) -> Possible {
    let mut choices: Vec<Choices> =
        columns.iter().map(|column| Choices::Listed(vec![column.get(row)])).collect();
    // In the condition's own schema, the outputs are further inputs that come after the real ones.
    for (index, field) in condition.program().schema().inputs[columns.len()..].iter().enumerate() {
        choices.push(Choices::Listed(match outputs.get(index) {
            Some(Ok(prediction)) => cells_of(prediction, field),
            _ => vec![Cell::Blank],
        }));
    }
    let count = Choices::combinations(&choices);
    if count > MAX_DRAWS {
        return Err(TOO_MANY_DRAWS.into());
    }
    let results = condition.holds(&Column::combinations(&choices, 0..count), count as usize);
    let truths: Vec<Number> = results.iter().flatten().map(|truth| i64::from(*truth).into()).collect();
    match &results[0] {
        Err(cause) if truths.is_empty() => Err(cause.clone()),
        _ => Ok(Prediction::of(truths)),
    }
}

fn cells_of(prediction: &Prediction, field: &Field) -> Vec<Cell> {
    if field.kind.is_text() {
        prediction.texts.iter().cloned().map(Cell::Text).collect()
    } else if field.kind == FieldKind::Bool {
        prediction.values.iter().map(|value| Cell::Bool(!value.is_zero())).collect()
    } else {
        prediction.values.iter().cloned().map(Cell::Number).collect()
    }
}
