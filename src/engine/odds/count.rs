//! How often something happened, and how often it should have.

use crate::number::Binomial;

/// What is expected at least this often, and as often not, can be tested.
const ENOUGH: f64 = 5.0;
/// More tries are scaled down to this many, which errs toward a fit.
const MOST_TRIES: f64 = 1e15;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub tries: f64,
    pub seen: f64,
    pub expected: f64,
}

impl Count {
    /// One event of this chance, which has happened or not in each of `times` like readings.
    pub fn of(times: f64, has_happened: bool, chance: f64) -> Self {
        Self { tries: times, seen: if has_happened { times } else { 0.0 }, expected: times * chance }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.tries += other.tries;
        self.seen += other.seen;
        self.expected += other.expected;
    }

    pub fn is_enough(self) -> bool {
        self.expected.min(self.tries - self.expected) >= ENOUGH - 1e-9
    }

    /// With more tries whose outcomes are not known, each taken as suits the prediction best.
    pub fn with_unknown(self, tries: f64) -> Self {
        let expected = self.expected * (1.0 + tries / self.tries);
        Self {
            tries: self.tries + tries,
            seen: expected.round().clamp(self.seen, self.seen + tries),
            expected,
        }
    }

    /// The two-sided exact binomial test at the mean chance. Where each try has a chance of its own, the
    /// true tails are thinner still (Hoeffding, 1956), except within 1 of the mean, where Markov's bound holds.
    pub fn p(self) -> f64 {
        let scale = (MOST_TRIES / self.tries).min(1.0);
        let tries = self.tries * scale;
        // Of the event and its opposite, the one that came more often than expected.
        let [seen, expected] = [self.seen, self.expected]
            .map(|own| if self.seen >= self.expected { own * scale } else { (tries - own * scale).max(0.0) });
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
