//! The first step of `check`: grades one suite, and adds the grades up into each version's scores.

use super::batch_lines::BatchLines;
use super::line_collector::LineCollector;
use super::listing::{BatchListing, ListingScope, Room};
use super::results::{SpreadCounts, VersionReport};
use super::sample::{BatchSample, Cutoffs, Sample};
use super::settings::CheckSettings;
use super::wide_tolerance::ToleranceSamples;
use crate::plan::{BatchResults, ReadingTotals, ReadySuite};
use crate::versions::{NotRun, ReadyVersion};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::grade::{Counts, Likelihood};
use readings::Set;

/// What the gate will compare a suite's grades with. Unless this is `On`, a failed value fails the run by its grade.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tracking {
    /// There is nothing to compare with.
    Off,
    /// The suite keeps snapshots, but has none yet. Every reading is counted as added, without asking the gate.
    NoSnapshotsYet,
    /// The snapshots, and the base branch if there is one.
    On,
    /// Only the base branch, since the suite keeps no snapshots.
    BaseOnly,
}

impl Tracking {
    /// Whether today's grades must be written as snapshot lines for the gate.
    pub fn needs_lines(self) -> bool {
        matches!(self, Self::On | Self::BaseOnly)
    }
}

pub(super) struct SuiteScores {
    /// One for each version. The gate has not filled in their diffs yet.
    pub results: Vec<VersionReport>,
    pub totals: ReadingTotals,
    pub sample: Sample,
    /// This is empty if the gate needs no lines, or if the suite has unknowns and so will be graded again for them.
    pub lines: LineCollector,
}

/// What one batch adds to its suite's scores.
struct BatchScores {
    /// `None` stands for a version that did not run.
    by_version: Vec<Option<VersionScores>>,
    readings: u64,
    lines: Option<BatchLines>,
    sample: Option<BatchSample>,
    tolerance_samples: ToleranceSamples,
}

/// What one batch adds to one version's scores.
struct VersionScores {
    counts: Counts,
    spreads: SpreadCounts,
    likelihood: Likelihood,
    listing: BatchListing,
}

/// The scores of the batches so far.
#[derive(Default)]
struct RunningScores {
    /// This and `likelihoods` have an item for each version.
    results: Vec<VersionReport>,
    likelihoods: Vec<Likelihood>,
    lines: LineCollector,
    sample: Sample,
    tolerance_samples: ToleranceSamples,
}

pub(super) struct Scorer<'a> {
    pub suite: &'a ReadySuite,
    pub tracking: Tracking,
    pub settings: &'a CheckSettings,
    pub has_base: bool,
}

