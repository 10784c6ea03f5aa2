//! How many of some like tries succeed.

use super::chance::Chance;
use statrs::distribution::{self, ContinuousCDF, Discrete, DiscreteCDF, Normal};
use std::f64::consts::LN_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binomial {
    pub tries: u64,
    /// From 0 to 1.
    pub rate: f64,
}

impl Binomial {
    fn law(self) -> distribution::Binomial {
        distribution::Binomial::new(self.rate.clamp(0.0, 1.0), self.tries)
            .unwrap_or_else(|_| unreachable!("the rate is a chance"))
    }

    pub fn mean(self) -> f64 {
        self.tries as f64 * self.rate
    }

    pub fn deviation(self) -> f64 {
        (self.mean() * (1.0 - self.rate)).sqrt()
    }

    pub fn exactly(self, successes: u64) -> Chance {
        Chance::from_bits(-self.law().ln_pmf(successes) / LN_2)
    }

    /// The chances of at most this many successes, and of more.
    fn split_after(self, successes: u64) -> [f64; 2] {
        // Near the mean of very many tries, statrs ends its continued fraction before that has settled.
        let distance = (successes as f64 + 0.5 - self.mean()) / self.deviation();
        if self.deviation() > 30.0 && distance.abs() < 1.0 {
            return [distance, -distance].map(|distance| Normal::standard().cdf(distance));
        }
        [self.law().cdf(successes), self.law().sf(successes)]
    }

    pub fn at_most(self, successes: u64) -> f64 {
        self.split_after(successes)[0]
    }

    pub fn at_least(self, successes: u64) -> f64 {
        successes.checked_sub(1).map_or(1.0, |fewer| self.split_after(fewer)[1])
    }

    /// The chance of `least` to `most` successes.
    pub fn between(self, least: u64, most: u64) -> Chance {
        if least == most {
            return self.exactly(least);
        }
        // Taken from the nearer tail, where no digits cancel.
        let chance = if least as f64 > self.mean() {
            self.at_least(least) - self.at_least(most + 1)
        } else {
            self.at_most(most) - least.checked_sub(1).map_or(0.0, |fewer| self.at_most(fewer))
        };
        // Far out, the value nearest the mean has nearly all of it.
        if chance > 1e-300 {
            Chance::new(chance)
        } else {
            self.exactly((self.mean() as u64).clamp(least, most))
        }
    }

    /// The chances of `count` numbers of successes from `first`, which must hold all that are not negligible.
    /// Each comes from its neighbour, which keeps more digits than a formula for one alone.
    pub fn chances(self, first: u64, count: u64) -> Vec<Chance> {
        let odds = self.rate / (1.0 - self.rate);
        let growth = |from: u64| (self.tries - from) as f64 / (from + 1) as f64 * odds;
        let peak = (((self.tries + 1) as f64 * self.rate) as u64).clamp(first, first + count - 1);
        let mut chances = vec![Chance::CERTAIN; count as usize];
        for at in (peak - first) as usize + 1..chances.len() {
            chances[at] = chances[at - 1] * Chance::new(growth(first + at as u64 - 1));
        }
        for at in (0..(peak - first) as usize).rev() {
            chances[at] = chances[at + 1] * Chance::new(1.0 / growth(first + at as u64));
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
            let law = Binomial { tries, rate };
            let at = |deviations: f64| ((law.mean() + deviations * law.deviation()) as u64).min(tries);
            let first = at(-14.0);
            let terms = law.chances(first, at(20.0) - first + 1);
            for deviations in [-5.0, -1.1, -0.4, 0.0, 0.2, 1.1, 2.6, 8.0] {
                let from = (at(deviations) - first) as usize;
                let sum: f64 = terms[from..].iter().map(|chance| chance.to_f64()).sum();
                let error = law.at_least(at(deviations)) / sum - 1.0;
                assert!(error.abs() < 2e-3, "{tries} at {rate}, {deviations}: {error}");
            }
        }
    }
}
