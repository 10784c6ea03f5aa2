//! How often one event happened, how often it should have, and whether the two agree.

use crate::number::Binomial;

/// An event can be tested once it is expected to happen this many times, and also to fail this many times.
const MIN_EXPECTED: f64 = 5.0;
/// What a sum of chances may be off by, through rounding.
pub(super) const ROUNDING_ERROR: f64 = 1e-9;
/// More tries are scaled down to this many, which errs toward a fit.
const MAX_TRIES: f64 = 1e15;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frequency {
    pub tries: f64,
    /// In how many of the tries the event happened.
    pub seen: f64,
    /// The sum of the event's chances in those tries.
    pub expected: f64,
}

impl Frequency {
    /// For `times` identical readings, in which an event with this chance either happened or did not.
    pub fn of_readings(times: f64, has_happened: bool, chance: f64) -> Self {
        Self { tries: times, seen: if has_happened { times } else { 0.0 }, expected: times * chance }
    }

    #[inline]
    pub fn add(&mut self, more: Self) {
        self.tries += more.tries;
        self.seen += more.seen;
        self.expected += more.expected;
    }

    pub fn has_enough_tries(self) -> bool {
        self.expected.min(self.tries - self.expected) >= MIN_EXPECTED - ROUNDING_ERROR
    }

    /// Adds tries whose outcomes are not known, assuming the outcomes that suit the prediction best.
    pub fn with_unknown_tries(self, tries: f64) -> Self {
        let expected = self.expected * (1.0 + tries / self.tries);
        let seen = expected.round().clamp(self.seen, self.seen + tries);
        Self { tries: self.tries + tries, seen, expected }
    }

    /// The p-value of the two-sided exact binomial test, as if every try had the mean chance.
    ///
    /// When the tries have different chances, the true tails are thinner still (Hoeffding, 1956), so this errs toward
    /// a fit. That does not hold within 1 of the mean, so Markov's bound is used there.
    pub fn p_value(self) -> f64 {
        let scale = (MAX_TRIES / self.tries).min(1.0);
        let tries = self.tries * scale;
        // If the event came less often than expected, its opposite is tested. So only the upper tail is needed.
        let tests_event_itself = self.seen >= self.expected;
        let as_tested =
            |count: f64| if tests_event_itself { count * scale } else { (tries - count * scale).max(0.0) };
        let seen = as_tested(self.seen);
        let expected = as_tested(self.expected);
        let tail = if seen >= expected + 1.0 {
            Binomial { tries: tries as u64, rate: expected / tries }.at_least(seen as u64)
        } else if seen > 0.0 {
            expected / seen
        } else {
            1.0
        };
        (2.0 * tail).min(1.0)
    }
}
