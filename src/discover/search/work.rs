//! What a search has spent, or may spend. No clock is read, so results repeat.

use std::ops::Add;

/// A limit that is never reached, and that can still be added to.
const NO_LIMIT: u64 = u64::MAX / 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// How many shapes were fitted.
    pub tried: u64,
    /// Simple operations.
    pub effort: u64,
}

impl Work {
    pub fn up_to_shapes(tried: u64) -> Self {
        Self { tried, effort: NO_LIMIT }
    }

    pub fn up_to_effort(effort: u64) -> Self {
        Self { tried: NO_LIMIT, effort }
    }

    pub fn times(self, share: f64) -> Self {
        Self { tried: (self.tried as f64 * share).ceil() as u64, effort: (self.effort as f64 * share) as u64 }
    }

    pub fn is_within(self, limit: Self) -> bool {
        self.tried < limit.tried && self.effort < limit.effort
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { tried: self.tried + more.tried, effort: self.effort + more.effort }
    }
}
