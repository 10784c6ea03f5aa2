//! Judging each reading by its outcomes: which one is nearest, what else was possible, and how likely the value seen was.

use super::compiled::CompiledFormula;
use super::distribution_cache::{CachedDistribution, DistributionCache};
use super::graded::{DrawDetails, GradedBatch};
use super::grades::Grade;
use super::predictions::Predictions;
use super::seen::{Predicted, Seen};
use super::set_aside::Aside;
use super::surprise::{Logarithms, nearest_and_bits};
use super::target::Target;
use crate::base::limits::TOO_UNLIKELY;
use crate::base::no_answer::NoAnswer;
use crate::columns::Batch;
use crate::formula::{DrawKind, ReadingOutcomes, Runs, Throw, Values, locate_result};
use crate::number::{Number, NumberModel};
use crate::odds::{Distribution, EventCounts, OddsClaim, Pooled, SeenValue, Slicing, Spread, ValuesByThrow};
use crate::schema::{Schema, Tolerance};

/// The cache is used only for a suite with one output, which is this one.
const ONLY_OUTPUT: usize = 0;

pub(super) struct DrawGrader<'a> {
    pub batch: &'a Batch,
    graded: &'a mut GradedBatch,
    tolerances: Vec<&'a Tolerance>,
    /// The order in which outputs are charged their surprise. It goes by name, so that rearranging the config changes
    /// no snapshot.
    outputs_by_name: Vec<usize>,
    /// The kinds of draw that each output depends on.
    draw_kinds: Vec<DrawKind>,
    /// Indexed by output, then by row.
    predicted: Vec<Vec<Predicted>>,
    details: DrawDetails,
    values_to_pool: Vec<ValueToPool>,
    logarithms: Logarithms,
    current: CurrentReading,
}

/// Working space for the reading being graded, which is used again for the next. Each list is indexed by output.
struct CurrentReading {
    targets: Vec<Option<Target>>,
    predicted: Vec<Predicted>,
    bits: Vec<f64>,
    distribution: Distribution,
}

/// Whether a reading has a hidden input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    AllKnown,
    SomeHidden,
}

/// A value that depends both on dice and on something that was not seen. Its odds can be tested only once the throws
/// of the dice have been worked out, as `odds::pooling` explains.
#[derive(Clone, Copy)]
pub(super) struct ValueToPool {
    pub row: usize,
    output: usize,
    /// This is false for a miss or a bound.
    tests_odds: bool,
}

impl<'a> DrawGrader<'a> {
    pub fn new(
        predictions: &Predictions,
        schema: &'a Schema,
        batch: &'a Batch,
        graded: &'a mut GradedBatch,
    ) -> Self {
        let outputs = schema.outputs.len();
        let mut outputs_by_name: Vec<usize> = (0..outputs).collect();
        outputs_by_name.sort_by_key(|output| &schema.outputs[*output].field.name);
        let draw_kinds: Vec<DrawKind> = match predictions.formula() {
            Some(formula) => (0..outputs).map(|output| formula.drawing(output)).collect(),
            None => vec![DrawKind::default(); outputs],
        };
        graded.likelihood.event_counts =
            draw_kinds.iter().map(|kinds| kinds.random.then(EventCounts::default)).collect();
        graded.likelihood.has_draws = draw_kinds.iter().any(|kinds| kinds.draws());
        Self {
            batch,
            graded,
            tolerances: schema.outputs.iter().map(|output| &output.tolerance).collect(),
            outputs_by_name,
            draw_kinds,
            predicted: vec![vec![Ok(Number::ZERO); batch.len()]; outputs],
            details: DrawDetails::new(outputs, batch.len()),
            values_to_pool: Vec::new(),
            logarithms: Logarithms::default(),
            current: CurrentReading {
                targets: vec![None; outputs],
                predicted: vec![Ok(Number::ZERO); outputs],
                bits: vec![0.0; outputs],
                distribution: Distribution::default(),
            },
        }
    }

    /// Stores the predictions and the details of the draws in the graded batch.
    pub fn finish(self) {
        self.graded.predicted = self.predicted.into_iter().map(Values::packed).collect();
        self.graded.draws = Some(self.details);
    }

    pub fn has_random_draws(&self) -> bool {
        self.draw_kinds.iter().any(|kinds| kinds.random)
    }

    /// Sets a row aside for going over a limit.
    pub fn refuse(&mut self, row: usize, limit: NoAnswer) {
        self.graded.set_aside.0.insert(row, Aside::Refused(limit));
    }

    pub fn set_best_combination(&mut self, row: usize, combination: u64) {
        self.details.best_combinations.insert(row, combination);
    }

