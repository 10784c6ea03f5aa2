//! Predictions where a reading may have several: each row's nearest draw, what else was possible, and how likely it was.

use super::compiled::Predictions;
use super::condition::Condition;
use super::graded::{Drawn, Graded};
use super::hidden::DrawnInputs;
use super::nearest::{Predicted, Seen};
use super::questions::{Question, questions};
use super::selection::Aside;
use super::target::Target;
use crate::base::limits::{
    DRAWS, NOT_TRIED, OPERATIONS_OVER_DRAWS, TOO_MANY_DRAWS, TOO_MUCH_DRAWING, TOO_UNLIKELY,
};
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use crate::formula::{Drawing, Outcomes, Part, Runs, Throw, Values, World, locate};
use crate::number::Number;
use crate::odds::{Distribution, Evidence, Pooled, Trial, pooled};
use crate::schema::{Schema, Tolerance};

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

struct Grader<'a> {
    batch: &'a Batch,
    graded: &'a mut Graded,
    tolerances: Vec<&'a Tolerance>,
    /// The outputs by name, so that rearranging the config changes no snapshot.
    order: Vec<usize>,
    /// For each output.
    drawing: Vec<Drawing>,
    /// By output, then row.
    predicted: Vec<Vec<Predicted>>,
    drawn: Drawn,
    /// Room for the reading in hand.
    targets: Vec<Option<Target>>,
    own_predicted: Vec<Predicted>,
    own_bits: Vec<f64>,
    distribution: Distribution,
    /// The row and output of each value that waits to be pooled.
    to_pool: Vec<(usize, usize)>,
}

