//! How often something happened, and how often it should have.

use crate::number::Binomial;

/// What is expected at least this often, and as often not, can be tested.
const ENOUGH: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub tries: f64,
    pub seen: f64,
    pub expected: f64,
}

impl Count {
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.tries += other.tries;
        self.seen += other.seen;
        self.expected += other.expected;
    }

    pub fn is_enough(self) -> bool {
        self.expected.min(self.tries - self.expected) >= ENOUGH - 1e-9
    }

    /// The two-sided exact binomial test at the mean chance. Where each try has a chance of its own, the
    /// true tails are thinner still (Hoeffding, 1956), except within 1 of the mean, where Markov's bound holds.
    pub fn p(self) -> f64 {
        let rarer = if self.seen >= self.expected {
            self
        } else {
            Self { seen: self.tries - self.seen, expected: (self.tries - self.expected).max(0.0), ..self }
        };
        let tail = if rarer.seen >= rarer.expected + 1.0 {
            Binomial { tries: self.tries as u64, rate: rarer.expected / self.tries }
                .at_least(rarer.seen as u64)
        } else if rarer.seen > 0.0 {
            rarer.expected / rarer.seen
        } else {
            1.0
        };
        (2.0 * tail).min(1.0)
    }
}
