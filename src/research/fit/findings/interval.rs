//! How much more surprising than the best a constant's value may be, and still lie in its 95% range.

use crate::fit::scoring::ReadingSurprise;
use engine::number::Binomial;
use std::f64::consts::LN_2;

/// What a likelihood-ratio test at 95% allows: 3.84 / (2 ln 2).
const USUAL_BITS: f64 = 2.771;
/// Below this count, the likelihood-ratio range holds the truth clearly less often than it claims.
const RARE: f64 = 100.0;
/// The chance that is left out on each side.
const TAIL: f64 = 0.025;
/// More tries than this no longer change the bits allowed.
const MOST_TRIES: f64 = 1e7;
const HALVINGS: usize = 50;
/// A smaller change is only a rounding error.
const LEAST_CHANGE: f64 = 1e-13;

/// How many tries become likelier when a constant moves one way, and how many less likely.
#[derive(Default)]
struct Votes {
    likelier: f64,
    less_likely: f64,
}

impl Votes {
    fn count(&mut self, is_likelier: bool, tries: f64) {
        if is_likelier {
            self.likelier += tries;
        } else {
            self.less_likely += tries;
        }
    }

    fn between(best: &[ReadingSurprise], moved: &[ReadingSurprise]) -> Self {
        let mut votes = Self::default();
        for (best, moved) in best.iter().zip(moved) {
            match (best.successes, moved.successes) {
                (Some((before, successes)), Some((after, _))) if before.rate != after.rate => {
                    let failures = before.tries.saturating_sub(successes);
                    votes.count(after.rate > before.rate, best.times * successes as f64);
                    votes.count(after.rate < before.rate, best.times * failures as f64);
                }
                _ if (moved.bits - best.bits).abs() > LEAST_CHANGE => {
                    votes.count(moved.bits < best.bits, best.times);
                }
                _ => {}
            }
        }
        votes
    }
}

/// The bits allowed on the side of the best on which `moved` lies. Where few tries speak for that side or
/// against it, these are the bits at the end of the exact binomial (Clopper-Pearson) interval of those counts.
pub fn allowed_bits(best: &[ReadingSurprise], moved: &[ReadingSurprise]) -> f64 {
    let Votes { likelier, less_likely } = Votes::between(best, moved);
    let rarer = likelier.min(less_likely);
    if rarer >= RARE {
        return USUAL_BITS;
    }
    if rarer == 0.0 {
        // No readings could be more extreme than these, so the chance of the tail is their own chance.
        return -libm::log2(TAIL);
    }
    bits_at_upper_end(likelier.min(MOST_TRIES), less_likely.min(MOST_TRIES)).max(USUAL_BITS)
}

/// How much more surprising these counts are at the upper end of their exact interval than at their own rate.
fn bits_at_upper_end(successes: f64, failures: f64) -> f64 {
    let tries = successes + failures;
    let seen_rate = successes / tries;
    let mut allowed = seen_rate;
    let mut too_high = 1.0;
    for _ in 0..HALVINGS {
        let rate = allowed.midpoint(too_high);
        if (Binomial { tries: tries as u64, rate }).at_most(successes as u64) >= TAIL {
            allowed = rate;
        } else {
            too_high = rate;
        }
    }
    let of_successes = successes * libm::log(seen_rate / allowed);
    let of_failures = failures * (libm::log1p(-seen_rate) - libm::log1p(-allowed));
    (of_successes + of_failures) / LN_2
}
