//! Grades a suite: every reading goes through every version, and each prediction is compared with the value seen.

use super::batch_results::BatchResults;
use super::ready_suite::ReadySuite;
use super::solutions::Solutions;
use super::totals::{BatchSummary, ReadingTotals, TotalsCounter};
use crate::versions::{Implementation, ReadyVersion, Recorder, Recording, Replay};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::{GradedBatch, SetAsideRows};
use rayon::prelude::*;
use readings::{BatchKey, Set};
use std::sync::Arc;

/// Where one version's predictions come from while the sets are graded.
enum PredictionSource {
    Formula,
    Recording(Recording),
    NotRun,
    /// The version's program stopped, or its unknowns could not be solved.
    Stopped(Problem),
}

impl ReadySuite {
    /// Grades all the suite's sets, under all its versions at once.
    ///
    /// `work` is called on each graded batch, on many threads. `gather` then gets its results in file order.
    pub fn grade<T: Send>(
        &self,
        solutions: &Solutions,
        progress: &Progress,
        problems: &mut Problems,
        work: impl Fn(&BatchResults) -> T + Sync,
        mut gather: impl FnMut(&Arc<Set>, T) + Send,
    ) -> ReadingTotals {
        let versions = 0..self.versions.len();
        let sources: Vec<PredictionSource> = versions
            .clone()
            .into_par_iter()
            .map(|version| self.prediction_source(solutions, version))
            .collect();
        for source in &sources {
            if let PredictionSource::Stopped(problem) = source {
                problems.push(problem.clone());
            }
        }

        let grade_batch = |set: &Arc<Set>, key: BatchKey, batch: Batch| {
            let selection = SetAsideRows::new(&batch, self.condition.as_ref());
            let grade_under = |version: usize| {
                let replay = sources[version].replay(key)?;
                Some(self.grade_under(version, replay, solutions, &batch, &selection))
            };
            // A large set already has enough batches to keep every thread busy.
            let by_version: Vec<Option<GradedBatch>> = if set.is_large() {
                versions.clone().map(grade_under).collect()
            } else {
                versions.clone().into_par_iter().map(grade_under).collect()
            };
            let batch_results = BatchResults {
                suite: self,
                set,
                batch: &batch,
                selection: &selection,
                by_version: &by_version,
            };
            BatchSummary::new(&batch_results, work(&batch_results))
        };
        let mut counter = TotalsCounter::default();
        self.reader.scan(&self.sets, progress, grade_batch, |piece| {
            let set = piece.set.clone();
            for result in counter.add(piece, problems) {
                gather(&set, result);
            }
        });
        let stopped = sources.iter().map(|source| matches!(source, PredictionSource::Stopped(_))).collect();
        counter.finish(stopped, problems)
    }

    /// Grades one batch under every version, and calls `work` on it. The batch need not come from a file, and
    /// `--where` is ignored.
    pub fn grade_batch<T>(
        &self,
        solutions: &Solutions,
        set: &Arc<Set>,
        batch: &Batch,
        work: impl FnOnce(&BatchResults) -> T,
    ) -> Result<T, Problems> {
        let selection = SetAsideRows::new(batch, None);
        let by_version: Vec<Option<GradedBatch>> = (0..self.versions.len())
            .map(|version| self.grade_batch_under(solutions, version, batch))
            .collect::<Result<_, _>>()?;
        let batch_results =
            BatchResults { suite: self, set, batch, selection: &selection, by_version: &by_version };
        batch_results.readings_over_a_limit().into_result(())?;
        Ok(work(&batch_results))
    }

    /// Grades such a batch under one version. Returns `None` for a version that is not run.
    pub fn grade_batch_under(
        &self,
        solutions: &Solutions,
        version: usize,
        batch: &Batch,
    ) -> Result<Option<GradedBatch>, Problem> {
        if let Some(problem) = solutions.problem(version) {
            return Err(problem.clone());
        }
        let ready = &self.versions[version];
        if ready.not_run().is_some() {
            return Ok(None);
        }
        let selection = SetAsideRows::new(batch, None);
        let replay = match Recorder::start(ready, self.schema()) {
            Some(mut recorder) => {
                let key = BatchKey::numbered(0);
                recorder.ask(key, batch.inputs(), &ready.rows_to_predict(batch, &selection));
                recorder.finish()?.replay(key)
            }
            None => Replay::default(),
        };
        Ok(Some(self.grade_under(version, replay, solutions, batch, &selection)))
    }

    fn grade_under(
        &self,
        version: usize,
        mut replay: Replay,
        solutions: &Solutions,
        batch: &Batch,
        selection: &SetAsideRows,
    ) -> GradedBatch {
        let solved = solutions.columns_for(&self.versions, version, batch);
        self.versions[version].grade(&mut replay, solved, self.schema(), batch, selection)
    }

    /// For an outside version, this runs the program over all the sets.
    fn prediction_source(&self, solutions: &Solutions, version: usize) -> PredictionSource {
        if let Some(problem) = solutions.problem(version) {
            return PredictionSource::Stopped(problem.clone());
        }
        let ready = &self.versions[version];
        if let Implementation::Formula(_) = ready.implementation {
            return PredictionSource::Formula;
        }
        let Some(recorder) = Recorder::start(ready, self.schema()) else { return PredictionSource::NotRun };
        self.record(ready, recorder).map_or_else(PredictionSource::Stopped, PredictionSource::Recording)
    }

    fn record(&self, version: &ReadyVersion, mut recorder: Recorder) -> Result<Recording, Problem> {
        self.reader.scan_in_order(&self.sets, |key, batch| {
            let selection = SetAsideRows::new(batch, self.condition.as_ref());
            recorder.ask(key, batch.inputs(), &version.rows_to_predict(batch, &selection))
        });
        recorder.finish()
    }
}

impl PredictionSource {
    /// The recorded answers for a batch, of which a formula needs none. Returns `None` if the version cannot predict.
    fn replay(&self, key: BatchKey) -> Option<Replay> {
        match self {
            Self::Formula => Some(Replay::default()),
            Self::Recording(recording) => Some(recording.replay(key)),
            Self::NotRun | Self::Stopped(_) => None,
        }
    }
}
