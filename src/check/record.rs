//! Today's snapshot lines, set by set.

use super::store::key_of;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::{Place, Problems};
use crate::columns::Batch;
use crate::gate::Coverage;
use crate::grade::{Grade, Graded};
use crate::plan::{Judged, Subject, Tally};
use crate::readings::Set;
use crate::snapshot::{Basis, Ledger, LineWriter, Texts};
use crate::system::progress::Progress;
use crate::versions::ReadyVersion;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// Some readings of a set under every version.
#[derive(Default)]
pub(super) struct Lines {
    numbers: Vec<u64>,
    readings: Texts,
    /// By version; empty for one that has no snapshots or did not run.
    values: Vec<Texts>,
    causes: Vec<BTreeMap<usize, NoAnswer>>,
}

impl Lines {
    fn readings(writer: &LineWriter, batch: &Batch) -> Self {
        let mut lines = Self { numbers: batch.lines.clone(), ..Self::default() };
        for row in 0..batch.len() {
            lines.readings.push(&writer.reading(batch, row));
        }
        lines
    }

    fn values(writer: &LineWriter, batch: &Batch, graded: Option<&Graded>) -> Texts {
        let mut values = Texts::default();
        for row in 0..batch.len() {
            values.push(&writer.values(batch, row, graded));
        }
        values
    }

    pub fn of(judged: &Judged) -> Self {
        let writer = LineWriter::new(judged.subject.schema());
        let mut lines = Self::readings(&writer, judged.batch);
        for (version, graded) in judged.subject.versions.iter().zip(judged.graded) {
            lines.values.push(match graded {
                Some(graded) if version.declared => Self::values(&writer, judged.batch, Some(graded)),
                _ => Texts::default(),
            });
        }
        lines
    }

    /// The same, with the cause of each error under the versions that matter.
    pub fn with_causes(judged: &Judged) -> Self {
        let mut lines = Self::of(judged);
        lines.causes.resize(lines.values.len(), BTreeMap::new());
        for (version, graded) in
            judged.ran().filter(|(version, _)| judged.subject.versions[*version].matters())
        {
            for row in (0..judged.batch.len()).filter(|row| graded.worst(*row) == Grade::Error) {
                let cause = (0..graded.grades.len()).find_map(|output| graded.predicted(output, row)?.err());
                lines.causes[version].extend(cause.map(|cause| (row, cause)));
            }
        }
        lines
    }

    fn uncovered(subject: &Subject, batch: &Batch) -> Self {
        let writer = LineWriter::new(subject.schema());
        Self {
            values: vec![Self::values(&writer, batch, None); subject.versions.len()],
            ..Self::readings(&writer, batch)
        }
    }

    fn append(&mut self, other: Self) {
        let before = self.numbers.len();
        self.numbers.extend(other.numbers);
        self.readings.append(&other.readings);
        self.values.resize(other.values.len(), Texts::default());
        for (all, values) in self.values.iter_mut().zip(&other.values) {
            all.append(values);
        }
        self.causes.resize(other.causes.len(), BTreeMap::new());
        for (all, causes) in self.causes.iter_mut().zip(other.causes) {
            all.extend(causes.into_iter().map(|(row, cause)| (before + row, cause)));
        }
    }
}

/// What became of a set in this run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SetState {
    Sound,
    /// Some row could not be read or graded.
    Unsound,
    /// Read only to see which readings moved to or from it.
    LeftOut,
}

pub(super) struct GradedSet {
    pub key: Arc<str>,
    pub state: SetState,
    /// A workbook itself, which has no readings but through its sheets.
    pub is_workbook: bool,
    /// For each version that ran and has snapshots.
    pub ledgers: Vec<Arc<Ledger>>,
}

impl GradedSet {
    pub fn coverage(&self) -> Coverage {
        match self.state {
            SetState::Sound => Coverage::Whole,
            SetState::Unsound => Coverage::Part,
            SetState::LeftOut => Coverage::Outside,
        }
    }
}

/// The versions that ran and have snapshots, with their indexes.
pub(super) fn with_lines<'a>(
    subject: &'a Subject,
    tally: &'a Tally,
) -> impl Iterator<Item = (usize, &'a ReadyVersion)> {
    subject
        .versions
        .iter()
        .enumerate()
        .filter(|(index, version)| version.declared && version.not_run().is_none() && !tally.stopped[*index])
}

/// Gathers lines as their batches are graded.
#[derive(Default)]
pub(super) struct Scribe(HashMap<Place, Lines>);

impl Scribe {
    pub fn add(&mut self, set: &Set, lines: Lines) {
        self.0.entry(set.place()).or_default().append(lines);
    }

    pub fn finish(mut self, subject: &Subject, tally: &Tally, basis: Basis) -> Vec<GradedSet> {
        let state = |is_sound| if is_sound { SetState::Sound } else { SetState::Unsound };
        let mut sets: Vec<(Arc<Set>, SetState)> =
            tally.sets.iter().map(|summary| (summary.set.clone(), state(summary.is_sound))).collect();
        let uncovered = |_: &Arc<Set>, _, batch: Batch| Lines::uncovered(subject, &batch);
        subject.reader.scan(&subject.other_sets, &Progress::default(), uncovered, |piece| {
            for lines in piece.batches {
                self.add(&piece.set, lines);
            }
            sets.push((piece.set, SetState::LeftOut));
        });
        sets.dedup_by(|a, b| Arc::ptr_eq(&a.0, &b.0));
        let graded = |(set, state): (Arc<Set>, SetState)| {
            let (key, place): (Arc<str>, _) = (key_of(&set)?.into(), set.place());
            let Lines { numbers, readings, mut values, mut causes } =
                self.0.remove(&place).unwrap_or_default();
            let (readings, line_numbers) = (Arc::new(readings), Arc::new(numbers));
            let ledger = |(index, version): (usize, &ReadyVersion)| {
                Arc::new(Ledger {
                    set: key.clone(),
                    place: place.clone(),
                    version: version.name.clone(),
                    is_current: version.current,
                    basis,
                    readings: readings.clone(),
                    line_numbers: line_numbers.clone(),
                    values: values.get_mut(index).map(std::mem::take).unwrap_or_default().into(),
                    causes: causes.get_mut(index).map(std::mem::take).unwrap_or_default().into(),
                })
            };
            let ledgers = with_lines(subject, tally).map(ledger).collect();
            Some(GradedSet {
                key,
                state,
                is_workbook: set.format.is_workbook() && set.sheet.is_none(),
                ledgers,
            })
        };
        sets.into_iter().filter_map(graded).collect()
    }

    /// Grades a subject for nothing but its lines.
    pub fn run(
        subject: &Subject,
        basis: Basis,
        progress: &Progress,
        problems: &mut Problems,
    ) -> Vec<GradedSet> {
        let mut scribe = Self::default();
        let tally = subject.grade(progress, problems, Lines::of, |set, lines| scribe.add(set, lines));
        scribe.finish(subject, &tally, basis)
    }
}