    /// Grades one reading, and returns the index of the world that matches it best, or `None` if it is refused.
    pub fn grade_reading(&mut self, row: usize, worlds: &[ReadingOutcomes], inputs: Inputs) -> Option<usize> {
        for (target, column) in self.current.targets.iter_mut().zip(self.batch.observed()) {
            *target = Target::new(&column.get(row), self.graded.model);
        }
        let seen = Seen { targets: &self.current.targets, tolerances: &self.tolerances };
        let best_world = seen.predict(worlds, &mut self.current.predicted);
        if let Some(limit) = seen.refusal(worlds) {
            self.refuse(row, limit);
            return None;
        }
        if self.may_need_untried_successes(worlds) {
            self.refuse(row, NoAnswer::refusal(TOO_UNLIKELY));
            return None;
        }
        seen.surprise(worlds, &self.current.predicted, &self.outputs_by_name, &mut self.current.bits);

        let (parts, reading) = worlds[0];
        let has_choice = inputs == Inputs::SomeHidden || parts.iter().any(|part| part.has_choice(reading));
        self.details.has_choice[row] = has_choice;
        self.graded.likelihood.has_draws |= has_choice;
        let times = self.batch.times(row);
        for output in 0..self.current.targets.len() {
            let bits = self.current.bits[output];
            self.details.bits[output][row] = bits;
            self.graded.likelihood.surprise += times as f64 * bits;
            if has_choice {
                self.record_spread_and_odds(row, output, worlds);
            }
            std::mem::swap(&mut self.predicted[output][row], &mut self.current.predicted[output]);
        }
        Some(best_world)
    }

    /// Whether a value misses while the least likely counts of a `successes` were not tried. One of those might match.
    fn may_need_untried_successes(&self, worlds: &[ReadingOutcomes]) -> bool {
        let has_untried_counts = |output| {
            worlds.iter().any(|(parts, reading)| {
                locate_result(parts, output)
                    .is_some_and(|(part, _)| part.caveats[*reading].skips_unlikely_values)
            })
        };
        let misses = |output: usize| match (&self.current.targets[output], &self.current.predicted[output]) {
            (Some(target), Ok(predicted)) => !target.is_hit_by(predicted),
            _ => false,
        };
        (0..self.current.targets.len()).any(|output| has_untried_counts(output) && misses(output))
    }

    /// Records which values were possible for one output of the current reading, and what its value says of the odds.
    fn record_spread_and_odds(&mut self, row: usize, output: usize, worlds: &[ReadingOutcomes]) {
        let (Some(target), Ok(predicted)) = (&self.current.targets[output], &self.current.predicted[output])
        else {
            return;
        };
        self.current.distribution.fill(worlds, output);
        let distribution = &self.current.distribution;
        let is_midway = distribution.is_midway(predicted, target.nearest(predicted));
        self.details.spreads[output][row] =
            distribution.spread().map(|spread| Spread { is_midway, ..spread });

        let Some(counts) = &mut self.graded.likelihood.event_counts[output] else { return };
        let has_several_worlds = worlds.len() > 1;
        let may_use_any = self.draw_kinds[output].any;
        // With an `any` or a hidden input, a draw with no answer may only show that some unseen value is ruled out.
        if let Some(cause) = &distribution.error
            && !may_use_any
            && !has_several_worlds
        {
            self.graded.likelihood.unanswered.get_or_insert_with(|| cause.clone());
            counts.has_unanswered_draws = true;
        }

        let times = self.batch.times(row);
        let code = code_of_value_seen(target, distribution);
        if code.is_none() && target.grade(predicted, self.tolerances[output]) != Grade::Failed {
            counts.unsure_tries += times as f64;
        }
        if has_several_worlds || (may_use_any && any_had_choice(worlds[0], output)) {
            self.values_to_pool.push(ValueToPool { row, output, tests_odds: code.is_some() });
        } else if let Some(code) = code {
            let slicing = &Slicing::of(distribution);
            counts.record(&SeenValue {
                distribution,
                slicing,
                code,
                times,
                inputs: self.batch.inputs(),
                row,
            });
        }
    }

    /// The values that have been waiting since the last call. Each must be given to [`Self::pool`].
    pub fn take_values_to_pool(&mut self) -> Vec<ValueToPool> {
        std::mem::take(&mut self.values_to_pool)
    }

    /// Records the claim about a value that was waiting for its throws, and what the value says of the odds. `worlds` is
    /// `None` if the dice can fall in too many ways to follow, and the row is then left out of the odds.
    pub fn pool(&mut self, value: ValueToPool, worlds: Option<&[ReadingOutcomes<Throw>]>) {
        let ValueToPool { row, output, tests_odds } = value;
        let by_throw = worlds.and_then(|worlds| ValuesByThrow::new(worlds, output));
        let claim = by_throw.as_ref().map_or(OddsClaim::SomeOdds { open: None }, ValuesByThrow::claim);
        self.details.pooled_claims.insert((output, row), claim);
        if !tests_odds {
            return;
        }
        let Some(counts) = &mut self.graded.likelihood.event_counts[output] else { return };
        // The value is no miss, so the prediction is the value seen.
        let Ok(seen) = &self.predicted[output][row] else { return };
        match by_throw.map_or(Pooled::Untestable, |by_throw| by_throw.pool(seen)) {
            Pooled::NotRandom => {}
            Pooled::Untestable => counts.rows_left_out += 1,
            Pooled::Classes { distribution, seen_class } => counts.record_class(&SeenValue {
                distribution: &distribution,
                slicing: &Slicing::of(&distribution),
                code: seen_class,
                times: self.batch.times(row),
                inputs: self.batch.inputs(),
                row,
            }),
        }
    }

