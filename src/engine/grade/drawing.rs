//! A batch whose readings may each have several outcomes: working those out, for the grader to judge.

use super::compiled::{Compiled, Predictions};
use super::condition::Condition;
use super::graded::Graded;
use super::grader::Grader;
use super::hidden::DrawnInputs;
use super::questions::{Question, questions};
use crate::base::limits::{DRAWS, NOT_TRIED, OPERATIONS_OVER_DRAWS, TOO_MANY_DRAWS, TOO_MUCH_DRAWING};
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use crate::formula::{Outcomes, Part, Runs, Throw, Values, World};
use crate::number::Model;
use crate::schema::Schema;

/// Once rows in a row have taken this many operations only to be refused, the rest of the batch is not tried.
const WASTED_WORK: u64 = 20_000_000;

/// The outcomes of a reading with hidden inputs, as far as they have been asked for.
#[derive(Default)]
struct Hidden {
    outcomes: Vec<Outcomes>,
    /// The number of each world's combination of inputs.
    combinations: Vec<u64>,
    /// With how many worlds each has; none once they have proved too many.
    throws: Vec<Option<(Vec<Part<Throw>>, usize)>>,
    draws: u64,
    work: u64,
    refusal: Option<&'static str>,
}

pub(super) fn grade_draws(
    predictions: &mut Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    graded: &mut Graded,
) {
    let rows = graded.aside.rows(batch.len());
    let (mut grader, mut hidden) = (Grader::new(predictions, schema, batch, graded), Hidden::default());
    questions(schema, applies, batch.inputs(), &rows, &mut |question| {
        match question {
            Question::Plain(rows) => grader.grade_plain(predictions, rows),
            Question::TooManyDraws(row) => grader.refuse(row, NoAnswer::refusal(TOO_MANY_DRAWS)),
            Question::Hidden { row, drawn, is_last } => {
                hidden.ask(predictions, drawn, grader.drawing.iter().any(|drawing| drawing.random));
                // A recorded version was asked for them all, and its answers must be passed over in turn.
                if !is_last && (hidden.refusal.is_none() || predictions.formula().is_none()) {
                    return true;
                }
                grader.grade_hidden(row, &std::mem::take(&mut hidden));
            }
        }
        false
    });
    let Grader { predicted, drawn, .. } = grader;
    graded.predicted = predicted.into_iter().map(Values::packed).collect();
    graded.drawn = Some(drawn);
}

impl Hidden {
    fn ask(&mut self, predictions: &mut Predictions, drawn: &DrawnInputs, wants_throws: bool) {
        let (count, is_formula) = (drawn.numbers.len(), predictions.formula().is_some());
        let lanes: Vec<usize> = (0..count).collect();
        self.combinations.extend(drawn.numbers);
        predictions.outcomes(&drawn.columns, count, &lanes, Runs::Open, &mut |outcomes| {
            self.work = self.work.saturating_add(outcomes.work);
            self.draws +=
                outcomes.parts.iter().flatten().map(|part| part.weights.len() as u64).max().unwrap_or(0);
            match outcomes.parts {
                Err(limit) => self.refusal = Some(limit),
                _ if self.draws > DRAWS => self.refusal = Some(TOO_MANY_DRAWS),
                _ if self.work > OPERATIONS_OVER_DRAWS => self.refusal = Some(TOO_MUCH_DRAWING),
                _ => self.outcomes.push(outcomes),
            }
            self.refusal.is_none() || !is_formula
        });
        if wants_throws
            && self.throws.iter().all(Option::is_some)
            && let Some(formula) = predictions.formula()
        {
            self.throws.push(formula.throws(&drawn.columns, count, &lanes).map(|parts| (parts, count)));
        }
    }
}

fn worlds_of<W>(parts: &[Part<W>], count: usize) -> impl Iterator<Item = World<'_, W>> {
    (0..count).map(move |reading| (parts, reading))
}

