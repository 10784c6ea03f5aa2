//! What a run of `check` found. Every format of report is made from this.

use super::listing::Listing;
use super::sample::Sample;
use super::snapshot_folder::SnapshotUpdate;
use crate::plan::{ReadingTotals, ReadySuite};
use crate::versions::{NotRun, ReadyVersion};
use engine::base::problem::Problems;
use engine::grade::{Counts, GradedBatch};
use engine::odds::Odds;
use engine::schema::Schema;
use engine::unknowns::Group;
use gate::{FailOn, Threshold, VersionDiff};
use std::sync::Arc;

/// The results of a check.
#[derive(Debug, Default)]
pub struct Report {
    pub problems: Problems,
    /// One for each version of each suite.
    pub results: Vec<VersionReport>,
    pub suites: Vec<SuiteReport>,
    /// The level that decides whether the run passes.
    pub fail_on: FailOn,
    /// The level in today's config, if the base branch has a different one that is used instead.
    pub overruled_level: Option<FailOn>,
    /// The snapshots that `accept` would write or remove.
    pub updates: Vec<SetUpdates>,
}

impl Report {
    /// Whether there was no problem and nothing fails the gate. This is what exit code 0 means.
    pub fn passed(&self) -> bool {
        !self.problems.has_errors() && !self.results.iter().any(|result| result.fails(self.fail_on))
    }

    pub fn results_of<'a>(
        &'a self,
        suite: Option<&'a str>,
    ) -> impl Iterator<Item = &'a VersionReport> + Clone {
        self.results.iter().filter(move |result| result.suite.as_deref() == suite)
    }

    /// How many of the suite's readings are in no snapshot yet. It goes by the versions that matter, if there are any.
    pub fn unaccepted_readings(&self, suite: &SuiteReport) -> u64 {
        let results = self.results_of(suite.name.as_deref());
        let added = |result: &VersionReport| result.diff.counts.added;
        let under_versions_that_matter =
            results.clone().filter(|result| result.can_fail_run).map(added).max();
        under_versions_that_matter.or_else(|| results.map(added).max()).unwrap_or(0)
    }

    /// The result of one of a suite's own versions. An empty one is added if the version has been removed.
    pub(super) fn result_for(&mut self, suite: &str, version: &str) -> &mut VersionReport {
        let is_match =
            |result: &VersionReport| result.suite.as_deref() == Some(suite) && result.version == version;
        let index = self.results.iter().position(is_match).unwrap_or_else(|| {
            self.results.push(VersionReport::of_removed_version(Some(suite.to_owned()), version));
            self.results.len() - 1
        });
        &mut self.results[index]
    }

    /// Adds what was found for one more suite.
    pub(super) fn absorb(&mut self, suite: Self) {
        self.problems.absorb(suite.problems);
        self.results.extend(suite.results);
        self.suites.extend(suite.suites);
        self.updates.extend(suite.updates);
    }
}

/// What there is to say about a suite, whatever the version.
#[derive(Debug)]
pub struct SuiteReport {
    /// A run with no config has no suite name.
    pub name: Option<String>,
    pub title: Option<String>,
    pub schema: Arc<Schema>,
    pub totals: ReadingTotals,
    pub sample: Sample,
    /// Whether `--base` was given, so that even the readings in no snapshot were compared with something.
    pub has_base: bool,
    /// Whether the config has the suite keep snapshots.
    pub keeps_snapshots: bool,
}

/// The updates to one set's snapshots, of which there is at most one for each version.
#[derive(Debug)]
pub struct SetUpdates {
    pub suite: String,
    pub set: String,
    pub updates: Vec<SnapshotUpdate>,
}

/// Counts of the values that had more than one possible prediction.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpreadCounts {
    /// How many such values there were.
    pub values: u64,
    /// How many possible predictions they had in all.
    pub outcomes: u64,
    /// The most that any one of them had.
    pub most: u64,
}

impl SpreadCounts {
    pub(super) fn of(graded: &GradedBatch) -> Self {
        let mut counts = Self::default();
        for spread in graded.spreads().filter(|spread| spread.count > 1) {
            counts.add(Self { values: 1, outcomes: spread.count, most: spread.count });
        }
        counts
    }

    pub(super) fn add(&mut self, more: Self) {
        self.values += more.values;
        self.outcomes += more.outcomes;
        self.most = self.most.max(more.most);
    }
}

/// How one version of one suite did: its scores from grading, and its changes from the gate.
#[derive(Debug)]
pub struct VersionReport {
    pub suite: Option<String>,
    pub version: String,
    pub is_current: bool,
    /// Whether a bad grade can fail the run, which is so if the version is current or named on the command line.
    pub can_fail_run: bool,
    pub not_run: Option<NotRun>,
    /// Whether the version has been removed, so that only its old lines are left.
    pub is_removed: bool,
    pub counts: Counts,
    /// The same counts for each kind of evidence, in the order of [`readings::Evidence::ALL`].
    pub by_evidence: [Counts; 3],
    pub spreads: SpreadCounts,
    /// The surprise of all the values seen, in bits.
    pub surprise: f64,
    pub odds: Vec<Odds>,
    pub unknowns: Vec<Group>,
    pub listing: Listing,
    /// What the gate found to have changed.
    pub diff: VersionDiff,
    /// How many failed and error values are compared with no snapshot, and so fail the run by their grade.
    pub(super) untracked_failures: u64,
}

impl VersionReport {
    /// A report with no scores yet. Its listing keeps `keep` readings of each grade.
    pub(super) fn new(suite: &ReadySuite, version: &ReadyVersion, keep: Option<usize>) -> Self {
        Self {
            is_current: version.is_current,
            can_fail_run: version.can_fail_run(),
            not_run: version.not_run(),
            is_removed: false,
            listing: Listing::new(keep, suite.files.scratch_file()),
            ..Self::of_removed_version(suite.name(), &version.name)
        }
    }

    fn of_removed_version(suite: Option<String>, version: &str) -> Self {
        Self {
            suite,
            version: version.to_owned(),
            is_current: false,
            can_fail_run: false,
            not_run: None,
            is_removed: true,
            counts: Counts::default(),
            by_evidence: Default::default(),
            spreads: SpreadCounts::default(),
            surprise: 0.0,
            odds: Vec::new(),
            unknowns: Vec::new(),
            listing: Listing::new(Some(0), Box::new(std::io::empty())),
            diff: VersionDiff::default(),
            untracked_failures: 0,
        }
    }

    pub fn threshold(&self, level: FailOn) -> Threshold {
        Threshold { level, grades_can_fail: self.can_fail_run }
    }

    /// How many values fail the run by their grade alone.
    pub fn failing_values(&self, fail_on: FailOn) -> u64 {
        self.threshold(fail_on).failing_values(self.counts, self.untracked_failures)
    }

    pub fn failing_odds(&self, fail_on: FailOn) -> impl Iterator<Item = &Odds> {
        self.odds.iter().filter(move |odds| self.threshold(fail_on).fails_odds(odds, &self.diff))
    }

    pub fn fails(&self, fail_on: FailOn) -> bool {
        self.failing_values(fail_on) > 0
            || self.failing_odds(fail_on).next().is_some()
            || self.threshold(fail_on).fails_diff(&self.diff)
    }

    /// The suite and the version, such as `hits v2`, or the version alone in a run with no config.
    pub fn label(&self) -> String {
        match &self.suite {
            Some(suite) => format!("{suite} {}", self.version),
            None => self.version.clone(),
        }
    }
}
