//! A range of numbers such as `1..9 step 2`, which includes both its ends.

use super::fraction::Number;
use super::rounding::Rounding;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Steps {
    pub low: Number,
    pub step: Number,
    /// How many numbers the range holds. This stops at `u64::MAX`, so that even a longer range can be refused for its
    /// length.
    pub count: u64,
}

impl Steps {
    /// The range, or `None` if the step is zero.
    pub fn new(low: &Number, high: &Number, step: &Number) -> Option<Self> {
        let last = (high - low).divided_by(step)?.rounded(Rounding::Floor);
        let count =
            if last.is_negative() { 0 } else { last.to_i64().map_or(u64::MAX, |last| last as u64 + 1) };
        Some(Self { low: low.clone(), step: step.clone(), count })
    }

    pub fn nth(&self, index: u64) -> Number {
        &self.low + &(&self.step * &Number::ratio(index.min(i64::MAX as u64) as i64, 1))
    }

    /// The index of this value, if it is in the range.
    pub fn position(&self, value: &Number) -> Option<u64> {
        let index = (value - &self.low).divided_by(&self.step)?.to_i64()?;
        u64::try_from(index).ok().filter(|index| *index < self.count)
    }
}