impl Grader<'_> {
    fn grade_plain(&mut self, predictions: &mut Predictions, rows: &[usize]) {
        let (batch, formula) = (self.batch, predictions.formula());
        let left = formula.and_then(|formula| self.grade_from_memory(formula, rows));
        let (rows, mut done, mut wasted) = (left.as_deref().unwrap_or(rows), 0, 0);
        predictions.outcomes(batch.inputs(), batch.len(), rows, Runs::Open, &mut |outcomes| {
            done += outcomes.rows.len();
            wasted = if outcomes.parts.is_err() { wasted + outcomes.work } else { 0 };

            for (reading, row) in outcomes.rows.iter().enumerate() {
                match &outcomes.parts {
                    Ok(parts) => _ = self.grade_reading(*row, &[(parts, reading)], false),
                    Err(limit) => self.refuse(*row, NoAnswer::refusal(*limit)),
                }
            }
            if let Some(formula) = formula {
                self.pool_waiting(formula, &outcomes.rows);
            }
            wasted < WASTED_WORK
        });
        for row in &rows[done..] {
            self.refuse(*row, NoAnswer::refusal(NOT_TRIED));
        }
    }

    /// The throws of all these rows are followed together if they can be, and otherwise row by row.
    fn pool_waiting(&mut self, formula: &Compiled, rows: &[usize]) {
        if self.to_pool.is_empty() {
            return;
        }
        let batch = self.batch;
        let together = formula.throws(batch.inputs(), batch.len(), rows);
        for value in std::mem::take(&mut self.to_pool) {
            match &together {
                Some(parts) => {
                    self.pool(value, Some(&[(parts, rows.partition_point(|row| *row < value.row))]))
                }
                None => match formula.throws(batch.inputs(), batch.len(), &[value.row]) {
                    Some(parts) => self.pool(value, Some(&[(&parts, 0)])),
                    None => self.pool(value, None),
                },
            }
        }
    }

    /// The quick way, for whole numbers seen of one output with one kind of draw. Returns the rows that it leaves.
    fn grade_from_memory(&mut self, formula: &Compiled, rows: &[usize]) -> Option<Vec<usize>> {
        let (batch, [drawing]) = (self.batch, &self.drawing[..]) else { return None };
        if drawing.any == drawing.random || self.graded.model != Model::Exact {
            return None;
        }
        let seen = batch.observed()[0].wholes()?;
        let likeness = formula.likeness(batch.inputs(), batch.len())?;
        let mut memory = formula.memories.lock().ok()?.pop().unwrap_or_default();
        let (places, fresh) = memory.places(&likeness, rows);
        let mut next = memory.known.len() - fresh.len();
        formula.outcomes(batch.inputs(), batch.len(), &fresh, Runs::Open, &mut |outcomes| {
            memory.learn(next, &outcomes);
            next += outcomes.rows.len();
            outcomes.parts.is_ok()
        });
        let mut left = Vec::new();
        for (&row, &place) in rows.iter().zip(&places) {
            if memory.known[place]
                .as_mut()
                .and_then(|known| self.grade_known(row, seen[row], known))
                .is_none()
            {
                left.push(row);
            }
        }
        for place in places {
            if let (Some(known), Some(evidence)) =
                (&mut memory.known[place], &mut self.graded.likelihood.evidence[0])
                && known.times > 0.0
            {
                evidence.expect(&known.distribution, &known.slicing, std::mem::take(&mut known.times));
            }
        }
        if let Ok(mut unused) = formula.memories.lock() {
            unused.push(memory);
        }
        Some(left)
    }

    fn grade_hidden(&mut self, row: usize, hidden: &Hidden) {
        if let Some(limit) = hidden.refusal {
            return self.refuse(row, NoAnswer::refusal(limit));
        }
        let each = hidden
            .outcomes
            .iter()
            .filter_map(|own| Some(worlds_of(own.parts.as_ref().ok()?, own.rows.len())));
        if let Some(world) = self.grade_reading(row, &each.flatten().collect::<Vec<_>>(), true) {
            self.drawn.combinations.insert(row, hidden.combinations[world]);
        }
        let throws: Option<Vec<_>> = hidden.throws.iter().map(Option::as_ref).collect();
        let worlds = throws.map(|throws| {
            throws.iter().flat_map(|(parts, count)| worlds_of(parts, *count)).collect::<Vec<_>>()
        });
        for value in std::mem::take(&mut self.to_pool) {
            self.pool(value, worlds.as_deref());
        }
    }
}
