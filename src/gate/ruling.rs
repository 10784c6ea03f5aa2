//! What the gate found under one version, and whether that turns the run red.

use super::change::Change;
use super::kinds::{ChangeKind, Changes};
use super::level::FailOn;
use crate::grade::Grade;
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
    pub fn record(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            *self.counts.of(change.kind) += 1;
            if change.kind != ChangeKind::Added || change.grade >= Grade::Failed {
                self.changed.push(change);
            }
        }
        self.changed.sort_by_key(|change| change.kind);
    }
}

/// What a version is held to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bar {
    pub level: FailOn,
    /// Whether the version's grades count, and not only its changes: it is current, or was asked for.
    pub grades_count: bool,
}

impl Bar {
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

    /// Whether a value fails by its grade alone. One that is tracked has a snapshot line, or could have.
    pub fn fails_grade(self, grade: Grade, is_tracked: bool) -> bool {
        self.grades_count
            && match self.level {
                FailOn::Change | FailOn::Regression => !is_tracked && grade >= Grade::Failed,
                FailOn::Failed => grade >= Grade::Failed,
                FailOn::Lenient => grade.is_miss(),
                FailOn::Never => false,
            }
    }
}
