//! What a run found. Every format of report is drawn from this.

use super::listing::Listing;
use super::sample::Sample;
use super::store::Update;
use crate::base::problem::{Problem, Problems};
use crate::gate::{Changes, FailOn, Ruling, Threshold};
use crate::grade::{Counts, Graded};
use crate::odds::Odds;
use crate::plan::{Subject, Tally};
use crate::schema::Schema;
use crate::unknowns::Group;
use crate::versions::{NotRun, ReadyVersion};
use std::sync::Arc;

/// The results of a check.
#[derive(Debug, Default)]
pub struct Report {
    pub(crate) problems: Problems,
    pub(crate) results: Vec<VersionReport>,
    pub(crate) suites: Vec<SuiteReport>,
    pub(crate) fail_on: FailOn,
    /// The config's level, where the base branch's holds in its place.
    pub(crate) overruled_level: Option<FailOn>,
    /// What `accept` would write.
    pub(crate) updates: Vec<SetUpdates>,
}

#[derive(Debug)]
pub(crate) struct SuiteReport {
    pub name: Option<String>,
    pub title: Option<String>,
    pub schema: Arc<Schema>,
    pub tally: Tally,
    pub sample: Sample,
    /// Readings that nobody has accepted were guarded by `--base`.
    pub has_base: bool,
    pub has_snapshots: bool,
}

#[derive(Debug)]
pub(crate) struct SetUpdates {
    pub suite: String,
    pub set: String,
    pub updates: Vec<Update>,
}

/// The values that had more than one possible prediction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spreads {
    pub values: u64,
    pub outcomes: u64,
    pub most: u64,
}

impl Spreads {
    pub(super) fn of(graded: &Graded) -> Self {
        let mut spreads = Self::default();
        let counts = graded.spreads().map(|spread| spread.count);
        counts
            .filter(|count| *count > 1)
            .for_each(|count| spreads.add(Self { values: 1, outcomes: count, most: count }));
        spreads
    }

    pub(super) fn add(&mut self, other: Self) {
        *self = Self {
            values: self.values + other.values,
            outcomes: self.outcomes + other.outcomes,
            most: self.most.max(other.most),
        };
    }
}

/// How one version of one suite did.
#[derive(Debug)]
pub struct VersionReport {
    pub(crate) suite: Option<String>,
    pub(crate) version: String,
    pub(crate) current: bool,
    /// Current, or asked for.
    pub(crate) matters: bool,
    pub(crate) not_run: Option<NotRun>,
    /// Only its snapshots are left.
    pub(crate) is_gone: bool,
    pub(crate) counts: Counts,
    pub(crate) by_evidence: [Counts; 3],
    pub(crate) spreads: Spreads,
    /// In bits.
    pub(crate) surprise: f64,
    pub(crate) odds: Vec<Odds>,
    pub(crate) unknowns: Vec<Group>,
    pub(crate) listing: Listing,
    pub(crate) ruling: Ruling,
    /// Failed and error values that no snapshot could speak for.
    pub(crate) untracked_failures: u64,
}

impl VersionReport {
    /// The suite's name; none for a run with no config.
    pub fn suite(&self) -> Option<&str> {
        self.suite.as_deref()
    }

    /// The version's name.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether the config names this version as current.
    pub fn is_current(&self) -> bool {
        self.current
    }

    /// How many values got each grade.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// How many readings differ from the snapshots.
    pub fn changes(&self) -> Changes {
        self.ruling.counts
    }

    fn gone(suite: Option<String>, version: &str) -> Self {
        Self {
            suite,
            version: version.to_owned(),
            current: false,
            matters: false,
            not_run: None,
            is_gone: true,
            counts: Counts::default(),
            by_evidence: Default::default(),
            spreads: Spreads::default(),
            surprise: 0.0,
            odds: Vec::new(),
            unknowns: Vec::new(),
            listing: Listing::new(Some(0)),
            ruling: Ruling::default(),
            untracked_failures: 0,
        }
    }

    pub(super) fn new(subject: &Subject, version: &ReadyVersion, keep: Option<usize>) -> Self {
        Self {
            current: version.current,
            matters: version.matters(),
            not_run: version.not_run(),
            is_gone: false,
            listing: Listing::new(keep),
            ..Self::gone(subject.name(), &version.name)
        }
    }

    pub(crate) fn threshold(&self, level: FailOn) -> Threshold {
        Threshold { level, grades_count: self.matters }
    }

    /// The values that fail the gate by their grade alone.
    pub(crate) fn failing_values(&self, fail_on: FailOn) -> u64 {
        self.threshold(fail_on).failing_values(self.counts, self.untracked_failures)
    }

    pub(crate) fn failing_odds(&self, fail_on: FailOn) -> impl Iterator<Item = &Odds> {
        self.odds.iter().filter(move |odds| self.threshold(fail_on).fails_odds(odds, &self.ruling))
    }

    pub(crate) fn fails(&self, fail_on: FailOn) -> bool {
        self.failing_values(fail_on) > 0
            || self.failing_odds(fail_on).next().is_some()
            || self.threshold(fail_on).fails_ruling(&self.ruling)
    }

    /// `suite version`, or the version alone.
    pub(crate) fn label(&self) -> String {
        self.suite.iter().chain([&self.version]).map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

impl Report {
    /// Whether there were no problems and the gate is green: what exit code 0 means.
    pub fn passed(&self) -> bool {
        !self.problems.any() && !self.results.iter().any(|result| result.fails(self.fail_on))
    }

    /// The first hundred things that could not be used.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter()
    }

    /// One for each version of each suite.
    pub fn results(&self) -> &[VersionReport] {
        &self.results
    }

    pub(crate) fn results_of<'a>(
        &'a self,
        suite: Option<&'a str>,
    ) -> impl Iterator<Item = &'a VersionReport> + Clone {
        self.results.iter().filter(move |result| result.suite.as_deref() == suite)
    }

    /// Readings that nobody has accepted.
    pub(crate) fn unguarded(&self, suite: &SuiteReport) -> u64 {
        let added = |matters| {
            self.results_of(suite.name.as_deref())
                .filter(|result| result.matters == matters)
                .map(|result| result.ruling.counts.added)
                .max()
        };
        added(true).or(added(false)).unwrap_or(0)
    }

    /// The results of one of a suite's own versions, which are made if only its past is left.
    pub(super) fn result_for(&mut self, suite: &str, version: &str) -> &mut VersionReport {
        let known =
            self.results.iter().position(|result| result.suite() == Some(suite) && result.version == version);
        let index = known.unwrap_or_else(|| {
            self.results.push(VersionReport::gone(Some(suite.to_owned()), version));
            self.results.len() - 1
        });
        &mut self.results[index]
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.problems.absorb(other.problems);
        self.results.extend(other.results);
        self.suites.extend(other.suites);
        self.updates.extend(other.updates);
    }
}
