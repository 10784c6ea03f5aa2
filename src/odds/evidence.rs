//! What the readings say of one output's odds: for each of some events, how often it happened and how
//! often it should have. The events are fixed before any value is looked at, and the counts only add up.

use super::count::Count;
use super::distribution::Distribution;
use super::inputs::ByInput;
use super::slicing::{SLICES, Slicing};
use crate::columns::Column;
use crate::number::Number;
use rustc_hash::FxHashMap;

/// Past this many different values, none is counted by itself.
const VALUES: usize = 256;

/// One reading's value, which is possible.
pub(crate) struct Trial<'a> {
    pub distribution: &'a Distribution,
    pub slicing: &'a Slicing,
    /// Its code there.
    pub seen: i64,

    pub times: u64,
    pub inputs: &'a [Column],
    pub row: usize,
}

/// Seen, and expected.
type Both = [f64; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub(super) tries: f64,
    pub(super) has_successes: bool,
    /// Whether some reading had more than two values.
    pub(super) has_many: bool,
    pub(super) lowest: Both,
    pub(super) highest: Both,
    pub(super) slices: [Both; SLICES],
    pub(super) values: FxHashMap<Number, Both>,
    pub(super) has_too_many_values: bool,
    /// The least chance that any value seen had of being so far out, on its side.
    pub(super) furthest_out: Option<f64>,
    /// For each input: whether the value lies in the upper half of the slices.
    pub(super) by_input: Vec<ByInput>,
    /// Rows whose chances depend on something that was not seen.
    pub left_out: u64,
}

#[inline]
fn add(sum: &mut Both, other: Both) {
    *sum = [sum[0] + other[0], sum[1] + other[1]];
}

impl Evidence {
    pub fn note(&mut self, trial: &Trial) {
        self.expect(trial.distribution, trial.slicing, trial.times as f64);
        self.see(trial);
    }

    /// For a trial whose codes stand for classes of values.
    pub fn note_pooled(&mut self, trial: &Trial) {
        self.has_too_many_values = true;
        self.note(trial);
    }

    /// The half of `note` that does not depend on what was seen, and so can be done for like readings at once.
    pub fn expect(&mut self, distribution: &Distribution, slicing: &Slicing, times: f64) {
        if let Some(binomial) = distribution.successes {
            self.highest[1] += times * binomial.mean();
            self.has_successes = true;
        } else if let Some([lowest, highest]) = distribution.ends() {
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
        if self.has_many && self.has_too_many_values {
            return;
        }
        let count = distribution.count();
        self.has_many |= count > 2;
        self.has_too_many_values |= count > VALUES as u64 || self.values.len() > VALUES;
        if !self.has_too_many_values {
            distribution
                .values()
                .for_each(|(value, chance)| self.values.entry(value).or_default()[1] += times * chance);
        }
    }

    /// The other half.
    #[inline]
    pub fn see(&mut self, trial: &Trial) {
        let (distribution, times) = (trial.distribution, trial.times as f64);
        let if_so = |has_happened: bool| if has_happened { times } else { 0.0 };
        let upper = if let Some(binomial) = distribution.successes {
            self.highest[0] += times * trial.seen as f64;
            Count {
                tries: times * binomial.tries as f64,
                seen: times * trial.seen as f64,
                expected: times * binomial.mean(),
            }
        } else if let Some([lowest, highest]) = distribution.ends() {
            let slice = trial.slicing.slice_of(trial.seen);
            self.lowest[0] += if_so(trial.seen == lowest.first);
            self.highest[0] += if_so(trial.seen == highest.last);
            self.slices[slice][0] += times;
            if !self.has_too_many_values {
                self.values.entry(distribution.value(trial.seen)).or_default()[0] += times;
            }
            if slice == 0 || slice == SLICES - 1 {
                self.note_how_far_out(distribution.tail(trial.seen));
            }
            Count { tries: times, seen: if_so(slice >= SLICES / 2), expected: times * trial.slicing.upper }
        } else {
            return;
        };
        self.tries += upper.tries;
        self.by_input.resize_with(trial.inputs.len(), ByInput::default);
        for (own, column) in self.by_input.iter_mut().zip(trial.inputs) {
            own.note(column, trial.row, upper);
        }
    }

    fn note_how_far_out(&mut self, chance: f64) {
        self.furthest_out = Some(self.furthest_out.map_or(chance, |known| known.min(chance)));
    }

    pub fn add(&mut self, other: &Self) {
        self.tries += other.tries;
        self.left_out += other.left_out;
        self.has_successes |= other.has_successes;
        self.has_many |= other.has_many;
        add(&mut self.lowest, other.lowest);
        add(&mut self.highest, other.highest);
        self.slices.iter_mut().zip(other.slices).for_each(|(own, other)| add(own, other));
        self.has_too_many_values |= other.has_too_many_values;
        if !self.has_too_many_values {
            other
                .values
                .iter()
                .for_each(|(value, both)| add(self.values.entry(value.clone()).or_default(), *both));
            self.has_too_many_values = self.values.len() > VALUES;
        }
        if let Some(chance) = other.furthest_out {
            self.note_how_far_out(chance);
        }
        self.by_input.resize_with(self.by_input.len().max(other.by_input.len()), ByInput::default);
        self.by_input.iter_mut().zip(&other.by_input).for_each(|(own, other)| own.add(other));
    }
}
