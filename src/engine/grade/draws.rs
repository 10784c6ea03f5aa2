//! Grading a batch whose readings may each have several outcomes.
//!
//! This file gets the outcomes from the version, within the limits. [`DrawGrader`] then judges each reading by them.

use super::compiled::CompiledFormula;
use super::condition::Condition;
use super::draw_grader::{DrawGrader, Inputs};
use super::graded::GradedBatch;
use super::input_draws::DrawnInputs;
use super::predictions::Predictions;
use super::requests::{Question, request_predictions};
use crate::base::limits::{
    MAX_DRAWS, MAX_OPERATIONS_OVER_DRAWS, NOT_TRIED, TOO_MANY_DRAWS, TOO_MANY_OPERATIONS_OVER_DRAWS,
};
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use crate::formula::{JointOutcomes, Outcomes, ReadingOutcomes, Runs, Throw};
use crate::schema::Schema;

/// Once consecutive rows have taken this many operations only to be refused, the rest of the batch is not tried.
const MAX_WASTED_OPERATIONS: u64 = 20_000_000;

/// Fills in the predictions, the draws and the likelihood of `graded`, for each row that it does not set aside.
pub(super) fn grade_draws(
    predictions: &mut Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    graded: &mut GradedBatch,
) {
    let rows = graded.set_aside.remaining_rows(batch.len());
    let mut grader = DrawGrader::new(predictions, schema, batch, graded);
    let needs_throws = grader.has_random_draws();
    let mut hidden = HiddenInputOutcomes::default();
    request_predictions(schema, applies, batch.inputs(), &rows, &mut |request| match request {
        Question::Plain(rows) => {
            grade_plain_rows(&mut grader, predictions, rows);
            false
        }
        Question::TooManyDraws(row) => {
            grader.refuse(row, NoAnswer::refusal(TOO_MANY_DRAWS));
            false
        }
        Question::Hidden { row, drawn, is_last } => {
            hidden.add_outcomes(predictions, drawn);
            if needs_throws && let Some(formula) = predictions.formula() {
                hidden.add_throws(formula, drawn);
            }
            let wants_more = !is_last && hidden.wants_more_from(predictions.formula());
            if !wants_more {
                std::mem::take(&mut hidden).grade(&mut grader, row);
            }
            wants_more
        }
    });
    grader.finish();
}

/// Grades rows that have no hidden input.
fn grade_plain_rows(grader: &mut DrawGrader, predictions: &mut Predictions, rows: &[usize]) {
    let batch = grader.batch;
    let formula = predictions.formula();
    let rows_left_by_cache = formula.and_then(|formula| grader.grade_from_cache(formula, rows));
    let rows = rows_left_by_cache.as_deref().unwrap_or(rows);

    let mut rows_done = 0;
    let mut wasted_operations = 0;
    predictions.outcomes(batch.inputs(), batch.len(), rows, Runs::Open, &mut |outcomes| {
        rows_done += outcomes.rows.len();
        wasted_operations = if outcomes.parts.is_err() { wasted_operations + outcomes.work } else { 0 };
        for (reading, row) in outcomes.rows.iter().enumerate() {
            match &outcomes.parts {
                Ok(parts) => _ = grader.grade_reading(*row, &[(parts, reading)], Inputs::AllKnown),
                Err(limit) => grader.refuse(*row, NoAnswer::refusal(*limit)),
            }
        }
        if let Some(formula) = formula {
            pool_waiting_values(grader, formula, &outcomes.rows);
        }
        wasted_operations < MAX_WASTED_OPERATIONS
    });
    for row in &rows[rows_done..] {
        grader.refuse(*row, NoAnswer::refusal(NOT_TRIED));
    }
}

/// Works out the throws that the values of these rows are waiting for. That is done for all the rows together if the
/// limit allows, and otherwise row by row.
fn pool_waiting_values(grader: &mut DrawGrader, formula: &CompiledFormula, rows: &[usize]) {
    let waiting = grader.take_values_to_pool();
    if waiting.is_empty() {
        return;
    }
    let batch = grader.batch;
    let throws_of = |rows: &[usize]| formula.throws(batch.inputs(), batch.len(), rows);
    let of_all_rows = throws_of(rows);
    for value in waiting {
        if let Some(parts) = &of_all_rows {
            let reading = rows.partition_point(|row| *row < value.row);
            grader.pool(value, Some(&[(parts, reading)]));
        } else if let Some(parts) = throws_of(&[value.row]) {
            grader.pool(value, Some(&[(&parts, 0)]));
        } else {
            grader.pool(value, None);
        }
    }
}

