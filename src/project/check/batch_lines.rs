//! Turns one graded batch into snapshot lines.

use crate::plan::{BatchResults, ReadySuite};
use crate::versions::ReadyVersion;
use engine::base::no_answer::NoAnswer;
use engine::columns::Batch;
use engine::grade::{Grade, GradedBatch, Likelihood};
use gate::snapshot::{LineWriter, PackedTexts};
use std::collections::{BTreeMap, BTreeSet};

/// The lines of some rows of one set, under every version. Most fields end up in a [`gate::snapshot::SetLines`], which
/// describes them.
#[derive(Default)]
pub(super) struct BatchLines {
    pub line_numbers: Vec<u64>,
    pub later_tries: BTreeSet<usize>,
    /// The reading part of each line, which most versions share.
    pub readings: PackedTexts,
    /// One for each of the suite's versions. It has no lines for a version that is undeclared or did not run.
    pub by_version: Vec<VersionLines>,
}

#[derive(Clone, Default)]
pub(super) struct VersionLines {
    /// A version that uses `previous` or `since` has reading parts of its own, since they include what those found.
    pub readings_with_look_backs: Option<PackedTexts>,
    pub values: PackedTexts,
    pub error_causes: BTreeMap<usize, NoAnswer>,
    pub partly_outside_applies: BTreeSet<usize>,
    pub likelihood: Likelihood,
}

impl VersionLines {
    fn new(writer: &LineWriter, version: &ReadyVersion, batch: &Batch, graded: Option<&GradedBatch>) -> Self {
        let mut values = PackedTexts::default();
        for row in 0..batch.len() {
            values.push(&writer.values(batch, row, graded));
        }
        let readings_with_look_backs = version.look_back_writer().map(|writer| reading_parts(&writer, batch));
        Self { values, readings_with_look_backs, ..Self::default() }
    }

    /// `offset` is the number of rows that there were before.
    fn append(&mut self, later: Self, offset: usize) {
        self.values.append(&later.values);
        if let Some(readings) = &later.readings_with_look_backs {
            self.readings_with_look_backs.get_or_insert_default().append(readings);
        }
        self.likelihood.add(&later.likelihood, true);
        self.error_causes.extend(later.error_causes.into_iter().map(|(row, cause)| (offset + row, cause)));
        self.partly_outside_applies.extend(later.partly_outside_applies.into_iter().map(|row| offset + row));
    }
}

impl BatchLines {
    fn without_versions(writer: &LineWriter, batch: &Batch) -> Self {
        let later_tries = batch.rows_with_remarks().filter(|(_, remarks)| remarks.later_try.is_some());
        Self {
            line_numbers: batch.lines.clone(),
            later_tries: later_tries.map(|(row, _)| row).collect(),
            readings: reading_parts(writer, batch),
            by_version: Vec::new(),
        }
    }

    pub fn of(batch_results: &BatchResults) -> Self {
        let suite = batch_results.suite;
        let batch = batch_results.batch;
        let writer = LineWriter::new(suite.schema());
        let mut lines = Self::without_versions(&writer, batch);
        for (version, graded) in suite.versions.iter().zip(batch_results.by_version) {
            let mut version_lines = match graded {
                Some(graded) if version.is_declared => {
                    VersionLines::new(&writer, version, batch, Some(graded))
                }
                _ => VersionLines::default(),
            };
            if version.is_current
                && let Some(applies) = &version.applies
            {
                version_lines.partly_outside_applies =
                    applies.fails_for_some_draw(batch.inputs(), batch.len());
            }
            if let Some(graded) = graded {
                version_lines.likelihood.add(&graded.likelihood, suite.tests_odds(batch_results.set));
            }
            lines.by_version.push(version_lines);
        }
        lines
    }

    /// Like [`Self::of`], but also keeps the cause of each error under the versions that matter.
    pub fn with_error_causes(batch_results: &BatchResults) -> Self {
        let mut lines = Self::of(batch_results);
        for (version, graded) in batch_results.versions_that_matter() {
            for row in (0..batch_results.batch.len()).filter(|row| graded.worst(*row) == Grade::Error) {
                let mut outputs = 0..graded.grades.len();
                if let Some(cause) = outputs.find_map(|output| graded.predicted(output, row)?.err()) {
                    lines.by_version[version].error_causes.insert(row, cause);
                }
            }
        }
        lines
    }

    /// Lines with no grades, for a batch of a set that the run left out.
    pub fn left_out(suite: &ReadySuite, batch: &Batch) -> Self {
        let writer = LineWriter::new(suite.schema());
        let by_version =
            suite.versions.iter().map(|version| VersionLines::new(&writer, version, batch, None));
        Self { by_version: by_version.collect(), ..Self::without_versions(&writer, batch) }
    }

    pub fn append(&mut self, later: Self) {
        let offset = self.line_numbers.len();
        self.line_numbers.extend(later.line_numbers);
        self.later_tries.extend(later.later_tries.into_iter().map(|row| offset + row));
        self.readings.append(&later.readings);
        self.by_version.resize(later.by_version.len(), VersionLines::default());
        for (lines, later_lines) in self.by_version.iter_mut().zip(later.by_version) {
            lines.append(later_lines, offset);
        }
    }
}

fn reading_parts(writer: &LineWriter, batch: &Batch) -> PackedTexts {
    let mut readings = PackedTexts::default();
    for row in 0..batch.len() {
        readings.push(&writer.reading(batch, row));
    }
    readings
}
