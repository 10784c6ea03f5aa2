//! What a check found, as the library's users see it.

use super::problem::{Problem, Problems};
use engine::grade::Counts;
use gate::Changes;
use report::View;
use std::io::{self, Write};

/// The results of a check.
#[derive(Debug, Default)]
pub struct Report {
    inner: project::check::Report,
    problems: Problems,
    results: Vec<VersionReport>,
}

/// How one version of one suite did.
#[derive(Debug)]
pub struct VersionReport {
    suite: Option<String>,
    version: String,
    is_current: bool,
    counts: Counts,
    changes: Changes,
}

impl Report {
    pub(super) fn new(inner: project::check::Report) -> Self {
        let summary = |result: &project::check::VersionReport| VersionReport {
            suite: result.suite.clone(),
            version: result.version.clone(),
            is_current: result.is_current,
            counts: result.counts,
            changes: result.diff.counts,
        };
        let results = inner.results.iter().map(summary).collect();
        Self { problems: Problems::new(&inner.problems), results, inner }
    }

    /// Whether the check passed and had no problems. This is what exit code 0 means.
    pub fn passed(&self) -> bool {
        self.inner.passed()
    }

    /// The first hundred problems, such as files and rows that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter()
    }

    /// The result of each version of each suite.
    pub fn results(&self) -> &[VersionReport] {
        &self.results
    }

    /// Writes what `theorycheck check --format json` prints.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        report::check::write_json(&self.inner, &View::default(), &mut out)
    }
}

impl VersionReport {
    /// The suite's name, or `None` for a run with no config.
    pub fn suite(&self) -> Option<&str> {
        self.suite.as_deref()
    }

    /// The version's name.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether the config names this version as current.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// How many values got each grade.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// How many readings differ from the snapshots.
    pub fn changes(&self) -> Changes {
        self.changes
    }
}
