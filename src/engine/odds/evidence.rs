//! What the readings say of one output's odds: for each of some events, how often it happened and how
//! often it should have. The events are fixed before any value is looked at, and the counts only add up.

use super::count::Count;
use super::distribution::Distribution;
use super::inputs::ByInput;
use super::miss_rate::MissRate;
use super::slicing::{SLICES, Slicing};
use crate::columns::Column;
use crate::number::{Binomial, Number};
use rustc_hash::FxHashMap;

/// Past this many different values, none is counted by itself.
const VALUES: usize = 256;

/// One reading's value, which is possible.
pub struct Trial<'a> {
    pub distribution: &'a Distribution,
    pub slicing: &'a Slicing,
    /// The code, in the distribution, of the value seen.
    pub seen: i64,

    pub times: u64,
    pub inputs: &'a [Column],
    pub row: usize,
}

/// Seen, and expected.
type Both = [f64; 2];

#[derive(Clone, Debug, Default)]
pub struct EventCounts {
    pub(super) tries: f64,
    /// Where the output is `successes`, whose every try counts: how many succeeded, and how many readings lay more
    /// than a standard deviation from their mean.
    pub(super) successes: Count,
    pub(super) far_from_mean: Count,
    /// Whether some reading had more than two values.
    pub(super) has_many: bool,
    pub(super) lowest: Both,
    pub(super) highest: Both,
    pub(super) slices: [Both; SLICES],
    pub(super) values: FxHashMap<Number, Both>,
    /// Whether single values are not counted, since they are too many or stand for classes.
    pub(super) skips_values: bool,
    /// The least chance that any value seen had of being so far out, on its side.
    pub(super) furthest_out: Option<f64>,
    /// For each input: whether the value lies in the upper half of the slices.
    pub(super) by_input: Vec<ByInput>,
    /// Rows whose chances depend on something that was not seen.
    pub left_out: u64,
    /// Tries that gave a bound or a near miss. Which ones do may depend on how the dice fell.
    pub unsure: f64,
    /// Of the values that were drawn or missed.
    pub miss_rate: MissRate,
    /// Whether some random draw has no answer, though others of its reading have.
    pub has_unanswered_draws: bool,
}

#[inline]
fn add(sum: &mut Both, other: Both) {
    *sum = [sum[0] + other[0], sum[1] + other[1]];
}

impl EventCounts {
    pub fn leaving_out(rows: u64) -> Self {
        Self { left_out: rows, ..Self::default() }
    }

    pub fn note(&mut self, trial: &Trial) {
        self.expect(trial.distribution, trial.slicing, trial.times as f64);
        self.see(trial);
    }

    /// For a trial whose codes stand for classes of values.
    pub fn note_pooled(&mut self, trial: &Trial) {
        self.skips_values = true;
        self.note(trial);
    }

    /// The half of `note` that does not depend on what was seen, and so can be done for like readings at once.
    pub fn expect(&mut self, distribution: &Distribution, slicing: &Slicing, times: f64) {
        if let (Some([lowest, highest]), None) = (distribution.ends(), distribution.successes) {
            self.lowest[1] += times * lowest.each;
            self.highest[1] += times * highest.each;
            self.slices
                .iter_mut()
                .zip(&slicing.chances)
                .for_each(|(slice, chance)| slice[1] += times * chance);
            self.expect_values(distribution, times);
        }
    }

    fn expect_values(&mut self, distribution: &Distribution, times: f64) {
        if self.has_many && self.skips_values {
            return;
        }
        let count = distribution.count();
        self.has_many |= count > 2;
        self.skips_values |= count > VALUES as u64 || self.values.len() > VALUES;
        if !self.skips_values {
            distribution
                .values()
                .for_each(|(value, chance)| self.values.entry(value).or_default()[1] += times * chance);
        }
    }

    /// The half of `note` that `expect` leaves.
    #[inline]
    pub fn see(&mut self, trial: &Trial) {
        let (distribution, times) = (trial.distribution, trial.times as f64);
        let if_so = |has_happened: bool| if has_happened { times } else { 0.0 };
        let upper = if let Some(binomial) = distribution.successes {
            self.see_successes(binomial, trial.seen as u64, times)
        } else if let Some([lowest, highest]) = distribution.ends() {
            let slice = trial.slicing.slice_of(distribution.rank(trial.seen));
            self.lowest[0] += if_so(trial.seen == lowest.first);
            self.highest[0] += if_so(trial.seen == highest.last);
            self.slices[slice][0] += times;
            if !self.skips_values {
                self.values.entry(distribution.value(trial.seen)).or_default()[0] += times;
            }
            if slice == 0 || slice == SLICES - 1 {
                self.note_how_far_out(distribution.tail(trial.seen));
            }
            Count::of(times, slice >= SLICES / 2, trial.slicing.upper)
        } else {
            return;
        };
        self.tries += upper.tries;
        self.by_input.resize_with(trial.inputs.len(), ByInput::default);
        for (own, column) in self.by_input.iter_mut().zip(trial.inputs) {
            own.note(column, trial.row, upper);
        }
    }

    fn see_successes(&mut self, binomial: Binomial, seen: u64, times: f64) -> Count {
        let own = Count {
            tries: times * binomial.tries as f64,
            seen: times * seen as f64,
            expected: times * binomial.mean(),
        };
        let (least, most) = (
            (binomial.mean() - binomial.deviation()).ceil() as u64,
            (binomial.mean() + binomial.deviation()) as u64,
        );
        let near =
            if least <= most { binomial.between(least, most.min(binomial.tries)).to_f64() } else { 0.0 };
        self.far_from_mean.add(Count::of(times, !(least..=most).contains(&seen), 1.0 - near));
        self.note_how_far_out(binomial.at_least(seen).min(binomial.at_most(seen)));
        self.successes.add(own);
        own
    }

    fn note_how_far_out(&mut self, chance: f64) {
        self.furthest_out = Some(self.furthest_out.map_or(chance, |known| known.min(chance)));
    }

    pub fn add(&mut self, other: &Self) {
        self.tries += other.tries;
        self.left_out += other.left_out;
        self.unsure += other.unsure;
        self.miss_rate.add(other.miss_rate);
        self.has_unanswered_draws |= other.has_unanswered_draws;
        self.successes.add(other.successes);
        self.far_from_mean.add(other.far_from_mean);
        self.has_many |= other.has_many;
        add(&mut self.lowest, other.lowest);
        add(&mut self.highest, other.highest);
        self.slices.iter_mut().zip(other.slices).for_each(|(own, other)| add(own, other));
        self.skips_values |= other.skips_values;
        if !self.skips_values {
            other
                .values
                .iter()
                .for_each(|(value, both)| add(self.values.entry(value.clone()).or_default(), *both));
            self.skips_values = self.values.len() > VALUES;
        }
        if let Some(chance) = other.furthest_out {
            self.note_how_far_out(chance);
        }
        self.by_input.resize_with(self.by_input.len().max(other.by_input.len()), ByInput::default);
        self.by_input.iter_mut().zip(&other.by_input).for_each(|(own, other)| own.add(other));
    }
}
