//! How badly some values of the unknowns match some readings.

use super::clues::Tier;
use crate::grade::Grade;

/// Six counts of values, packed into one number so that they are quick to add up and compare in the right order. From
/// the highest bits down, with [`BITS_PER_COUNT`] each:
///
/// `accepted misses | accepted failures | known misses | known failures | new misses | new failures`
///
/// A failure is a miss that is worse than lenient.
pub(super) type PackedMisses = u128;

/// This is as many as six counts can each have in 128 bits.
const BITS_PER_COUNT: u32 = 21;
/// Surprise is added up in whole millionths of a bit, so that a tie does not depend on the order of the readings.
const UNITS_PER_BIT: f64 = 1e6;

/// Costs compare by their misses, and then by their surprise. The lesser is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub misses: PackedMisses,
    surprise: u128,
}

fn one_failure(tier: Tier) -> PackedMisses {
    let later_tiers = Tier::New as u32 - tier as u32;
    1 << (2 * BITS_PER_COUNT * later_tiers)
}

fn one_miss(tier: Tier) -> PackedMisses {
    one_failure(tier) << BITS_PER_COUNT
}

/// The bound that allows `count` misses in this tier, none in earlier tiers, and any number in later ones.
pub(super) fn bound_allowing(count: u64, tier: Tier) -> PackedMisses {
    one_miss(tier).saturating_mul(PackedMisses::from(count) + 1) - 1
}

impl Cost {
    /// The misses of a value with this grade, which was seen in this many rows.
    pub fn of_grade(grade: Grade, tier: Tier, rows: u64) -> Self {
        let misses_per_row = match grade {
            Grade::Failed | Grade::Error => one_miss(tier) + one_failure(tier),
            Grade::Lenient => one_miss(tier),
            _ => 0,
        };
        Self { misses: misses_per_row.saturating_mul(rows.into()), surprise: 0 }
    }

    /// The surprise of something that costs these bits, and was seen this many times.
    pub fn of_bits(bits: f64, times: u64) -> Self {
        let units = (bits * UNITS_PER_BIT).round() as u64;
        Self { misses: 0, surprise: u128::from(units) * u128::from(times) }
    }

    /// How many values miss, over all tiers.
    pub fn miss_count(self) -> u64 {
        let misses_in = |tier| (self.misses / one_miss(tier) % (1 << BITS_PER_COUNT)) as u64;
        Tier::ALL.into_iter().map(misses_in).sum()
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

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