impl Scorer<'_> {
    pub fn run(&self, progress: &Progress, problems: &mut Problems) -> SuiteScores {
        let suite = self.suite;
        let mut running = RunningScores {
            results: suite.versions.iter().map(|version| self.empty_result(version)).collect(),
            likelihoods: vec![Likelihood::default(); suite.versions.len()],
            ..RunningScores::default()
        };
        let rooms: Vec<Room> = running.results.iter().map(|result| result.listing.room()).collect();
        let cutoffs = running.sample.cutoffs();
        let totals = suite.grade(
            suite.solutions(),
            progress,
            problems,
            |batch_results| self.score_batch(batch_results, &rooms, &cutoffs),
            |set, batch| self.add_batch(&mut running, set, batch),
        );
        for (version, (result, likelihood)) in running.results.iter_mut().zip(running.likelihoods).enumerate()
        {
            self.finish_result(version, result, likelihood, &totals, problems);
        }
        problems.extend(running.tolerance_samples.warnings(suite));
        SuiteScores { results: running.results, totals, sample: running.sample, lines: running.lines }
    }

    fn empty_result(&self, version: &ReadyVersion) -> VersionReport {
        let keep = if version.can_fail_run() { self.settings.keep } else { self.settings.keep_for_others };
        VersionReport::new(self.suite, version, keep)
    }

    /// A file or a formula from outside the suite has no snapshots, even if the suite does.
    fn tracking_of(&self, set: &Set, version: usize) -> Tracking {
        if set.key.is_some() && self.suite.versions[version].is_declared {
            self.tracking
        } else {
            Tracking::Off
        }
    }

    /// This runs on the worker threads.
    fn score_batch(&self, batch_results: &BatchResults, rooms: &[Room], cutoffs: &Cutoffs) -> BatchScores {
        let by_version =
            rooms.iter().enumerate().map(|(version, room)| self.score_version(batch_results, version, room));
        BatchScores {
            by_version: by_version.collect(),
            readings: batch_results.reading_count(),
            lines: self.lines_for_gate(batch_results),
            sample: self.settings.keeps_sample.then(|| BatchSample::pick(batch_results, cutoffs)),
            tolerance_samples: ToleranceSamples::of(batch_results),
        }
    }

    fn score_version(
        &self,
        batch_results: &BatchResults,
        version: usize,
        room: &Room,
    ) -> Option<VersionScores> {
        let graded = batch_results.by_version[version].as_ref()?;
        let scope =
            if self.settings.lists_all { ListingScope::Everything } else { ListingScope::MissesAndDisputed };
        let is_tracked = self.tracking_of(batch_results.set, version) == Tracking::On;
        Some(VersionScores {
            counts: graded.counts(),
            spreads: SpreadCounts::of(graded),
            likelihood: graded.likelihood.clone(),
            listing: room.pick(batch_results, version, scope, is_tracked),
        })
    }

    fn lines_for_gate(&self, batch_results: &BatchResults) -> Option<BatchLines> {
        if !self.tracking.needs_lines() || self.suite.has_unknowns() || batch_results.set.key.is_none() {
            return None;
        }
        // The causes are for the warning about a new reading that the base's formula cannot answer either.
        Some(if self.has_base {
            BatchLines::with_error_causes(batch_results)
        } else {
            BatchLines::of(batch_results)
        })
    }

    /// This gets the batches in order.
    fn add_batch(&self, running: &mut RunningScores, set: &Set, batch: BatchScores) {
        for (version, scores) in batch.by_version.into_iter().enumerate() {
            let Some(scores) = scores else { continue };
            running.likelihoods[version].add(&scores.likelihood, self.suite.tests_odds(set));
            let result = &mut running.results[version];
            result.counts.add(scores.counts);
            result.by_evidence[set.facts.evidence.unwrap_or_default() as usize].add(scores.counts);
            result.spreads.add(scores.spreads);
            result.listing.append(scores.listing);
            let tracking = self.tracking_of(set, version);
            if tracking != Tracking::On {
                result.untracked_failures += scores.counts.failures();
            }
            if tracking == Tracking::NoSnapshotsYet {
                result.diff.counts.added += batch.readings;
            }
        }
        if let Some(lines) = batch.lines {
            running.lines.add(set, lines);
        }
        if let Some(sample) = batch.sample {
            running.sample.add(sample);
        }
        running.tolerance_samples.add(batch.tolerance_samples);
    }

    /// Fills in what is known only once every batch has been graded.
    fn finish_result(
        &self,
        version: usize,
        result: &mut VersionReport,
        mut likelihood: Likelihood,
        totals: &ReadingTotals,
        problems: &mut Problems,
    ) {
        let schema = self.suite.schema();
        // In a table of tallies, one row that cannot be read may hold most of the tries.
        if schema.times.is_some() && totals.sets.iter().any(|set| !set.is_fully_graded) {
            likelihood.forget_odds();
        }
        if result.can_fail_run {
            problems.extend(likelihood.warning(&result.label()));
        }
        result.surprise = likelihood.surprise;
        result.odds = likelihood.odds(schema);
        result.unknowns = self.suite.solutions().groups(version);
        if totals.stopped[version] {
            result.not_run.get_or_insert(NotRun::Stopped);
        }
        problems.ok_or_record(result.listing.close());
    }
}
