//! Works out which snapshots `accept` must write or remove.

use super::compared_set::ComparedSet;
use super::results::{Report, SetUpdates};
use super::snapshot_folder::{Snapshot, SnapshotFolder, SnapshotUpdate};
use engine::base::problem::Problem;
use gate::snapshot::SetLines;
use gate::{Change, Coverage};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Collects the updates to one suite's snapshots.
pub(super) struct SuiteUpdates<'a> {
    suite: &'a str,
    snapshots: &'a SnapshotFolder,
    by_set: BTreeMap<String, Vec<SnapshotUpdate>>,
}

impl<'a> SuiteUpdates<'a> {
    pub fn new(suite: &'a str, snapshots: &'a SnapshotFolder) -> Self {
        Self { suite, snapshots, by_set: BTreeMap::new() }
    }

    pub fn add(&mut self, set: &str, update: SnapshotUpdate) {
        self.by_set.entry(set.to_owned()).or_default().push(update);
    }

    /// Reports every reading of the snapshot as removed, and has `accept` remove the file.
    pub fn remove_snapshot(&mut self, set: &str, version: &str, report: &mut Report) {
        let snapshot = self.snapshots.load(set, version, None);
        let lines = snapshot.set_lines().into_iter().flat_map(SetLines::lines);
        let removals = lines.map(|line| Change::removed(&line)).collect();
        report.result_for(self.suite, version).diff.add_changes(removals);
        self.add(set, self.snapshots.removal(set, version));
    }

    pub fn add_to(self, report: &mut Report) {
        for (set, updates) in self.by_set {
            report.updates.push(SetUpdates { suite: self.suite.to_owned(), set, updates });
        }
    }
}

/// What one run of `accept` covers in a suite.
pub(super) struct Acceptance<'a> {
    pub snapshots: &'a SnapshotFolder,
    pub current_versions: &'a BTreeSet<String>,
    /// The versions that are being accepted.
    pub accepted_versions: &'a [String],
    /// Whether `--where` may leave some readings out.
    pub has_where: bool,
    pub has_all_sets: bool,
}

impl Acceptance<'_> {
    /// Returns `None` if the snapshot stays as it is.
    pub fn update(&self, set: &ComparedSet, version: &str) -> Result<Option<SnapshotUpdate>, Problem> {
        let Some(snapshot) = set.snapshots.get(version) else { return Ok(None) };
        let Some(today) = set.todays_lines(version) else {
            let is_set_removed = set.coverage == Coverage::Whole && !matches!(snapshot, Snapshot::Absent);
            return Ok(is_set_removed.then(|| self.snapshots.removal(set.key, version)));
        };
        // A set is never accepted if it has rows that cannot be read, or if the command line left it out.
        if set.graded.is_none_or(|graded| graded.coverage != Coverage::Whole) {
            return Ok(None);
        }
        let Some(lines) = self.lines_to_write(set, snapshot, today) else { return Ok(None) };
        if let Some(accepted) = snapshot.set_lines() {
            self.refuse_to_abandon_readings(set, accepted, &lines)?;
        }
        Ok(Some(self.snapshots.replacement(set.key, version, lines)))
    }

    fn lines_to_write(
        &self,
        set: &ComparedSet,
        snapshot: &Snapshot,
        today: &Arc<SetLines>,
    ) -> Option<Arc<SetLines>> {
        let accepted = snapshot.set_lines();
        let mut lines = match snapshot {
            Snapshot::AsExpected(_) | Snapshot::Unreadable(_) => return None,
            Snapshot::Absent if today.is_empty() => return None,
            Snapshot::Damaged(_) if self.has_where => return None,
            _ if self.has_where => self.partly_accepted(set, accepted, today)?,
            _ => today.clone(),
        };
        // Odds are tested on all the suite's readings, so accepting only some of them keeps the recorded rejections.
        let is_whole_suite = self.has_all_sets && !self.has_where;
        let recorded_rejections = accepted.map(|accepted| accepted.rejected_odds.clone()).unwrap_or_default();
        if is_whole_suite || lines.rejected_odds == recorded_rejections {
            return Some(lines);
        }
        Arc::make_mut(&mut lines).rejected_odds = recorded_rejections;
        unless_same_as(accepted, lines)
    }

    /// The lines to write when `--where` leaves some readings out.
    fn partly_accepted(
        &self,
        set: &ComparedSet,
        accepted: Option<&Arc<SetLines>>,
        today: &Arc<SetLines>,
    ) -> Option<Arc<SetLines>> {
        // A switch of the current version is accepted only for a whole set, so the snapshot must not record it yet.
        let is_replaced =
            |old: &Arc<SetLines>| old.is_current && !self.current_versions.contains(&old.version);
        let is_current = match accepted {
            Some(accepted) => accepted.is_current,
            None => today.is_current && !set.snapshot_lines().any(is_replaced),
        };
        let lines = SetLines { is_current, ..gate::partly_accepted(accepted, today)? };
        unless_same_as(accepted, Arc::new(lines))
    }

    /// A version that hands readings over to another can be accepted only with or after that other version.
    fn refuse_to_abandon_readings(
        &self,
        set: &ComparedSet,
        accepted: &Arc<SetLines>,
        lines: &Arc<SetLines>,
    ) -> Result<(), Problem> {
        let left_out: Vec<&String> = self
            .current_versions
            .iter()
            .filter(|version| !self.accepted_versions.contains(version))
            .collect();
        let their_snapshots: Vec<_> =
            left_out.iter().filter_map(|version| set.snapshots.get(version.as_str())?.set_lines()).collect();
        if left_out.is_empty() || !gate::would_abandon_a_reading(accepted, lines, &their_snapshots) {
            return Ok(());
        }
        let message = format!(
            "another current version now grades some of these readings in place of `{}`, and you are not accepting that version",
            lines.version
        );
        Err(Problem::new(message)
            .at(lines.place.clone())
            .help("run `theorycheck accept` without -f, to accept both versions together"))
    }
}

/// The lines, unless the snapshot holds them already.
fn unless_same_as(accepted: Option<&Arc<SetLines>>, lines: Arc<SetLines>) -> Option<Arc<SetLines>> {
    accepted.is_none_or(|accepted| !accepted.is_same_as(&lines)).then_some(lines)
}
