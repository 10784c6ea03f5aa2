//! The binomial distribution: how many of some tries succeed, when each has the same chance.

use super::chance::Chance;
use statrs::distribution::{self, ContinuousCDF, Discrete, DiscreteCDF, Normal};
use std::f64::consts::LN_2;

/// With a standard deviation above this, the normal distribution stands in for the binomial near the mean.
const NORMAL_ABOVE_DEVIATION: f64 = 30.0;
/// A difference of two tails that is no larger than this is close to underflow, and so is not trusted.
const MIN_TRUSTED_CHANCE: f64 = 1e-300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binomial {
    pub tries: u64,
    /// The chance that one try succeeds, from 0 to 1.
    pub rate: f64,
}

/// The chances on either side of some number of successes.
struct Tails {
    at_most: f64,
    more: f64,
}

impl Binomial {
    fn to_statrs(self) -> distribution::Binomial {
        distribution::Binomial::new(self.rate.clamp(0.0, 1.0), self.tries)
            .unwrap_or_else(|_| unreachable!("the rate is a chance"))
    }

    pub fn mean(self) -> f64 {
        self.tries as f64 * self.rate
    }

    /// The standard deviation.
    pub fn deviation(self) -> f64 {
        (self.mean() * (1.0 - self.rate)).sqrt()
    }

    fn exactly(self, successes: u64) -> Chance {
        Chance::from_bits(-self.to_statrs().ln_pmf(successes) / LN_2)
    }

    fn tails(self, successes: u64) -> Tails {
        // Near the mean of very many tries, statrs stops its continued fraction before that has converged.
        let deviations = (successes as f64 + 0.5 - self.mean()) / self.deviation();
        if self.deviation() > NORMAL_ABOVE_DEVIATION && deviations.abs() < 1.0 {
            let normal = Normal::standard();
            return Tails { at_most: normal.cdf(deviations), more: normal.cdf(-deviations) };
        }
        let binomial = self.to_statrs();
        Tails { at_most: binomial.cdf(successes), more: binomial.sf(successes) }
    }

    pub fn at_most(self, successes: u64) -> f64 {
        self.tails(successes).at_most
    }

    pub(crate) fn at_least(self, successes: u64) -> f64 {
        if successes == 0 { 1.0 } else { self.tails(successes - 1).more }
    }

    fn fewer_than(self, successes: u64) -> f64 {
        if successes == 0 { 0.0 } else { self.at_most(successes - 1) }
    }

    /// The chance of `least` to `most` successes, both included.
    pub fn between(self, least: u64, most: u64) -> Chance {
        if least == most {
            return self.exactly(least);
        }
        // Subtracting within the nearer tail loses the fewest digits.
        let chance = if least as f64 > self.mean() {
            self.at_least(least) - self.at_least(most + 1)
        } else {
            self.at_most(most) - self.fewer_than(least)
        };
        if chance > MIN_TRUSTED_CHANCE {
            Chance::new(chance)
        } else {
            // This far out, the count nearest to the mean has nearly all of the chance.
            self.exactly((self.mean() as u64).clamp(least, most))
        }
    }

    /// The chance of each number of successes in `first..first + count`. They are scaled to add up to 1, so the range
    /// must hold every number whose chance is not negligible.
    pub fn chances(self, first: u64, count: u64) -> Vec<Chance> {
        // Each chance is worked out from its neighbour's, which keeps more digits than the formula for one alone.
        let odds = self.rate / (1.0 - self.rate);
        let ratio_to_next = |successes: u64| (self.tries - successes) as f64 / (successes + 1) as f64 * odds;
        let likeliest = (((self.tries + 1) as f64 * self.rate) as u64).clamp(first, first + count - 1);
        let peak = (likeliest - first) as usize;

        let mut chances = vec![Chance::CERTAIN; count as usize];
        for index in peak + 1..chances.len() {
            chances[index] = chances[index - 1] * Chance::new(ratio_to_next(first + index as u64 - 1));
        }
        for index in (0..peak).rev() {
            chances[index] = chances[index + 1] * Chance::new(1.0 / ratio_to_next(first + index as u64));
        }
        let scale = Chance::new(1.0 / chances.iter().map(|chance| chance.to_f64()).sum::<f64>());
        chances.into_iter().map(|chance| chance * scale).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_agree_with_the_sum_of_their_terms_however_many_tries() {
        for (tries, rate) in
            [(40, 0.3), (3000, 0.5), (118_593, 0.065), (1_000_000_000, 0.5), (1_000_000_000, 3e-8)]
        {
            let binomial = Binomial { tries, rate };
            let at =
                |deviations: f64| ((binomial.mean() + deviations * binomial.deviation()) as u64).min(tries);
            let first = at(-14.0);
            let terms = binomial.chances(first, at(20.0) - first + 1);
            for deviations in [-5.0, -1.1, -0.4, 0.0, 0.2, 1.1, 2.6, 8.0] {
                let from = (at(deviations) - first) as usize;
                let sum: f64 = terms[from..].iter().map(|chance| chance.to_f64()).sum();
                let error = binomial.at_least(at(deviations)) / sum - 1.0;
                assert!(error.abs() < 2e-3, "{tries} at {rate}, {deviations}: {error}");
            }
        }
    }
}
