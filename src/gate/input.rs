//! All that the gate is told of one suite.

use crate::snapshot::{Line, SetLines};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// By version, then by set.
#[derive(Clone, Debug, Default)]
pub struct SuiteLines(BTreeMap<String, BTreeMap<Arc<str>, Arc<SetLines>>>);

impl SuiteLines {
    pub fn insert(&mut self, set_lines: Arc<SetLines>) {
        self.0.entry(set_lines.version.clone()).or_default().insert(set_lines.set.clone(), set_lines);
    }

    pub fn get(&self, version: &str, set: &str) -> Option<&Arc<SetLines>> {
        self.0.get(version)?.get(set)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<SetLines>> {
        self.0.values().flat_map(BTreeMap::values)
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn under(&self, version: &str) -> impl Iterator<Item = &Arc<SetLines>> {
        self.0.get(version).into_iter().flat_map(BTreeMap::values)
    }

    pub(super) fn lines(&self, version: &str) -> Vec<Line> {
        self.under(version).flat_map(SetLines::lines).collect()
    }
}

/// How much of a set the run saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// All there is, so that a reading which it did not see is gone.
    Whole,
    Part,
    /// The command line left the set out.
    Outside,
}

#[derive(Debug, Default)]
pub struct BaseLines {
    /// Its readings under its versions.
    pub graded: SuiteLines,
    pub accepted: SuiteLines,
    /// Today's readings under its versions.
    pub regraded: SuiteLines,
}

#[derive(Debug, Default)]
pub struct GateInput {
    /// The versions that were graded today. Each has a line for every reading, in the same order.
    pub judged: Vec<String>,
    /// Every version that today's config calls current, graded or not.
    pub current: BTreeSet<String>,
    pub today: SuiteLines,
    pub accepted: SuiteLines,
    /// By version: the outputs whose odds some snapshot records as rejected, even one that is not among those.
    pub accepted_rejections: BTreeMap<String, BTreeSet<String>>,
    /// The version and set of each snapshot that could not be read.
    pub damaged: BTreeSet<(String, Arc<str>)>,
    pub base: Option<BaseLines>,
    /// The sets with a snapshot from the first release, which read only the first try of each row.
    pub predates_tries: BTreeSet<Arc<str>>,
    /// Some set or suite that the base lacks has no snapshot. It may be an old one under a new name, so
    /// a snapshot that is missing was not necessarily removed by `accept`.
    pub is_accept_pending: bool,
    /// For each set that was not seen whole.
    pub coverage: BTreeMap<Arc<str>, Coverage>,
}

impl GateInput {
    pub(super) fn coverage(&self, set: &str) -> Coverage {
        self.coverage.get(set).copied().unwrap_or(Coverage::Whole)
    }

    pub(super) fn has_readings(&self, set: &str) -> bool {
        self.judged
            .iter()
            .any(|version| self.today.get(version, set).is_some_and(|set_lines| !set_lines.is_empty()))
    }
}
