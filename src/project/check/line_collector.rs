//! Joins the lines of graded batches into the lines of whole sets, which is the form that the gate takes them in.

use super::batch_lines::BatchLines;
use crate::plan::{ReadingTotals, ReadySuite, SolveFrom};
use crate::versions::ReadyVersion;
use engine::base::problem::{Place, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::Likelihood;
use engine::odds::Verdict;
use gate::Coverage;
use gate::snapshot::{Origin, SetLines};
use readings::{CellRange, Set};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// The lines of one of the suite's own sets.
pub(super) struct GradedSet {
    /// The set's name as the names of its snapshots have it.
    pub key: Arc<str>,
    /// This goes by the set alone, and takes no account of `--where`.
    pub coverage: Coverage,
    /// Whether this is a workbook itself. It then has no lines, since each of its sheets is a set.
    pub is_workbook: bool,
    /// The lines under each of [`versions_with_lines`].
    pub by_version: Vec<Arc<SetLines>>,
}

impl GradedSet {
    pub fn under(&self, version: &str) -> Option<&Arc<SetLines>> {
        self.by_version.iter().find(|set_lines| set_lines.version == version)
    }
}

/// The suite's own versions that ran to the end, each with its index.
pub(super) fn versions_with_lines<'a>(
    suite: &'a ReadySuite,
    totals: &'a ReadingTotals,
) -> impl Iterator<Item = (usize, &'a ReadyVersion)> {
    let versions = suite.versions.iter().enumerate();
    versions.filter(|(index, version)| {
        version.is_declared && version.not_run().is_none() && !totals.stopped[*index]
    })
}

/// Grades a suite only for its lines, without working out any scores.
pub(super) fn grade_into_lines(
    suite: &ReadySuite,
    from: SolveFrom,
    origin: Origin,
    progress: &Progress,
    problems: &mut Problems,
) -> Vec<GradedSet> {
    let mut collector = LineCollector::default();
    let make_lines = if origin == Origin::Today { BatchLines::with_error_causes } else { BatchLines::of };
    let solutions = suite.solve(from);
    let totals =
        suite.grade(&solutions, progress, problems, make_lines, |set, lines| collector.add(set, lines));
    collector.finish(suite, &totals, origin)
}

struct CoveredSet {
    set: Arc<Set>,
    coverage: Coverage,
}

/// A version that has lines, with what the lines of every set need to know about it.
struct VersionHeading<'a> {
    index: usize,
    version: &'a ReadyVersion,
    rejected_odds: BTreeSet<String>,
}

/// The lines so far, by the place and the range of their set.
#[derive(Default)]
pub(super) struct LineCollector(HashMap<(Place, Option<CellRange>), BatchLines>);

fn location_of(set: &Set) -> (Place, Option<CellRange>) {
    (set.place(), set.facts.range)
}

impl LineCollector {
    /// A set's batches must come in order.
    pub fn add(&mut self, set: &Set, lines: BatchLines) {
        self.0.entry(location_of(set)).or_default().append(lines);
    }

    pub fn finish(mut self, suite: &ReadySuite, totals: &ReadingTotals, origin: Origin) -> Vec<GradedSet> {
        let mut sets = Vec::new();
        for summary in &totals.sets {
            let coverage = if summary.is_fully_graded { Coverage::Whole } else { Coverage::Part };
            sets.push(CoveredSet { set: summary.set.clone(), coverage });
        }
        self.read_left_out_sets(suite, &mut sets);
        let versions: Vec<VersionHeading> = versions_with_lines(suite, totals)
            .map(|(index, version)| VersionHeading {
                index,
                version,
                rejected_odds: self.rejected_odds(suite, &sets, index),
            })
            .collect();
        sets.iter().filter_map(|set| self.take_set(set, &versions, origin)).collect()
    }

    /// The sets that the command line left out are read but not graded, so that the gate can tell a reading that has
    /// moved to or from one of them.
    fn read_left_out_sets(&mut self, suite: &ReadySuite, sets: &mut Vec<CoveredSet>) {
        let make_lines = |_: &Arc<Set>, _, batch: Batch| BatchLines::left_out(suite, &batch);
        suite.reader.scan(&suite.left_out_sets, &Progress::default(), make_lines, |piece| {
            for lines in piece.batches {
                self.add(&piece.set, lines);
            }
            sets.push(CoveredSet { set: piece.set, coverage: Coverage::LeftOut });
        });
        // A large set comes in several pieces.
        sets.dedup_by(|a, b| Arc::ptr_eq(&a.set, &b.set));
    }

    /// The outputs whose odds these sets, taken together, reject under this version.
    fn rejected_odds(&self, suite: &ReadySuite, sets: &[CoveredSet], version: usize) -> BTreeSet<String> {
        let mut likelihood = Likelihood::default();
        for CoveredSet { set, .. } in sets {
            if let Some(lines) = self.0.get(&location_of(set)).and_then(|lines| lines.by_version.get(version))
            {
                likelihood.add(&lines.likelihood, true);
            }
        }
        let odds = likelihood.odds(suite.schema());
        odds.into_iter().filter(|odds| odds.verdict == Verdict::Rejected).map(|odds| odds.output).collect()
    }

    /// Returns `None` for a file from outside the suite's folder, which has no snapshots.
    fn take_set(
        &mut self,
        covered: &CoveredSet,
        versions: &[VersionHeading],
        origin: Origin,
    ) -> Option<GradedSet> {
        let set = &covered.set;
        let key: Arc<str> = set.snapshot_key()?.into();
        let mut lines = self.0.remove(&location_of(set)).unwrap_or_default();
        let shared = SetLines {
            set: key.clone(),
            place: set.place(),
            origin,
            readings: lines.readings.into(),
            line_numbers: lines.line_numbers.into(),
            later_tries: lines.later_tries.into(),
            ..SetLines::default()
        };
        let mut by_version = Vec::new();
        for VersionHeading { index, version, rejected_odds } in versions {
            let version_lines = lines.by_version.get_mut(*index).map(std::mem::take).unwrap_or_default();
            let mut set_lines = SetLines {
                version: version.name.clone(),
                is_current: version.is_current,
                values: version_lines.values.into(),
                error_causes: version_lines.error_causes.into(),
                partly_outside_applies: version_lines.partly_outside_applies.into(),
                ..shared.clone()
            };
            if let Some(readings) = version_lines.readings_with_look_backs {
                set_lines.readings = readings.into();
            }
            if !rejected_odds.is_empty() && set_lines.has_draws_or_unknowns() {
                set_lines.rejected_odds = rejected_odds.clone();
            }
            by_version.push(Arc::new(set_lines));
        }
        let is_workbook = set.format.is_workbook() && set.sheet.is_none();
        Some(GradedSet { key, coverage: covered.coverage, is_workbook, by_version })
    }
}
