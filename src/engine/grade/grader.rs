//! One reading against its outcomes: its nearest draw, what else was possible, and how likely it was.

use super::compiled::Predictions;
use super::graded::{Drawn, Graded};
use super::grades::Grade;
use super::memory::Known;
use super::nearest::{Predicted, Seen};
use super::selection::Aside;
use super::surprise::{Logarithms, judge_whole};
use super::target::Target;
use crate::base::limits::TOO_UNLIKELY;
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use crate::formula::{Drawing, Throw, World, locate};
use crate::number::Number;
use crate::odds::{Claim, Distribution, EventCounts, Pooled, Slicing, Spread, Throws, Trial};
use crate::schema::{Schema, Tolerance};

pub(super) struct Grader<'a> {
    pub batch: &'a Batch,
    pub graded: &'a mut Graded,
    tolerances: Vec<&'a Tolerance>,
    /// The outputs by name, so that rearranging the config changes no snapshot.
    order: Vec<usize>,
    /// For each output.
    pub drawing: Vec<Drawing>,
    /// By output, then row.
    pub predicted: Vec<Vec<Predicted>>,
    pub drawn: Drawn,
    /// Room for the reading in hand.
    targets: Vec<Option<Target>>,
    own_predicted: Vec<Predicted>,
    own_bits: Vec<f64>,
    distribution: Distribution,
    logarithms: Logarithms,
    pub to_pool: Vec<Unpooled>,
}

/// A value that depends both on dice and on something that was not seen. It waits for the throws to be followed.
#[derive(Clone, Copy)]
pub(super) struct Unpooled {
    pub row: usize,
    output: usize,
    /// False for a miss or a bound.
    tests_odds: bool,
}

impl<'a> Grader<'a> {
    pub fn new(
        predictions: &Predictions,
        schema: &'a Schema,
        batch: &'a Batch,
        graded: &'a mut Graded,
    ) -> Self {
        let outputs = schema.outputs.len();
        let mut order: Vec<usize> = (0..outputs).collect();
        order.sort_by_key(|output| &schema.outputs[*output].field.name);
        let drawing: Vec<Drawing> = (0..outputs)
            .map(|output| predictions.formula().map(|formula| formula.drawing(output)).unwrap_or_default())
            .collect();
        graded.likelihood.evidence =
            drawing.iter().map(|drawing| drawing.random.then(EventCounts::default)).collect();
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
            logarithms: Logarithms::default(),
            to_pool: Vec::new(),
        }
    }

    pub fn refuse(&mut self, row: usize, limit: NoAnswer) {
        self.graded.aside.0.insert(row, Aside::Refused(limit));
    }

    /// None where the distribution alone does not tell.
    #[inline]
    pub fn grade_known(&mut self, row: usize, seen: i64, known: &mut Known) -> Option<()> {
        let (Known { distribution, slicing, .. }, times) = (&*known, self.batch.times(row));
        let (nearest, bits) = judge_whole(distribution, seen, &mut self.logarithms)?;
        (self.predicted[0][row], self.drawn.bits[0][row]) = (Ok(nearest.into()), bits);
        self.graded.likelihood.surprise += times as f64 * bits;
        let Some(spread) = &known.spread else { return Some(()) };
        self.drawn.rows[row] = true;
        self.drawn.spreads[0][row] = Some(Spread {
            is_midway: nearest != seen && distribution.is_midway(&nearest.into(), &seen.into()),
            ..spread.clone()
        });
        match &mut self.graded.likelihood.evidence[0] {
            Some(evidence) if nearest == seen => {
                evidence.see(&Trial { distribution, slicing, seen, times, inputs: self.batch.inputs(), row });
                known.times += times as f64;
            }
            Some(evidence) if self.tolerances[0].allows(&seen.into(), None, &nearest.into()) => {
                evidence.unsure += times as f64
            }
            _ => {}
        }
        Some(())
    }

    /// Returns the index of the world that serves it best; none if it is refused.
    pub fn grade_reading(&mut self, row: usize, worlds: &[World], has_hidden_input: bool) -> Option<usize> {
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

        self.drawn.rows[row] =
            has_hidden_input || worlds[0].0.iter().any(|part| part.has_choice(worlds[0].1));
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
        self.drawn.spreads[output][row] =
            self.distribution.spread(self.distribution.is_midway(predicted, target.nearest(predicted)));
        let Some(evidence) = &mut self.graded.likelihood.evidence[output] else { return };
        if let Some(cause) = &self.distribution.error
            && !self.drawing[output].any
            && worlds.len() == 1
        {
            self.graded.likelihood.unanswered.get_or_insert_with(|| cause.clone());
            evidence.has_unanswered_draws = true;
        }
        let value = target.value().or(target.displayed_whole().filter(|_| self.distribution.is_whole()));
        let seen = value.and_then(|value| self.distribution.code_of(value));
        if seen.is_none() && target.grade(predicted, self.tolerances[output]) != Grade::Failed {
            evidence.unsure += self.batch.times(row) as f64;
        }
        let has_any = locate(worlds[0].0, output).is_some_and(|(part, _)| part.caveats[worlds[0].1].has_any);
        if worlds.len() > 1 || (has_any && self.drawing[output].any) {
            return self.to_pool.push(Unpooled { row, output, tests_odds: seen.is_some() });
        }
        let Some(seen) = seen else { return };
        let (times, inputs) = (self.batch.times(row), self.batch.inputs());
        evidence.note(&Trial {
            distribution: &self.distribution,
            slicing: &Slicing::of(&self.distribution),
            seen,
            times,
            inputs,
            row,
        });
    }

    /// `worlds` is none where the dice could fall in too many ways to follow. The row is then left out.
    pub fn pool(&mut self, Unpooled { row, output, tests_odds }: Unpooled, worlds: Option<&[World<Throw>]>) {
        let throws = worlds.and_then(|worlds| Throws::new(worlds, output));
        let claim = throws.as_ref().map_or(Claim::Part { open: None }, Throws::claim);
        self.drawn.mixed_claims.insert((output, row), claim);
        if !tests_odds {
            return;
        }
        let (Some(evidence), Ok(seen)) =
            (&mut self.graded.likelihood.evidence[output], &self.predicted[output][row])
        else {
            return;
        };
        match throws.map_or(Pooled::Unknown, |throws| throws.pooled(seen)) {
            Pooled::NotRandom => {}
            Pooled::Unknown => evidence.left_out += 1,
            Pooled::Classes(distribution, seen) => {
                let (times, inputs) = (self.batch.times(row), self.batch.inputs());
                evidence.note_pooled(&Trial {
                    distribution: &distribution,
                    slicing: &Slicing::of(&distribution),
                    seen,
                    times,
                    inputs,
                    row,
                });
            }
        }
    }
}
