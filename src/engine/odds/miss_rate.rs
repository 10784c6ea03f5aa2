//! Whether a formula's misses are few enough to be mistakes in the readings.

/// Careful players mistype or misread a far smaller share of their values than this.
const MAX_MISTAKEN_SHARE: f64 = 0.1;

/// How many values were graded, and how many of them missed. A row of a tally counts as often as it was seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct MissRate {
    pub values: f64,
    pub misses: f64,
}

impl MissRate {
    pub fn add(&mut self, more: Self) {
        self.values += more.values;
        self.misses += more.misses;
    }

    /// Whether the misses are too many to be mistakes. The formula is then wrong, and the values that it happens to
    /// match prove nothing.
    pub fn is_too_high(self) -> bool {
        self.misses > (MAX_MISTAKEN_SHARE * self.values).round()
    }
}
