//! What a version can predict for inputs that nobody has observed.

use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problem;
use crate::columns::Column;
use crate::formula::{Outcomes, Sink};
use crate::grade::OutcomeSet;
use crate::number::Number;
use crate::readings::BatchKey;
use crate::schema::Schema;
use crate::versions::{ReadyVersion, Recorder, Recording, Replay};
use std::sync::Arc;

/// An output's values in order, or why it has none. A draw that errs counts only if all do.
pub(crate) type Possible = Result<Vec<Number>, NoAnswer>;

/// Gathers each row's values for each result.
pub(super) struct Gather {
    sets: Vec<Vec<OutcomeSet>>,
    refusal: Option<NoAnswer>,
}

impl Gather {
    pub fn new(rows: usize) -> Self {
        Self { sets: vec![Vec::new(); rows], refusal: None }
    }

    /// By row, then result; a row that was not asked for has none.
    pub fn finish(self) -> Result<Vec<Vec<Possible>>, Problem> {
        let possible = |mut set: OutcomeSet| match (set.error.take(), set.sorted()) {
            (Some(error), none) if none.is_empty() => Err(error),
            (_, numbers) => Ok(numbers),
        };
        match self.refusal {
            Some(limit) => Err(Problem::new(format!("these inputs take the formula {limit}"))),
            None => Ok(self.sets.into_iter().map(|sets| sets.into_iter().map(possible).collect()).collect()),
        }
    }
}

impl Sink for Gather {
    fn outcomes(&mut self, Outcomes { groups, values }: &Outcomes) {
        let mut start = 0;
        for group in *groups {
            let (lanes, sets) = (start..start + group.len(), &mut self.sets[group.row as usize]);
            sets.resize(values.len(), OutcomeSet::default());
            for (set, values) in sets.iter_mut().zip(*values) {
                set.add(values, lanes.clone());
                if let Some(limit) = values.refusal_among(lanes.clone()) {
                    self.refusal.get_or_insert_with(|| limit.clone());
                }
            }
            start = lanes.end;
        }
    }

    fn finished(&mut self, _row: usize, end: Result<u64, &'static str>) {
        if let Err(limit) = end {
            self.refusal.get_or_insert_with(|| NoAnswer::refusal(limit));
        }
    }

    fn wants_more(&self) -> bool {
        self.refusal.is_none()
    }
}

/// A version that has been asked about numbered batches of inputs.
pub(crate) struct Predictor<'a> {
    version: &'a ReadyVersion,
    recording: Option<Recording>,
}

/// The rows that the version's `applies` lets in.
pub(crate) fn applicable(version: &ReadyVersion, columns: &[Column], count: usize) -> Vec<usize> {
    let holds = version.applies.as_ref().map(|applies| applies.holds(columns, count));
    // Where it has no answer, as when no patch is given, the version is tried all the same.
    (0..count).filter(|row| holds.as_ref().is_none_or(|holds| holds[*row] != Ok(false))).collect()
}

impl<'a> Predictor<'a> {
    /// An outside version is given all the batches now; a formula needs none of them yet.
    pub fn new(
        version: &'a ReadyVersion,
        schema: &Arc<Schema>,
        batches: impl Iterator<Item = Result<(Vec<Column>, usize), Problem>>,
    ) -> Result<Self, Problem> {
        let Some(mut recorder) = Recorder::start(version, schema) else {
            return Ok(Self { version, recording: None });
        };
        for (number, batch) in batches.enumerate() {
            let (columns, count) = batch?;
            if !recorder.ask(BatchKey::numbered(number), &columns, &applicable(version, &columns, count)) {
                break;
            }
        }
        Ok(Self { version, recording: Some(recorder.finish()?) })
    }

    /// A formula is run only on `rows`; an outside version answers for all that it applies to.
    pub fn possible(
        &self,
        number: usize,
        columns: &[Column],
        count: usize,
        rows: &[usize],
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        let (mut replay, rows) = match &self.recording {
            Some(recording) => {
                (recording.replay(BatchKey::numbered(number)), applicable(self.version, columns, count))
            }
            None => (Replay::default(), rows.to_vec()),
        };
        let mut gather = Gather::new(count);
        self.version.predictions(&mut replay).outcomes(columns, count, &rows, &mut gather);
        gather.finish()
    }

    /// By row, then output; a row that the version does not apply to has none.
    pub fn all_possible(
        &self,
        number: usize,
        columns: &[Column],
        count: usize,
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        self.possible(number, columns, count, &applicable(self.version, columns, count))
    }
}