    /// Grades rows the quick way, from distributions that are kept from one batch to the next. Returns the rows that
    /// are still to be graded, or `None` if the quick way cannot be used at all.
    ///
    /// It needs exact numbers, a single output with a single kind of draw, and whole numbers as the values seen.
    pub fn grade_from_cache(&mut self, formula: &CompiledFormula, rows: &[usize]) -> Option<Vec<usize>> {
        let batch = self.batch;
        let [kinds] = self.draw_kinds[..] else { return None };
        let has_one_kind_of_draw = kinds.any != kinds.random;
        if !has_one_kind_of_draw || self.graded.model != NumberModel::Exact {
            return None;
        }
        let seen = batch.observed()[ONLY_OUTPUT].wholes()?;
        let keys = formula.cache_keys(batch.inputs(), batch.len())?;
        let mut cache = formula.idle_caches.lock().ok()?.pop().unwrap_or_default();

        let slots = cache.assign_slots(&keys, rows);
        let mut next_slot = slots.first_new;
        formula.outcomes(batch.inputs(), batch.len(), &slots.new_rows, Runs::Open, &mut |outcomes| {
            cache.store(next_slot, &outcomes);
            next_slot += outcomes.rows.len();
            outcomes.parts.is_ok()
        });
        let mut rows_left = Vec::new();
        for (&row, &slot) in rows.iter().zip(&slots.of_rows) {
            let is_graded =
                cache.get(slot).is_some_and(|cached| self.try_grade_cached(row, seen[row], cached));
            if !is_graded {
                rows_left.push(row);
            }
        }
        self.record_expected_counts(&mut cache, &slots.of_rows);

        if let Ok(mut idle_caches) = formula.idle_caches.lock() {
            idle_caches.push(cache);
        }
        Some(rows_left)
    }

    /// Grades one row from its distribution alone, and returns whether that could be done.
    #[inline]
    fn try_grade_cached(&mut self, row: usize, seen: i64, cached: &mut CachedDistribution) -> bool {
        let CachedDistribution { distribution, slicing, spread, pending_times } = cached;
        let Some((nearest, bits)) = nearest_and_bits(distribution, seen, &mut self.logarithms) else {
            return false;
        };
        let times = self.batch.times(row);
        self.predicted[ONLY_OUTPUT][row] = Ok(nearest.into());
        self.details.bits[ONLY_OUTPUT][row] = bits;
        self.graded.likelihood.surprise += times as f64 * bits;

        let Some(spread) = spread else { return true };
        let is_midway = nearest != seen && distribution.is_midway(&nearest.into(), &seen.into());
        self.details.has_choice[row] = true;
        self.details.spreads[ONLY_OUTPUT][row] = Some(Spread { is_midway, ..spread.clone() });

        if let Some(counts) = &mut self.graded.likelihood.event_counts[ONLY_OUTPUT] {
            if nearest == seen {
                let inputs = self.batch.inputs();
                counts.record_seen(&SeenValue { distribution, slicing, code: seen, times, inputs, row });
                *pending_times += times as f64;
            } else if self.tolerances[ONLY_OUTPUT].allows(&seen.into(), None, &nearest.into()) {
                counts.unsure_tries += times as f64;
            }
        }
        true
    }

    /// Records what was expected of the rows just graded from these slots, once for each distribution.
    fn record_expected_counts(&mut self, cache: &mut DistributionCache, slots: &[usize]) {
        let Some(counts) = &mut self.graded.likelihood.event_counts[ONLY_OUTPUT] else { return };
        for &slot in slots {
            if let Some(cached) = cache.get(slot)
                && cached.pending_times > 0.0
            {
                let times = std::mem::take(&mut cached.pending_times);
                counts.record_expected(&cached.distribution, &cached.slicing, times);
            }
        }
    }
}

/// The code of the value seen, or `None` if that is impossible or stands for several values.
fn code_of_value_seen(target: &Target, distribution: &Distribution) -> Option<i64> {
    let value = match target.value() {
        Some(value) => value,
        None if distribution.is_whole() => target.displayed_whole()?,
        None => return None,
    };
    distribution.code_of(value)
}

/// Whether an `any` among the output's draws had several values to choose from in this world.
fn any_had_choice((parts, reading): ReadingOutcomes, output: usize) -> bool {
    locate_result(parts, output).is_some_and(|(part, _)| part.caveats[reading].has_any)
}
