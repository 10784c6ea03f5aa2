//! How badly some values of the unknowns serve some readings.

use super::clues::Tier;
use crate::grade::Grade;

/// Counts of values, packed so that they compare in this order: for each tier from the earliest, how many
/// miss, and then how many of those fail. From the highest bits down, `COUNT_WIDTH` each:
///
/// `accepted misses | accepted failures | known misses | known failures | new misses | new failures`
pub(super) type Misses = u128;

const COUNT_WIDTH: u32 = 21;
/// Bits are added up as whole numbers, so that a tie does not depend on the order of the readings.
const BIT: f64 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub misses: Misses,
    /// Chooses among values that tie on misses.
    surprise: u128,
}

fn one_failure(tier: Tier) -> Misses {
    1 << (2 * COUNT_WIDTH * (Tier::New as u32 - tier as u32))
}

fn one_miss(tier: Tier) -> Misses {
    one_failure(tier) << COUNT_WIDTH
}

/// The most that `count` misses of this tier can come to, with any number in the later tiers.
pub(super) fn allowing(count: u64, tier: Tier) -> Misses {
    one_miss(tier).saturating_mul(Misses::from(count) + 1) - 1
}

impl Cost {
    /// Of one value, seen in this many rows.
    pub fn of_grade(grade: Grade, tier: Tier, rows: u64) -> Self {
        let each = match grade {
            Grade::Failed | Grade::Error => one_miss(tier) + one_failure(tier),
            Grade::Lenient => one_miss(tier),
            _ => 0,
        };
        Self { misses: each.saturating_mul(rows.into()), surprise: 0 }
    }

    pub fn of_bits(bits: f64, times: u64) -> Self {
        Self { misses: 0, surprise: u128::from((bits * BIT).round() as u64) * u128::from(times) }
    }

    /// How many values miss, and how many of those fail.
    pub fn counts(self) -> [u64; 2] {
        let count = |unit: Misses| (self.misses / unit % (1 << COUNT_WIDTH)) as u64;
        [one_miss, one_failure].map(|unit| Tier::ALL.into_iter().map(|tier| count(unit(tier))).sum())
    }
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            misses: self.misses.saturating_add(other.misses),
            surprise: self.surprise.saturating_add(other.surprise),
        }
    }
}
