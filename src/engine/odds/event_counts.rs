//! What the readings say about one output's odds: how often each of some events happened, and how often it should have.
//!
//! The events are fixed before any value is looked at. The counts only add up, so batches can be counted separately.

use super::by_input::FrequencyByInput;
use super::distribution::Distribution;
use super::frequency::Frequency;
use super::miss_rate::MissRate;
use super::slicing::{SLICES, Slicing};
use crate::columns::Column;
use crate::number::{Binomial, Number};
use rustc_hash::FxHashMap;

/// With more different values than this, no value is counted by itself.
const MAX_VALUES_COUNTED: usize = 256;

/// The value that one reading saw, which its distribution allows.
pub struct SeenValue<'a> {
    pub distribution: &'a Distribution,
    pub slicing: &'a Slicing,
    /// The value's code in the distribution.
    pub code: i64,
    /// How many identical readings the row stands for.
    pub times: u64,
    /// The inputs of the reading's batch, and the reading's row in them.
    pub inputs: &'a [Column],
    pub row: usize,
}

/// A [`Frequency`] without its tries, which are the same for many events.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrences {
    pub seen: f64,
    pub expected: f64,
}

impl Occurrences {
    #[inline]
    pub fn add(&mut self, more: Self) {
        self.seen += more.seen;
        self.expected += more.expected;
    }
}

#[derive(Clone, Debug, Default)]
pub struct EventCounts {
    /// A reading is one try, except that a reading of `successes` is as many tries as that makes.
    pub(super) tries: f64,
    /// For readings of `successes`: how many of their tries succeeded.
    pub(super) successes: Frequency,
    /// For readings of `successes`: how many lay more than a standard deviation from their mean.
    pub(super) far_from_mean: Frequency,
    /// Whether some reading had more than two possible values.
    pub(super) has_many_values: bool,
    /// How often the value was the lowest possible.
    pub(super) lowest: Occurrences,
    /// How often the value was the highest possible.
    pub(super) highest: Occurrences,
    pub(super) by_slice: [Occurrences; SLICES],
    pub(super) by_value: FxHashMap<Number, Occurrences>,
    /// Whether `by_value` is to be ignored, because the values are too many or the codes stand for classes of values.
    pub(super) skips_values: bool,
    /// The least [`Distribution::tail`] of any value seen, which is that of the furthest outlier.
    pub(super) smallest_tail: Option<f64>,
    /// For each input, how often the value was high, by the value of that input. A high value is one in the upper half
    /// of the slices, or a success.
    pub(super) high_by_input: Vec<FrequencyByInput>,
    /// How many rows were left out, because their chances depend on something that was not seen.
    pub rows_left_out: u64,
    /// How many tries gave a bound or a lenient miss. Whether a try does so may depend on how the dice fell.
    pub unsure_tries: f64,
    /// The misses among the values that were drawn or missed.
    pub miss_rate: MissRate,
    /// Whether some random draw has no answer, though others of its reading have.
    pub has_unanswered_draws: bool,
}

impl EventCounts {
    /// No counts at all, since this many rows were all left out.
    pub fn all_left_out(rows: u64) -> Self {
        Self { rows_left_out: rows, ..Self::default() }
    }

    pub fn record(&mut self, value: &SeenValue) {
        self.record_expected(value.distribution, value.slicing, value.times as f64);
        self.record_seen(value);
    }

    /// As `record`, for a distribution whose codes stand for classes of values.
    pub fn record_class(&mut self, class: &SeenValue) {
        self.skips_values = true;
        self.record(class);
    }

    /// The half of `record` that does not depend on the value seen. It can be done at once for all the readings that
    /// have the same distribution.
    pub fn record_expected(&mut self, distribution: &Distribution, slicing: &Slicing, times: f64) {
        if distribution.is_successes() {
            return;
        }
        let Some((lowest, highest)) = distribution.outer_runs() else { return };
        self.lowest.expected += times * lowest.chance_each;
        self.highest.expected += times * highest.chance_each;
        for (slice, chance) in self.by_slice.iter_mut().zip(&slicing.chances) {
            slice.expected += times * chance;
        }
        self.record_expected_values(distribution, times);
    }