/// The outcomes of one reading with hidden inputs. They are gathered one batch of combinations at a time.
#[derive(Default)]
struct HiddenInputOutcomes {
    outcomes: Vec<Outcomes>,
    /// For each world, the number of its combination of inputs.
    combinations: Vec<u64>,
    throws: Vec<Throws>,
    has_too_many_throws: bool,
    draws: u64,
    operations: u64,
    /// The limit that the reading went over, if it did.
    refusal: Option<&'static str>,
}

/// The outcomes of some worlds, with the throw of the dice behind each.
struct Throws {
    parts: Vec<JointOutcomes<Throw>>,
    worlds: usize,
}

fn worlds_of<W>(parts: &[JointOutcomes<W>], count: usize) -> impl Iterator<Item = ReadingOutcomes<'_, W>> {
    (0..count).map(move |reading| (parts, reading))
}

impl HiddenInputOutcomes {
    /// A formula can stop at a refusal. A recorded version cannot: it has answered for every combination, and those
    /// answers must all be taken before the next reading's.
    fn wants_more_from(&self, formula: Option<&CompiledFormula>) -> bool {
        self.refusal.is_none() || formula.is_none()
    }

    fn add_outcomes(&mut self, predictions: &mut Predictions, drawn: &DrawnInputs) {
        let formula = predictions.formula();
        let count = drawn.numbers.len();
        let rows: Vec<usize> = (0..count).collect();
        self.combinations.extend(drawn.numbers);
        predictions.outcomes(&drawn.columns, count, &rows, Runs::Open, &mut |outcomes| {
            self.keep_within_limits(outcomes);
            self.wants_more_from(formula)
        });
    }

    fn keep_within_limits(&mut self, outcomes: Outcomes) {
        self.operations = self.operations.saturating_add(outcomes.work);
        self.draws +=
            outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).max().unwrap_or(0);
        if let Err(limit) = outcomes.parts {
            self.refusal = Some(limit);
        } else if self.draws > MAX_DRAWS {
            self.refusal = Some(TOO_MANY_DRAWS);
        } else if self.operations > MAX_OPERATIONS_OVER_DRAWS {
            self.refusal = Some(TOO_MANY_OPERATIONS_OVER_DRAWS);
        } else {
            self.outcomes.push(outcomes);
        }
    }

    fn add_throws(&mut self, formula: &CompiledFormula, drawn: &DrawnInputs) {
        if self.has_too_many_throws {
            return;
        }
        let worlds = drawn.numbers.len();
        let rows: Vec<usize> = (0..worlds).collect();
        match formula.throws(&drawn.columns, worlds, &rows) {
            Some(parts) => self.throws.push(Throws { parts, worlds }),
            None => self.has_too_many_throws = true,
        }
    }

    fn grade(&self, grader: &mut DrawGrader, row: usize) {
        if let Some(limit) = self.refusal {
            grader.refuse(row, NoAnswer::refusal(limit));
            return;
        }
        let mut worlds = Vec::new();
        for outcomes in &self.outcomes {
            if let Ok(parts) = &outcomes.parts {
                worlds.extend(worlds_of(parts, outcomes.rows.len()));
            }
        }
        if let Some(best_world) = grader.grade_reading(row, &worlds, Inputs::SomeHidden) {
            grader.set_best_combination(row, self.combinations[best_world]);
        }
        let worlds_with_throws = self.worlds_with_throws();
        for value in grader.take_values_to_pool() {
            grader.pool(value, worlds_with_throws.as_deref());
        }
    }

    fn worlds_with_throws(&self) -> Option<Vec<ReadingOutcomes<'_, Throw>>> {
        if self.has_too_many_throws {
            return None;
        }
        Some(self.throws.iter().flat_map(|throws| worlds_of(&throws.parts, throws.worlds)).collect())
    }
}