pub(super) fn grade_draws(
    mut predictions: Predictions,
    applies: Option<&Condition>,
    schema: &Schema,
    batch: &Batch,
    graded: &mut Graded,
) {
    let rows = graded.aside.rows(batch.len());
    let (mut grader, mut hidden) = (Grader::new(&predictions, schema, batch, graded), Hidden::default());
    questions(schema, applies, batch.inputs(), &rows, &mut |question| {
        match question {
            Question::Plain(rows) => grader.grade_plain(&mut predictions, rows),
            Question::TooManyDraws(row) => grader.refuse(row, NoAnswer::refusal(TOO_MANY_DRAWS)),
            Question::Hidden { row, drawn, is_last } => {
                hidden.ask(&mut predictions, drawn, grader.drawing.iter().any(|drawing| drawing.random));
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

impl<'a> Grader<'a> {
    fn new(predictions: &Predictions, schema: &'a Schema, batch: &'a Batch, graded: &'a mut Graded) -> Self {
        let outputs = schema.outputs.len();
        let mut order: Vec<usize> = (0..outputs).collect();
        order.sort_by_key(|output| &schema.outputs[*output].field.name);
        let drawing: Vec<Drawing> = (0..outputs)
            .map(|output| predictions.formula().map(|formula| formula.drawing(output)).unwrap_or_default())
            .collect();
        graded.likelihood.evidence =
            drawing.iter().map(|drawing| drawing.random.then(Evidence::default)).collect();
        graded.likelihood.has_draws = drawing.iter().any(|drawing| drawing.draws());
        Self {
            batch,
            graded,
            tolerances: schema.outputs.iter().map(|output| &output.tolerance).collect(),
            order,
            drawing,
            predicted: vec![vec![Ok(Number::ZERO); batch.len()]; outputs],
            drawn: Drawn::new(outputs, batch.len()),
            targets: vec![None; outputs],
            own_predicted: vec![Ok(Number::ZERO); outputs],
            own_bits: vec![0.0; outputs],
            distribution: Distribution::default(),
            to_pool: Vec::new(),
        }
    }

    fn refuse(&mut self, row: usize, limit: NoAnswer) {
        self.graded.aside.0.insert(row, Aside::Refused(limit));
    }

    fn grade_plain(&mut self, predictions: &mut Predictions, rows: &[usize]) {
        let (batch, formula) = (self.batch, predictions.formula());
        let (mut done, mut wasted) = (0, 0);
        predictions.outcomes(batch.inputs(), batch.len(), rows, Runs::Open, &mut |outcomes| {
            done += outcomes.rows.len();
            wasted = if outcomes.parts.is_err() { wasted + outcomes.work } else { 0 };
            for (reading, row) in outcomes.rows.iter().enumerate() {
                match &outcomes.parts {
                    Ok(parts) => _ = self.grade_reading(*row, &[(parts, reading)], false),
                    Err(limit) => self.refuse(*row, NoAnswer::refusal(*limit)),
                }
            }
            if let (Some(formula), false) = (formula, self.to_pool.is_empty()) {
                let throws = formula.throws(batch.inputs(), batch.len(), &outcomes.rows);
                for (row, output) in std::mem::take(&mut self.to_pool) {
                    let reading = outcomes.rows.partition_point(|own| *own < row);
                    self.pool(
                        row,
                        output,
                        throws.as_deref().map(|parts| [(parts, reading)]).as_ref().map(|own| &own[..]),
                    );
                }
            }
            wasted < WASTED_WORK
        });
        for row in &rows[done..] {
            self.refuse(*row, NoAnswer::refusal(NOT_TRIED));
        }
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
        for (row, output) in std::mem::take(&mut self.to_pool) {
            self.pool(row, output, worlds.as_deref());
        }
    }

    /// Returns the index of the world that serves it best; none if it is refused.
    fn grade_reading(&mut self, row: usize, worlds: &[World], has_hidden_input: bool) -> Option<usize> {
        for (target, column) in self.targets.iter_mut().zip(self.batch.observed()) {
            *target = Target::new(&column.get(row), self.graded.model);
        }
        let seen = Seen { targets: &self.targets, tolerances: &self.tolerances };
        let best = seen.predict(worlds, &mut self.own_predicted);
        if let Some(limit) = seen.refusal(worlds).or_else(|| self.misses_what_was_cut(worlds)) {
            self.refuse(row, limit);
            return None;
        }
        seen.surprise(worlds, &self.own_predicted, &self.order, &mut self.own_bits);
        let times = self.batch.times(row);
        let has_choice = |part: &Part, reading| {
            let lanes = part.lanes(reading);
            lanes.len() > 1 || (0..part.columns.len()).any(|column| part.run(column, lanes.start).is_some())
        };
        self.drawn.rows[row] =
            has_hidden_input || worlds[0].0.iter().any(|part| has_choice(part, worlds[0].1));
        self.graded.likelihood.has_draws |= self.drawn.rows[row];
        for output in 0..self.targets.len() {
            self.drawn.bits[output][row] = self.own_bits[output];
            self.graded.likelihood.surprise += times as f64 * self.own_bits[output];
            if self.drawn.rows[row] {
                self.note_spread(row, output, worlds);
            }
            std::mem::swap(&mut self.predicted[output][row], &mut self.own_predicted[output]);
        }
        Some(best)
    }

    /// A value that the likely successes do not give may come from an unlikely number of them.
    fn misses_what_was_cut(&self, worlds: &[World]) -> Option<NoAnswer> {
        let is_cut = |output| {
            worlds.iter().any(|(parts, reading)| {
                locate(parts, output).is_some_and(|(part, _)| part.caveats[*reading].is_cut)
            })
        };
        let misses = |output: usize| match (&self.targets[output], &self.own_predicted[output]) {
            (Some(target), Ok(predicted)) => !target.holds(predicted),
            _ => false,
        };
        (0..self.targets.len())
            .any(|output| is_cut(output) && misses(output))
            .then(|| NoAnswer::refusal(TOO_UNLIKELY))
    }

    /// Notes what was possible, and what the value says of the odds.
    fn note_spread(&mut self, row: usize, output: usize, worlds: &[World]) {
        let (Some(target), Ok(predicted)) = (&self.targets[output], &self.own_predicted[output]) else {
            return;
        };
        self.distribution.fill(worlds, output);
        self.drawn.spreads[output][row] = self.distribution.spread(predicted, target.nearest(predicted));
        let Some(evidence) = &mut self.graded.likelihood.evidence[output] else { return };
        let Some(seen) = target.value().and_then(|value| self.distribution.code_of(value)) else { return };
        let has_any = locate(worlds[0].0, output).is_some_and(|(part, _)| part.caveats[worlds[0].1].has_any);
        if worlds.len() > 1 || (has_any && self.drawing[output].any) {
            return self.to_pool.push((row, output));
        }
        let (times, inputs) = (self.batch.times(row), self.batch.inputs());
        evidence.note(&Trial {
            distribution: &self.distribution,
            seen,
            is_pooled: false,
            times,
            inputs,
            row,
        });
    }

    /// With no worlds, the throws were too many.
    fn pool(&mut self, row: usize, output: usize, worlds: Option<&[World<Throw>]>) {
        let (Some(evidence), Ok(seen)) =
            (&mut self.graded.likelihood.evidence[output], &self.predicted[output][row])
        else {
            return;
        };
        match worlds.map_or(Pooled::Unknown, |worlds| pooled(worlds, output, seen)) {
            Pooled::NotRandom => {}
            Pooled::Unknown => evidence.left_out += 1,
            Pooled::Classes(distribution, seen) => {
                let (times, inputs) = (self.batch.times(row), self.batch.inputs());
                evidence.note(&Trial {
                    distribution: &distribution,
                    seen,
                    is_pooled: true,
                    times,
                    inputs,
                    row,
                });
            }
        }
    }
}
