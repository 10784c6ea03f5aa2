//! Every reading of a suite through every version, reading each file once.

use super::Solutions;
use super::subject::Subject;
use crate::versions::{Engine, ReadyVersion, Recorder, Recording, Replay};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{counted, quoted};
use engine::columns::Batch;
use engine::grade::{Aside, Graded, Selection};
use rayon::prelude::*;
use readings::{BatchKey, LogCount, Piece, Set};
use std::collections::HashMap;
use std::sync::Arc;

/// One batch, graded.
pub struct Judged<'a> {
    pub subject: &'a Subject,
    pub set: &'a Arc<Set>,
    pub batch: &'a Batch,
    pub selection: &'a Selection,
    /// For each version that ran.
    pub graded: &'a [Option<Graded>],
}

impl Judged<'_> {
    pub fn readings(&self) -> u64 {
        (self.batch.len() - self.selection.0.values().filter(|reason| **reason == Aside::LeftOut).count())
            as u64
    }

    fn at(&self, row: usize, problem: Problem) -> Problem {
        problem.at(self.set.place().at(self.batch.lines[row]))
    }

    /// The grades under each version that ran, with its index.
    pub fn ran(&self) -> impl Iterator<Item = (usize, &Graded)> {
        self.graded.iter().enumerate().filter_map(|(index, graded)| Some((index, graded.as_ref()?)))
    }

    fn refusals(&self) -> Problems {
        let mut problems = Problems::default();
        for (version, graded) in self.ran() {
            for (row, reason) in &graded.aside.0 {
                if let Aside::Refused(limit) = reason {
                    problems.push(self.at(
                        *row,
                        Problem::new(format!(
                            "under `{}`, this reading is {limit}",
                            self.subject.versions[version].name
                        )),
                    ));
                }
            }
        }
        problems
    }

    fn problems(&self) -> Problems {
        let mut problems = self.refusals();
        let current: Vec<&Graded> = self
            .ran()
            .filter(|(version, _)| self.subject.versions[*version].current)
            .map(|(_, graded)| graded)
            .collect();
        let has_all_current =
            current.len() == self.subject.suite.versions.iter().filter(|version| version.current).count();
        let ([first, ..], true) = (&current[..], has_all_current) else { return problems };
        for row in first.aside.0.keys() {
            if current.iter().all(|graded| graded.aside.0.get(row) == Some(&Aside::NotApplicable)) {
                let problem =
                    Problem::new("no current version applies to this reading, so it would never be checked");
                let help = "check its inputs, widen a version's `applies`, or add a version to `current`";
                problems.push(self.at(*row, problem.help(help)));
            }
        }
        problems
    }
}

#[derive(Clone, Debug)]
pub struct SetSummary {
    pub set: Arc<Set>,
    pub readings: u64,
    /// Every row was read and graded.
    pub is_sound: bool,
    pub log: Option<LogCount>,
    /// The first line and the count of rows with no value seen.
    unseen: Option<(u64, u64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub sets: Vec<SetSummary>,
    pub readings: u64,
    pub left_out: u64,
    /// For each version, whether it stopped with a problem.
    pub stopped: Vec<bool>,
}

/// What a batch leaves for the thread that puts things in order.
struct Done<T> {
    made: T,
    ids: Vec<(String, u64)>,
    rows: u64,
    readings: u64,
    problems: Problems,
}

/// Where each id was last seen: the set's index, and the line.
type Ids = HashMap<String, (usize, u64)>;

impl Tally {
    fn take<T>(&mut self, mut piece: Piece<Done<T>>, ids: &mut Ids, problems: &mut Problems) -> Vec<T> {
        if self.sets.last().is_none_or(|last| !Arc::ptr_eq(&last.set, &piece.set)) {
            self.sets.push(SetSummary {
                set: piece.set.clone(),
                readings: 0,
                is_sound: true,
                log: None,
                unseen: None,
            });
        }
        let index = self.sets.len() - 1;
        let mut made = Vec::new();
        for done in piece.batches {
            piece.problems.absorb(done.problems);
            for (id, line) in done.ids {
                if let Some(repeat) = self.note_id(ids, id, (index, line)) {
                    piece.problems.push(repeat.at(piece.set.place().at(line)));
                }
            }
            self.sets[index].readings += done.readings;
            self.readings += done.readings;
            self.left_out += done.rows - done.readings;
            made.push(done.made);
        }
        let summary = &mut self.sets[index];
        summary.is_sound &= !piece.problems.any();
        summary.log = piece.log.or(summary.log);
        if let Some((line, count)) = piece.unseen {
            summary.unseen.get_or_insert((line, 0)).1 += count;
        }
        piece.problems.sort();
        problems.absorb(piece.problems);
        made
    }

    /// In two sets, one id is only a warning: two contributors may both have started from "test 1".
    fn note_id(&self, ids: &mut Ids, id: String, place: (usize, u64)) -> Option<Problem> {
        let (set, line) = ids.insert(id.clone(), place)?;
        let problem = Problem::new(format!(
            "the id {} is already that of {}",
            quoted(&id),
            self.sets[set].set.place().at(line)
        ));
        let problem = problem.help("give each reading its own, or leave it blank");
        Some(if set == place.0 { problem } else { problem.warning() })
    }

