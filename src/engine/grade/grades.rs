//! The grades, and counts of them.

use serde::{Deserialize, Serialize};

/// From best to worst, so that a reading's grade is the greatest of its values'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Grade {
    /// No value was recorded, or the reading is left out of this run.
    #[default]
    Unseen,
    Skipped,
    Unchanged,
    Exact,
    Lenient,
    Failed,
    Error,
}

impl Grade {
    pub const COUNT: usize = 7;

    /// As JSON and snapshots have it, where unchanged is a kind of exact.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unseen => "unseen",
            Self::Skipped => "skipped",
            Self::Unchanged | Self::Exact => "exact",
            Self::Lenient => "lenient",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }

    pub fn is_miss(self) -> bool {
        self >= Self::Lenient
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact | Self::Unchanged)
    }
}

/// How many values got each grade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Predicted equals observed.
    pub exact: u64,
    /// The part of `exact` that also equals its baseline, and so proves little.
    pub unchanged: u64,
    /// Off by no more than the tolerance.
    pub lenient: u64,
    /// Off by more.
    pub failed: u64,
    /// The version had no answer.
    pub error: u64,
    /// Disputed, or outside the version's `applies`.
    pub skipped: u64,
}

/// For the other crates, and no part of the public interface.
#[doc(hidden)]
impl Counts {
    pub fn of(grades: &[Grade]) -> Self {
        // Summed in bytes, which vector instructions do many at a time.
        let count = |wanted: Grade| {
            let some = |grades: &[Grade]| grades.iter().map(|grade| u8::from(*grade == wanted)).sum::<u8>();
            grades.chunks(128).map(|grades| u64::from(some(grades))).sum::<u64>()
        };
        let unchanged = count(Grade::Unchanged);
        let [lenient, failed, error, skipped] =
            [Grade::Lenient, Grade::Failed, Grade::Error, Grade::Skipped].map(count);
        Self { exact: count(Grade::Exact) + unchanged, unchanged, lenient, failed, error, skipped }
    }

    pub fn graded(&self) -> u64 {
        self.exact + self.misses()
    }

    pub fn misses(&self) -> u64 {
        self.lenient + self.failures()
    }

    pub fn failures(&self) -> u64 {
        self.failed + self.error
    }

    /// Lower is better: most exact first, then fewest failed or error.
    pub fn rank(&self) -> (std::cmp::Reverse<u64>, u64) {
        (std::cmp::Reverse(self.exact), self.failures())
    }

    pub fn add(&mut self, other: Self) {
        self.exact += other.exact;
        self.unchanged += other.unchanged;
        self.lenient += other.lenient;
        self.failed += other.failed;
        self.error += other.error;
        self.skipped += other.skipped;
    }
}
