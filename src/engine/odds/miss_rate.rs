//! Whether a formula's misses are few enough to be slips in the readings.

/// Careful players mistype or misread far fewer values than this.
const MOST_SLIPS: f64 = 0.1;

/// A row of a tally counts as often as it was seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct MissRate {
    pub values: f64,
    pub misses: f64,
}

impl MissRate {
    pub fn add(&mut self, other: Self) {
        self.values += other.values;
        self.misses += other.misses;
    }

    /// If so the formula is wrong, and the values that it happens to match prove nothing.
    pub fn is_too_high(self) -> bool {
        self.misses > (MOST_SLIPS * self.values).round()
    }
}
