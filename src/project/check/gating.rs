//! The second step of `check`: gives the gate today's lines, the snapshots and the base branch, and puts what the gate
//! finds into the report.

use super::base::BaseSuite;
use super::compared_set::ComparedSet;
use super::line_collector::GradedSet;
use super::results::Report;
use super::snapshot_folder::{Snapshot, SnapshotFolder};
use super::updates::{Acceptance, SuiteUpdates};
use crate::plan::ReadySuite;
use gate::{ChangeKind, Coverage, GateInput, OldReadings, SnapshotId};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Reports the readings of a suite that is no longer in the config as removed. The suite still has snapshots, or is
/// on the base branch.
pub(super) fn gate_removed_suite(
    suite: &str,
    snapshots: &SnapshotFolder,
    base: Option<BaseSuite>,
    is_accept_pending: bool,
    report: &mut Report,
) {
    if let Some(base) = base {
        let mut input = GateInput { is_accept_pending, ..GateInput::default() };
        input.base = base.grade(&input, None, &OldReadings::default(), &mut report.problems);
        for (version, diff) in gate::diff_removed_suite(&input) {
            if !diff.changed.is_empty() {
                report.result_for(suite, &version).diff = diff;
            }
        }
    }
    let mut updates = SuiteUpdates::new(suite, snapshots);
    for (set, version) in snapshots.sets_and_versions() {
        updates.remove_snapshot(set, version, report);
    }
    updates.add_to(report);
}

/// Today's grades of a suite, as snapshot lines. This is empty if there is nothing to compare them with.
#[derive(Default)]
pub(super) struct TodaysLines {
    /// The versions that have lines in every set.
    pub versions: Vec<String>,
    /// The sets, by their key.
    pub sets: BTreeMap<Arc<str>, GradedSet>,
    /// The readings that the unknowns were solved from first. There are none if no version has unknowns.
    pub old_readings: OldReadings,
}

/// One suite on its way through the gate.
pub(super) struct SuiteGate<'a> {
    pub suite: &'a ReadySuite,
    pub today: TodaysLines,
    pub snapshots: &'a SnapshotFolder,
    pub base: Option<BaseSuite<'a>>,
    pub is_accepting: bool,
}