    fn warn_of_gaps(&self, problems: &mut Problems) {
        for summary in &self.sets {
            if let Some((line, count)) = summary.unseen {
                let message = format!(
                    "no value seen in {}, which cannot be graded; this is the first",
                    counted(count, "row")
                );
                problems.push(Problem::new(message).at(summary.set.place().at(line)).warning());
            }
            if summary.log.is_some_and(|log| log.readings == 0 && log.lines > 0) {
                problems.push(
                    Problem::new("no line of this log matches the suite's patterns")
                        .at(summary.set.place())
                        .warning(),
                );
            }
        }
    }
}

impl Subject {
    fn record(&self, version: &ReadyVersion) -> Option<Result<Recording, Problem>> {
        let mut recorder = Recorder::start(version, self.schema())?;
        self.reader.scan_in_order(&self.sets, |key, batch| {
            recorder.ask(
                key,
                batch.inputs(),
                &Selection::new(batch, self.condition.as_ref())
                    .under(version.applies.as_deref(), batch)
                    .rows(batch.len()),
            )
        });
        Some(recorder.finish())
    }

    /// Grades a batch that need not be as its file has it, whatever `--where` says.
    pub fn judge_alone<T>(
        &self,
        solutions: &Solutions,
        set: &Arc<Set>,
        batch: &Batch,
        work: impl FnOnce(&Judged) -> T,
    ) -> Result<T, Problems> {
        let selection = Selection::new(batch, None);
        let graded: Vec<_> = (0..self.versions.len())
            .map(|version| self.grade_alone(solutions, version, batch))
            .collect::<Result<_, _>>()?;
        let judged = Judged { subject: self, set, batch, selection: &selection, graded: &graded };
        judged.refusals().or(()).map(|()| work(&judged))
    }

    /// None for a version that is not run.
    pub fn grade_alone(
        &self,
        solutions: &Solutions,
        version: usize,
        batch: &Batch,
    ) -> Result<Option<Graded>, Problem> {
        if let Some(problem) = solutions.problem(version) {
            return Err(problem.clone());
        }
        let (solved, version) =
            (solutions.columns_for(&self.versions, version, batch), &self.versions[version]);
        let (key, selection) = (BatchKey::numbered(0), Selection::new(batch, None));
        let mut replay = match (Recorder::start(version, self.schema()), &version.engine) {
            (_, Engine::NotRun(_)) => return Ok(None),
            (None, _) => Replay::default(),
            (Some(mut recorder), _) => {
                recorder.ask(
                    key,
                    batch.inputs(),
                    &selection.under(version.applies.as_deref(), batch).rows(batch.len()),
                );
                recorder.finish()?.replay(key)
            }
        };
        Ok(Some(version.grade(&mut replay, solved, self.schema(), batch, &selection)))
    }

    /// Calls `work` on each graded batch, in parallel, and `gather` on what it made, in order.
    pub fn grade<T: Send>(
        &self,
        solutions: &Solutions,
        progress: &Progress,
        problems: &mut Problems,
        work: impl Fn(&Judged) -> T + Sync,
        mut gather: impl FnMut(&Arc<Set>, T) + Send,
    ) -> Tally {
        let prepare = |(index, version): (usize, &ReadyVersion)| {
            solutions.problem(index).cloned().map(Err).or_else(|| self.record(version))
        };
        let recordings: Vec<_> = self.versions.par_iter().enumerate().map(prepare).collect();
        let mut tally = Tally {
            stopped: recordings.iter().map(|recording| matches!(recording, Some(Err(_)))).collect(),
            ..Tally::default()
        };
        let recordings: Vec<Option<Recording>> =
            recordings.into_iter().map(|recording| problems.keep(recording?)).collect();
        let judge = |set: &Arc<Set>, key: BatchKey, batch: Batch| {
            let selection = Selection::new(&batch, self.condition.as_ref());
            let under = |index: usize| {
                let version = &self.versions[index];
                let mut replay = match version.engine {
                    Engine::Formula(_) if solutions.problem(index).is_none() => Replay::default(),
                    _ => recordings[index].as_ref()?.replay(key),
                };
                Some(version.grade(
                    &mut replay,
                    solutions.columns_for(&self.versions, index, &batch),
                    self.schema(),
                    &batch,
                    &selection,
                ))
            };
            let graded: Vec<Option<Graded>> = match set.is_large() {
                true => (0..self.versions.len()).map(under).collect(),
                false => (0..self.versions.len()).into_par_iter().map(under).collect(),
            };
            let judged = Judged { subject: self, set, batch: &batch, selection: &selection, graded: &graded };
            let ids = batch
                .remarked()
                .filter_map(|(row, remarks)| Some((remarks.id.clone()?, batch.lines[row])))
                .collect();
            Done {
                made: work(&judged),
                ids,
                rows: batch.len() as u64,
                readings: judged.readings(),
                problems: judged.problems(),
            }
        };
        let mut ids = Ids::new();
        self.reader.scan(&self.sets, progress, judge, |piece| {
            let set = piece.set.clone();
            for made in tally.take(piece, &mut ids, problems) {
                gather(&set, made);
            }
        });
        tally.warn_of_gaps(problems);
        tally
    }
}

pub fn no_readings<'a>(mut tallies: impl Iterator<Item = &'a Tally>) -> Problem {
    match tallies.any(|tally| tally.left_out > 0) {
        true => Problem::new("there are no readings to grade: none meets the condition of --where"),
        false => Problem::new("there are no readings to grade")
            .help("a reading is a row with a value seen, in a file under fixtures/SUITE"),
    }
}
