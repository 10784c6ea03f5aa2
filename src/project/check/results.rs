//! What a run found. Every format of report is drawn from this.

use super::listing::Listing;
use super::sample::Sample;
use super::store::Update;
use crate::plan::{Subject, Tally};
use crate::versions::{NotRun, ReadyVersion};
use engine::base::problem::Problems;
use engine::grade::{Counts, Graded};
use engine::odds::Odds;
use engine::schema::Schema;
use engine::unknowns::Group;
use gate::{FailOn, Ruling, Threshold};
use std::sync::Arc;

/// The results of a check.
#[derive(Debug, Default)]
pub struct Report {
    pub problems: Problems,
    pub results: Vec<VersionReport>,
    pub suites: Vec<SuiteReport>,
    pub fail_on: FailOn,
    /// The config's level, where the base branch's holds in its place.
    pub overruled_level: Option<FailOn>,
    /// What `accept` would write.
    pub updates: Vec<SetUpdates>,
}

#[derive(Debug)]
pub struct SuiteReport {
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
pub struct SetUpdates {
    pub suite: String,
    pub set: String,
    pub updates: Vec<Update>,
}

/// The values that had more than one possible prediction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spreads {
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
    pub suite: Option<String>,
    pub version: String,
    pub current: bool,
    /// Current, or asked for.
    pub matters: bool,
    pub not_run: Option<NotRun>,
    /// Only its snapshots are left.
    pub is_gone: bool,
    pub counts: Counts,
    pub by_evidence: [Counts; 3],
    pub spreads: Spreads,
    /// In bits.
    pub surprise: f64,
    pub odds: Vec<Odds>,
    pub unknowns: Vec<Group>,
    pub listing: Listing,
    pub ruling: Ruling,
    /// Failed and error values that no snapshot could speak for.
    pub untracked_failures: u64,
}

impl VersionReport {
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
            listing: Listing::new(Some(0), Box::new(std::io::empty())),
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
            listing: Listing::new(keep, subject.files.scratch_file()),
            ..Self::gone(subject.name(), &version.name)
        }
    }

    pub fn threshold(&self, level: FailOn) -> Threshold {
        Threshold { level, grades_count: self.matters }
    }

    /// The values that fail the gate by their grade alone.
    pub fn failing_values(&self, fail_on: FailOn) -> u64 {
        self.threshold(fail_on).failing_values(self.counts, self.untracked_failures)
    }

    pub fn failing_odds(&self, fail_on: FailOn) -> impl Iterator<Item = &Odds> {
        self.odds.iter().filter(move |odds| self.threshold(fail_on).fails_odds(odds, &self.ruling))
    }

    pub fn fails(&self, fail_on: FailOn) -> bool {
        self.failing_values(fail_on) > 0
            || self.failing_odds(fail_on).next().is_some()
            || self.threshold(fail_on).fails_ruling(&self.ruling)
    }

    /// `suite version`, or the version alone.
    pub fn label(&self) -> String {
        self.suite.iter().chain([&self.version]).map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

impl Report {
    /// Whether there were no problems and the gate is green: what exit code 0 means.
    pub fn passed(&self) -> bool {
        !self.problems.any() && !self.results.iter().any(|result| result.fails(self.fail_on))
    }

    pub fn results_of<'a>(
        &'a self,
        suite: Option<&'a str>,
    ) -> impl Iterator<Item = &'a VersionReport> + Clone {
        self.results.iter().filter(move |result| result.suite.as_deref() == suite)
    }

    /// Readings that nobody has accepted.
    pub fn unguarded(&self, suite: &SuiteReport) -> u64 {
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
        let known = self
            .results
            .iter()
            .position(|result| result.suite.as_deref() == Some(suite) && result.version == version);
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
