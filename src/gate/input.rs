//! Everything that the gate is told about one suite.

use crate::snapshot::{Line, SetLines};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The lines of a whole suite, by version and then by set.
#[derive(Clone, Debug, Default)]
pub struct SuiteLines(BTreeMap<String, BTreeMap<Arc<str>, Arc<SetLines>>>);

impl SuiteLines {
    pub fn insert(&mut self, set_lines: Arc<SetLines>) {
        self.0.entry(set_lines.version.clone()).or_default().insert(set_lines.set.clone(), set_lines);
    }

    pub fn get(&self, version: &str, set: &str) -> Option<&Arc<SetLines>> {
        self.0.get(version)?.get(set)
    }

    /// Every set, under every version.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SetLines>> {
        self.0.values().flat_map(BTreeMap::values)
    }

    pub(crate) fn versions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn sets_under(&self, version: &str) -> impl Iterator<Item = &Arc<SetLines>> {
        self.0.get(version).into_iter().flat_map(BTreeMap::values)
    }

    pub(crate) fn lines_under(&self, version: &str) -> Vec<Line> {
        self.sets_under(version).flat_map(SetLines::lines).collect()
    }
}

/// How much of a set the run graded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// The run saw all of the set, so a reading that it did not see has been removed.
    Whole,
    /// `--where` left some readings out, or some rows could not be read.
    Part,
    /// The command line left the whole set out.
    LeftOut,
}

/// The lines that come from the base branch.
#[derive(Debug, Default)]
pub struct BaseLines {
    /// The base's readings, graded under the base's versions.
    pub graded: SuiteLines,
    /// The base's snapshots.
    pub accepted: SuiteLines,
    /// Today's readings, graded under the base's versions.
    pub todays_readings: SuiteLines,
}

/// Names one snapshot of a suite.
#[derive(Debug)]
pub struct SnapshotId {
    pub set: String,
    pub version: String,
}

/// Today's grades of one suite, and all that they may be compared with.
#[derive(Debug, Default)]
pub struct GateInput {
    /// The versions that were graded today. Each has a line in `today` for every reading, in the same order.
    pub graded_versions: Vec<String>,
    /// Every version that today's config calls current, whether or not it was graded.
    pub current_versions: BTreeSet<String>,
    pub today: SuiteLines,
    /// The lines of the snapshots.
    pub accepted: SuiteLines,
    /// For each version, the outputs whose odds some snapshot records as rejected. This includes the snapshots of
    /// unchanged sets, which the caller may leave out of `accepted`.
    pub accepted_rejections: BTreeMap<String, BTreeSet<String>>,
    /// The snapshots that could not be read.
    pub damaged: Vec<SnapshotId>,
    pub base: Option<BaseLines>,
    /// Whether a set or suite that is new since the base has no snapshot yet. It may be an old one under a new name,
    /// so the gate cannot assume that a missing snapshot was removed by `accept`.
    pub is_accept_pending: bool,
    /// The coverage of each set that was not seen whole.
    pub coverage: BTreeMap<Arc<str>, Coverage>,
}

impl GateInput {
    pub(crate) fn coverage_of(&self, set: &str) -> Coverage {
        self.coverage.get(set).copied().unwrap_or(Coverage::Whole)
    }

    pub(crate) fn is_current(&self, version: &str) -> bool {
        self.current_versions.contains(version)
    }

    pub(crate) fn is_damaged(&self, version: &str, set: &str) -> bool {
        self.damaged.iter().any(|snapshot| snapshot.version == version && snapshot.set == set)
    }

    pub(crate) fn has_readings_today(&self, set: &str) -> bool {
        self.graded_versions
            .iter()
            .any(|version| self.today.get(version, set).is_some_and(|set_lines| !set_lines.is_empty()))
    }
}
