//! What the gate found under one version, and whether that turns the run red.

use super::change::Change;
use super::kinds::{ChangeKind, Changes};
use super::level::FailOn;
use engine::grade::{Counts, Grade};
use engine::odds::{Odds, Verdict};
use std::collections::BTreeSet;

/// Where gains and losses cancel to less than this share of them, what is left is only the rounding of the bits.
const LEAST_ADDED_SURPRISE: f64 = 1e-6;

/// How `current` changed for a version.
#[derive(Clone, Debug, PartialEq)]
pub enum Switch {
    /// With the versions that answered for its readings before.
    NowCurrent(BTreeSet<String>),
    NoLongerCurrent,
}

#[derive(Debug, Default)]
pub struct Ruling {
    pub counts: Changes,
    /// Every change but good readings that were added, regressions first.
    pub changed: Vec<Change>,
    pub switch: Option<Switch>,
    /// How many of the removals `accept` could not record, since no snapshot ever held the reading.
    pub beyond_accepting: usize,
    /// Whether some snapshot lacks what it would take to see every change: it is in an older format, or its
    /// unknowns were solved from other readings than are accepted now.
    pub is_outdated: bool,
    /// Whether one of those says nothing even of draws.
    pub lacks_draws: bool,
    /// By how many bits the old readings as a whole have become more surprising, where some have draws or unknowns.
    pub added_surprise: Option<f64>,
    /// The readings that are worse than on the base branch, though no change says so. They turn no run red.
    pub worse_than_base: Vec<Change>,
    /// The outputs whose odds were rejected when they were accepted.
    pub accepted_rejections: BTreeSet<String>,
    /// Those that today's readings reject under the base branch's formula too.
    pub base_rejections: BTreeSet<String>,
}

impl Ruling {
    pub(super) fn weigh_surprise(&mut self) {
        if self.changed.iter().any(Change::has_draws_or_unknowns) {
            let (added, size) = self
                .changed
                .iter()
                .filter_map(Change::added_surprise)
                .fold((0.0, 0.0), |(sum, size), bits| (sum + bits, size + bits.abs()));
            self.added_surprise = (added > LEAST_ADDED_SURPRISE * f64::max(size, 1e-3)).then_some(added);
        }
    }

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
pub struct Threshold {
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

    pub fn fails_surprise(self, ruling: &Ruling) -> bool {
        ruling.added_surprise.is_some() && matches!(self.level, FailOn::Change | FailOn::Regression)
    }

    pub fn fails_odds(self, odds: &Odds, ruling: &Ruling) -> bool {
        match self.level {
            _ if !self.grades_count || odds.verdict != Verdict::Rejected => false,
            FailOn::Change | FailOn::Regression => {
                !ruling.accepted_rejections.contains(&odds.output)
                    && !ruling.base_rejections.contains(&odds.output)
            }
            FailOn::Failed | FailOn::Lenient => true,
            FailOn::Never => false,
        }
    }

    pub fn fails_ruling(self, ruling: &Ruling) -> bool {
        self.fails_switch(ruling)
            || self.fails_surprise(ruling)
            || ruling.changed.iter().any(|change| self.fails_change(change))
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