    fn record_expected_values(&mut self, distribution: &Distribution, times: f64) {
        if self.has_many_values && self.skips_values {
            return;
        }
        let count = distribution.count();
        self.has_many_values |= count > 2;
        self.skips_values |= count > MAX_VALUES_COUNTED as u64 || self.by_value.len() > MAX_VALUES_COUNTED;
        if !self.skips_values {
            for (value, chance) in distribution.values() {
                self.by_value.entry(value).or_default().expected += times * chance;
            }
        }
    }

    /// The half of `record` that depends on the value seen.
    #[inline]
    pub fn record_seen(&mut self, value: &SeenValue) {
        let times = value.times as f64;
        let high = if let Some(binomial) = value.distribution.successes {
            self.record_successes(binomial, value.code as u64, times)
        } else if let Some((lowest, highest)) = value.distribution.outer_runs() {
            self.lowest.seen += if value.code == lowest.first { times } else { 0.0 };
            self.highest.seen += if value.code == highest.last { times } else { 0.0 };
            self.record_slice_and_value(value, times)
        } else {
            // The only possible value says nothing about odds.
            return;
        };
        self.tries += high.tries;
        self.high_by_input.resize_with(value.inputs.len(), FrequencyByInput::default);
        for (by_input, column) in self.high_by_input.iter_mut().zip(value.inputs) {
            by_input.record(column, value.row, high);
        }
    }

    /// Returns the reading's frequency of a value in the upper half of the slices.
    #[inline]
    fn record_slice_and_value(&mut self, value: &SeenValue, times: f64) -> Frequency {
        let SeenValue { distribution, slicing, code, .. } = *value;
        let slice = slicing.slice_of(distribution.rank(code));
        self.by_slice[slice].seen += times;
        if !self.skips_values {
            self.by_value.entry(distribution.value_of(code)).or_default().seen += times;
        }
        if slice == 0 || slice == SLICES - 1 {
            self.record_tail(distribution.tail(code));
        }
        Frequency::of_readings(times, slice >= SLICES / 2, slicing.upper_half_chance)
    }

    /// Returns the reading's frequency of a success.
    fn record_successes(&mut self, binomial: Binomial, seen: u64, times: f64) -> Frequency {
        let least_near = (binomial.mean() - binomial.deviation()).ceil() as u64;
        let most_near = (binomial.mean() + binomial.deviation()) as u64;
        let chance_of_near = if least_near <= most_near {
            binomial.between(least_near, most_near.min(binomial.tries)).to_f64()
        } else {
            0.0
        };
        let is_far = !(least_near..=most_near).contains(&seen);
        self.far_from_mean.add(Frequency::of_readings(times, is_far, 1.0 - chance_of_near));
        self.record_tail(binomial.at_least(seen).min(binomial.at_most(seen)));

        let successes = Frequency {
            tries: times * binomial.tries as f64,
            seen: times * seen as f64,
            expected: times * binomial.mean(),
        };
        self.successes.add(successes);
        successes
    }

    fn record_tail(&mut self, tail: f64) {
        self.smallest_tail = Some(self.smallest_tail.map_or(tail, |smallest| smallest.min(tail)));
    }

    /// Adds the counts of further readings.
    pub fn add(&mut self, more: &Self) {
        self.tries += more.tries;
        self.rows_left_out += more.rows_left_out;
        self.unsure_tries += more.unsure_tries;
        self.miss_rate.add(more.miss_rate);
        self.has_unanswered_draws |= more.has_unanswered_draws;
        self.successes.add(more.successes);
        self.far_from_mean.add(more.far_from_mean);
        self.has_many_values |= more.has_many_values;
        self.lowest.add(more.lowest);
        self.highest.add(more.highest);
        for (total, occurrences) in self.by_slice.iter_mut().zip(more.by_slice) {
            total.add(occurrences);
        }
        self.skips_values |= more.skips_values;
        if !self.skips_values {
            for (value, occurrences) in &more.by_value {
                self.by_value.entry(value.clone()).or_default().add(*occurrences);
            }
            self.skips_values = self.by_value.len() > MAX_VALUES_COUNTED;
        }
        if let Some(tail) = more.smallest_tail {
            self.record_tail(tail);
        }
        let inputs = self.high_by_input.len().max(more.high_by_input.len());
        self.high_by_input.resize_with(inputs, FrequencyByInput::default);
        for (total, by_input) in self.high_by_input.iter_mut().zip(&more.high_by_input) {
            total.add(by_input);
        }
    }
}
