//! The grades, and counts of them.

use crate::columns::count_equal;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The grade of one value. Worse grades compare as greater, so a reading's grade is the greatest among its values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Grade {
    /// No value was recorded, or the reading is left out of this run.
    #[default]
    Unseen,
    /// The reading is disputed, has a tally of 0, or is outside the version's `applies`.
    Skipped,
    /// Exact, but equal to the output's baseline, so that it proves little.
    Unchanged,
    Exact,
    /// Off by no more than the tolerance.
    Lenient,
    Failed,
    /// The version had no answer.
    Error,
}

impl Grade {
    pub const COUNT: usize = 7;

    /// The name in JSON and in snapshots, which treat unchanged as a kind of exact.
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

    /// Whether the value was compared with a prediction, or should have been.
    pub(crate) fn is_graded(self) -> bool {
        self > Self::Skipped
    }

    /// Whether the grade is lenient, failed or error.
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

/// These methods are for the other crates, and are not part of the public interface.
#[doc(hidden)]
impl Counts {
    pub fn of(grades: &[Grade]) -> Self {
        let count = |grade| count_equal(grades, grade) as u64;
        let unchanged = count(Grade::Unchanged);
        Self {
            exact: count(Grade::Exact) + unchanged,
            unchanged,
            lenient: count(Grade::Lenient),
            failed: count(Grade::Failed),
            error: count(Grade::Error),
            skipped: count(Grade::Skipped),
        }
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

    /// A key that sorts the best first: by the most exact values, and then by the fewest failures.
    pub fn rank(&self) -> (Reverse<u64>, u64) {
        (Reverse(self.exact), self.failures())
    }

    pub fn add(&mut self, more: Self) {
        self.exact += more.exact;
        self.unchanged += more.unchanged;
        self.lenient += more.lenient;
        self.failed += more.failed;
        self.error += more.error;
        self.skipped += more.skipped;
    }
}