impl SuiteGate<'_> {
    /// Adds each version's diff to the report, along with the snapshots that `accept` would write or remove.
    pub fn run(&self, report: &mut Report) {
        let mut updates = SuiteUpdates::new(&self.suite.config.name, self.snapshots);
        if !self.today.versions.is_empty() {
            let input = self.gate_input(&mut updates, report);
            self.add_diffs(input, report);
        }
        self.remove_obsolete_snapshots(&mut updates, report);
        updates.add_to(report);
    }

    fn add_diffs(&self, input: GateInput, report: &mut Report) {
        let config = &self.suite.config;
        let diffs = if config.keeps_snapshots || self.base.is_some_and(|base| base.config.keeps_snapshots) {
            gate::diff_suite(input)
        } else {
            gate::diff_suite_without_snapshots(&input)
        };
        for (version, mut diff) in diffs {
            if !config.keeps_snapshots {
                // There is no snapshot to add a reading to, and a failed reading already fails by its grade.
                diff.counts.added = 0;
                diff.changed.retain(|change| change.kind != ChangeKind::Added);
            }
            report.result_for(&config.name, &version).diff = diff;
        }
    }

    /// Handles the snapshots that the gate reports nothing about, because their version was not graded today.
    fn remove_obsolete_snapshots(&self, updates: &mut SuiteUpdates, report: &mut Report) {
        let config = &self.suite.config;
        for (set, version) in self.snapshots.sets_and_versions() {
            if self.coverage(set) != Coverage::Whole {
                continue;
            }
            let keeps_snapshots = config.keeps_snapshots && config.version(version).is_some();
            let has_lost_its_version = !keeps_snapshots && self.suite.has_all_versions;
            let was_not_run =
                report.results.iter().any(|result| result.version == version && result.not_run.is_some());
            let has_lost_its_set = was_not_run && !self.today.sets.contains_key(set);
            if has_lost_its_version || has_lost_its_set {
                updates.remove_snapshot(set, version, report);
            }
        }
    }

    fn has_where(&self) -> bool {
        self.suite.condition.is_some()
    }

    fn was_graded(&self, version: &str) -> bool {
        self.today.versions.iter().any(|graded| graded == version)
    }

    fn coverage(&self, set: &str) -> Coverage {
        match self.today.sets.get(set).map(|graded| graded.coverage) {
            Some(Coverage::Whole) if self.has_where() => Coverage::Part,
            Some(coverage) => coverage,
            None if self.would_have_been_found(set) && !self.has_where() => Coverage::Whole,
            None => Coverage::LeftOut,
        }
    }

    /// Whether the run would have come across this set, if it still existed.
    fn would_have_been_found(&self, set: &str) -> bool {
        // The key of a sheet is `FILE#SHEET`, and reading a workbook finds all its sheets.
        match set.rsplit_once('#').and_then(|(file, _)| self.today.sets.get(file)) {
            Some(file) if file.is_workbook => {
                file.coverage == Coverage::Whole && self.suite.reads_as_configured
            }
            _ => self.suite.has_all_sets,
        }
    }

    /// Reads the snapshots and grades the base. When accepting, it also notes the snapshots to write.
    fn gate_input(&self, updates: &mut SuiteUpdates, report: &mut Report) -> GateInput {
        let todays_keys = self.today.sets.values().filter(|set| !set.is_workbook).map(|set| &*set.key);
        let keys: BTreeSet<&str> = todays_keys.chain(self.snapshots.sets()).collect();
        let compared: Vec<ComparedSet> =
            keys.par_iter().filter_map(|key| self.load_unless_unchanged(key)).collect();

        let mut input = GateInput {
            graded_versions: self.today.versions.clone(),
            current_versions: self
                .suite
                .config
                .current_versions()
                .map(|version| version.name.clone())
                .collect(),
            accepted_rejections: self.accepted_rejections(&compared),
            ..GateInput::default()
        };
        for set in compared {
            if self.is_accepting {
                self.accept(&set, &input.current_versions, updates, report);
            }
            self.add_set(set, &mut input, report);
        }
        if let Some(base) = self.base {
            input.base = base.grade(&input, Some(self.suite), &self.today.old_readings, &mut report.problems);
        }
        input.is_accept_pending = self.has_new_set_without_snapshots(&input);

        let base_keys =
            input.base.iter().flat_map(|base| base.graded.iter()).map(|set_lines| &*set_lines.set);
        for key in keys.into_iter().chain(base_keys) {
            let coverage = self.coverage(key);
            if coverage != Coverage::Whole {
                input.coverage.insert(key.into(), coverage);
            }
        }
        input
    }

    /// Loads a set's snapshots. Returns `None` if there is no base and they match today's lines exactly, since the
    /// gate would find nothing there. That is so for most sets on most days.
    fn load_unless_unchanged<'a>(&'a self, key: &'a str) -> Option<ComparedSet<'a>> {
        let mut set = ComparedSet {
            key,
            coverage: self.coverage(key),
            graded: self.today.sets.get(key),
            snapshots: BTreeMap::new(),
        };
        if !self.suite.config.keeps_snapshots {
            return Some(set);
        }
        for version in &self.today.versions {
            let expected = if set.coverage == Coverage::Whole { set.todays_lines(version) } else { None };
            let snapshot = self.snapshots.load(key, version, expected);
            set.add_snapshot(version, snapshot);
        }
        let is_unchanged = set.snapshots.values().all(|snapshot| matches!(snapshot, Snapshot::AsExpected(_)));
        if is_unchanged && self.base.is_none() {
            return None;
        }
        // A version that was not graded today may have been the current one when the set was accepted.
        for version in self.snapshots.versions_of(key).filter(|version| !self.was_graded(version)) {
            set.add_snapshot(version, self.snapshots.load(key, version, None));
        }
        Some(set)
    }

    /// For each version, the outputs whose odds any of its snapshots records as rejected.
    fn accepted_rejections(&self, compared: &[ComparedSet]) -> BTreeMap<String, BTreeSet<String>> {
        // For an unchanged set, today's lines are the same as its snapshots.
        let compared_keys: BTreeSet<&str> = compared.iter().map(|set| set.key).collect();
        let unchanged_sets = self.today.sets.values().filter(|set| !compared_keys.contains(&*set.key));
        let unchanged_lines = unchanged_sets.flat_map(|set| &set.by_version);

        let mut rejections: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for lines in compared.iter().flat_map(ComparedSet::snapshot_lines).chain(unchanged_lines) {
            rejections.entry(lines.version.clone()).or_default().extend(lines.rejected_odds.iter().cloned());
        }
        rejections
    }

    fn accept(
        &self,
        set: &ComparedSet,
        current_versions: &BTreeSet<String>,
        updates: &mut SuiteUpdates,
        report: &mut Report,
    ) {
        let acceptance = Acceptance {
            snapshots: self.snapshots,
            current_versions,
            accepted_versions: &self.today.versions,
            has_where: self.has_where(),
            has_all_sets: self.suite.has_all_sets,
        };
        for version in &self.today.versions {
            match acceptance.update(set, version) {
                Ok(Some(update)) => updates.add(set.key, update),
                Ok(None) => {}
                Err(problem) => report.problems.push(problem),
            }
        }
    }

    /// Adds the set's lines and snapshots to the gate's input, and reports the snapshots that cannot be read.
    fn add_set(&self, set: ComparedSet, input: &mut GateInput, report: &mut Report) {
        for set_lines in set.graded.iter().flat_map(|graded| &graded.by_version) {
            input.today.insert(set_lines.clone());
        }
        for (version, snapshot) in set.snapshots {
            // `accept` repairs a damaged snapshot by writing it again. With `--where` it would lose the other lines.
            let will_be_repaired =
                matches!(snapshot, Snapshot::Damaged(_)) && self.is_accepting && !self.has_where();
            match snapshot {
                Snapshot::Absent => {}
                Snapshot::AsExpected(set_lines) | Snapshot::Parsed(set_lines) => {
                    input.accepted.insert(set_lines)
                }
                Snapshot::Damaged(problem) | Snapshot::Unreadable(problem) => {
                    input.damaged.push(SnapshotId { set: set.key.to_owned(), version: version.to_owned() });
                    if !will_be_repaired && set.coverage != Coverage::LeftOut && self.was_graded(version) {
                        report.problems.push(problem);
                    }
                }
            }
        }
    }

    /// Whether some set with readings is new since the base, and has no snapshot yet.
    fn has_new_set_without_snapshots(&self, input: &GateInput) -> bool {
        let Some(base) = &input.base else { return false };
        let sets_at_base: BTreeSet<&str> = base.graded.iter().map(|set_lines| &*set_lines.set).collect();
        input.today.iter().any(|set_lines| {
            let set: &str = &set_lines.set;
            !set_lines.is_empty() && !sets_at_base.contains(set) && !self.snapshots.has_set(set)
        })
    }
}
