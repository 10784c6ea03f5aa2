//! What the gate found under one version, and whether that turns the run red.

use super::change::Change;
use super::kinds::{ChangeKind, Changes};
use super::level::FailOn;
use crate::grade::{Counts, Grade};
use std::collections::BTreeSet;

/// How `current` changed for a version.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Switch {
    /// With the versions that answered for its readings before.
    NowCurrent(BTreeSet<String>),
    NoLongerCurrent,
}

#[derive(Debug, Default)]
pub(crate) struct Ruling {
    pub counts: Changes,
    /// Every change but good readings that were added, regressions first.
    pub changed: Vec<Change>,
    pub switch: Option<Switch>,
    /// How many of the removals `accept` could not record, since no snapshot ever held the reading.
    pub beyond_accepting: usize,
}

impl Ruling {
    pub fn record(&mut self, mut changes: Vec<Change>) {
        for change in &changes {
            *self.counts.of(change.kind) += 1;
        }
        changes.retain(|change| change.kind != ChangeKind::Added || change.grade >= Grade::Failed);
        if self.changed.is_empty() {
            self.changed = changes;
        } else {
            self.changed.append(&mut changes);
        }
        if !self.changed.is_sorted_by_key(|change| change.kind) {
            self.changed.sort_by_key(|change| change.kind);
        }
    }
}

/// What a version is held to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    pub level: FailOn,
    /// Whether the version's grades count, and not only its changes: it is current, or was asked for.
    pub grades_count: bool,
}

impl Threshold {
    pub fn fails_change(self, change: &Change) -> bool {
        match (change.kind, self.level) {
            (_, FailOn::Failed | FailOn::Lenient | FailOn::Never) | (ChangeKind::Moved, _) => false,
            (ChangeKind::Added, _) => {
                self.grades_count && change.grade >= Grade::Failed && !change.is_excused
            }
            (ChangeKind::Improved | ChangeKind::Shifted, level) => level == FailOn::Change,
            (ChangeKind::Regressed | ChangeKind::Edited | ChangeKind::Removed, _) => true,
        }
    }

    pub fn fails_switch(self, ruling: &Ruling) -> bool {
        ruling.switch.is_some() && self.level == FailOn::Change
    }

    pub fn fails_ruling(self, ruling: &Ruling) -> bool {
        self.fails_switch(ruling) || ruling.changed.iter().any(|change| self.fails_change(change))
    }

    /// How many values fail by their grade alone, given how many failures are not tracked.
    pub fn failing_values(self, counts: Counts, untracked_failures: u64) -> u64 {
        match self.level {
            _ if !self.grades_count => 0,
            FailOn::Change | FailOn::Regression => untracked_failures,
            FailOn::Failed => counts.failures(),
            FailOn::Lenient => counts.misses(),
            FailOn::Never => 0,
        }
    }

    /// The same for one value. One that is tracked has a snapshot line, or could have.
    pub fn fails_grade(self, grade: Grade, is_tracked: bool) -> bool {
        let counts = Counts::of(&[grade]);
        self.failing_values(counts, if is_tracked { 0 } else { counts.failures() }) > 0
    }
}
