//! Pass or fail: which changes and grades fail a run, at each level of `--fail-on`.

use crate::change::Change;
use crate::change_kind::ChangeKind;
use crate::diff::VersionDiff;
use engine::grade::{Counts, Grade};
use engine::odds::{Odds, Verdict};

/// The levels of `--fail-on`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailOn {
    /// Every change fails, except a reading that moved, or an added one whose grade is better than failed.
    #[default]
    Change,
    /// Like `Change`, but improved and shifted readings pass, and so does a switch of the current version.
    Regression,
    /// Every value that is failed or error fails, whatever the snapshots say.
    Failed,
    /// Like `Failed`, but lenient values fail too.
    Lenient,
    Never,
}

impl FailOn {
    pub const ALL: [Self; 5] = [Self::Change, Self::Regression, Self::Failed, Self::Lenient, Self::Never];

    pub fn name(self) -> &'static str {
        match self {
            Self::Change => "change",
            Self::Regression => "regression",
            Self::Failed => "failed",
            Self::Lenient => "lenient",
            Self::Never => "never",
        }
    }

    fn goes_by_changes(self) -> bool {
        matches!(self, Self::Change | Self::Regression)
    }
}

/// Decides what fails the run under one version.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub level: FailOn,
    /// Whether a bad grade can fail the run, which is so if the version is current or was named on the command line.
    /// Under any other version only a change can.
    pub grades_can_fail: bool,
}

impl Threshold {
    pub fn fails_change(self, change: &Change) -> bool {
        if !self.level.goes_by_changes() {
            return false;
        }
        match change.kind {
            ChangeKind::Regressed | ChangeKind::Edited | ChangeKind::Removed => true,
            ChangeKind::Added => self.grades_can_fail && change.grade >= Grade::Failed && !change.is_excused,
            ChangeKind::Improved | ChangeKind::Shifted => self.level == FailOn::Change,
            ChangeKind::Moved => false,
        }
    }

    pub fn fails_switch(self, diff: &VersionDiff) -> bool {
        diff.switch.is_some() && self.level == FailOn::Change
    }

    pub fn fails_surprise(self, diff: &VersionDiff) -> bool {
        diff.added_surprise.is_some() && self.level.goes_by_changes()
    }

    pub fn fails_odds(self, odds: &Odds, diff: &VersionDiff) -> bool {
        if !self.grades_can_fail || odds.verdict != Verdict::Rejected {
            return false;
        }
        match self.level {
            FailOn::Change | FailOn::Regression => {
                !diff.accepted_rejections.contains(&odds.output)
                    && !diff.base_rejections.contains(&odds.output)
            }
            FailOn::Failed | FailOn::Lenient => true,
            FailOn::Never => false,
        }
    }

    pub fn fails_diff(self, diff: &VersionDiff) -> bool {
        self.fails_switch(diff)
            || self.fails_surprise(diff)
            || diff.changed.iter().any(|change| self.fails_change(change))
    }

    /// How many values fail the run by their grade alone. `untracked_failures` counts the failed and error values
    /// that are compared with no snapshot, and so could never show up as a change.
    pub fn failing_values(self, counts: Counts, untracked_failures: u64) -> u64 {
        if !self.grades_can_fail {
            return 0;
        }
        match self.level {
            FailOn::Change | FailOn::Regression => untracked_failures,
            FailOn::Failed => counts.failures(),
            FailOn::Lenient => counts.misses(),
            FailOn::Never => 0,
        }
    }

    /// Whether one value fails the run by its grade alone. It is tracked if it is compared with the snapshots.
    pub fn fails_grade(self, grade: Grade, is_tracked: bool) -> bool {
        let counts = Counts::of(&[grade]);
        let untracked_failures = if is_tracked { 0 } else { counts.failures() };
        self.failing_values(counts, untracked_failures) > 0
    }
}
