//! Today's snapshot lines, set by set.

use crate::plan::Grounds;
use crate::plan::{Judged, Subject, Tally};
use crate::versions::ReadyVersion;
use engine::base::no_answer::NoAnswer;
use engine::base::problem::{Place, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::Compiled;
use engine::grade::{Grade, Graded, Likelihood};
use engine::odds::Verdict;
use gate::Coverage;
use gate::snapshot::{Basis, LineWriter, SetLines, Texts};
use readings::Set;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// Some readings of a set under every version.
#[derive(Default)]
pub(super) struct Lines {
    numbers: Vec<u64>,
    later_tries: BTreeSet<usize>,
    readings: Texts,
    /// Empty for a version that has no snapshots or did not run.
    versions: Vec<UnderVersion>,
}

#[derive(Clone, Default)]
struct UnderVersion {
    /// Where they differ from the shared ones, since the version looks back.
    readings: Option<Texts>,
    values: Texts,
    causes: BTreeMap<usize, NoAnswer>,
    straddling: BTreeSet<usize>,
    likelihood: Likelihood,
}

fn readings(writer: &LineWriter, batch: &Batch) -> Texts {
    let mut readings = Texts::default();
    for row in 0..batch.len() {
        readings.push(&writer.reading(batch, row));
    }
    readings
}

impl UnderVersion {
    fn new(writer: &LineWriter, version: &ReadyVersion, batch: &Batch, graded: Option<&Graded>) -> Self {
        let mut values = Texts::default();
        for row in 0..batch.len() {
            values.push(&writer.values(batch, row, graded));
        }
        let own_writer = version.compiled().and_then(|Compiled { program, .. }| {
            LineWriter::looking_back(program.schema(), |input| program.reads(input))
        });
        Self { values, readings: own_writer.map(|writer| readings(&writer, batch)), ..Self::default() }
    }
}

impl Lines {
    fn readings(writer: &LineWriter, batch: &Batch) -> Self {
        let later_tries =
            batch.remarked().filter(|(_, remarks)| remarks.later_try.is_some()).map(|(row, _)| row).collect();
        Self {
            numbers: batch.lines.clone(),
            later_tries,
            readings: readings(writer, batch),
            versions: Vec::new(),
        }
    }

    pub fn of(judged: &Judged) -> Self {
        let writer = LineWriter::new(judged.subject.schema());
        let mut lines = Self::readings(&writer, judged.batch);
        for (version, graded) in judged.subject.versions.iter().zip(judged.graded) {
            let mut own = match graded {
                Some(graded) if version.declared => {
                    UnderVersion::new(&writer, version, judged.batch, Some(graded))
                }
                _ => UnderVersion::default(),
            };
            if version.current
                && let Some(applies) = &version.applies
            {
                own.straddling = applies.fails_for_some_draw(judged.batch.inputs(), judged.batch.len());
            }
            if let Some(graded) = graded {
                own.likelihood.add(&graded.likelihood, judged.subject.tests_odds(judged.set));
            }
            lines.versions.push(own);
        }
        lines
    }

    /// The same, with the cause of each error under the versions that matter.
    pub fn with_causes(judged: &Judged) -> Self {
        let mut lines = Self::of(judged);

        for (version, graded) in
            judged.ran().filter(|(version, _)| judged.subject.versions[*version].matters())
        {
            for row in (0..judged.batch.len()).filter(|row| graded.worst(*row) == Grade::Error) {
                let cause = (0..graded.grades.len()).find_map(|output| graded.predicted(output, row)?.err());
                lines.versions[version].causes.extend(cause.map(|cause| (row, cause)));
            }
        }
        lines
    }

    fn uncovered(subject: &Subject, batch: &Batch) -> Self {
        let writer = LineWriter::new(subject.schema());
        Self {
            versions: subject
                .versions
                .iter()
                .map(|version| UnderVersion::new(&writer, version, batch, None))
                .collect(),
            ..Self::readings(&writer, batch)
        }
    }

    fn append(&mut self, other: Self) {
        let before = self.numbers.len();
        self.numbers.extend(other.numbers);
        self.later_tries.extend(other.later_tries.into_iter().map(|row| before + row));
        self.readings.append(&other.readings);
        self.versions.resize(other.versions.len(), UnderVersion::default());
        for (all, own) in self.versions.iter_mut().zip(other.versions) {
            all.values.append(&own.values);
            if let Some(readings) = &own.readings {
                all.readings.get_or_insert_default().append(readings);
            }
            all.likelihood.add(&own.likelihood, true);
            all.causes.extend(own.causes.into_iter().map(|(row, cause)| (before + row, cause)));
            all.straddling.extend(own.straddling.into_iter().map(|row| before + row));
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
    pub by_version: Vec<Arc<SetLines>>,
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
pub(super) struct LineCollector(HashMap<Place, Lines>);

impl LineCollector {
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
        let rejected: Vec<_> =
            (0..subject.versions.len()).map(|version| self.rejected(subject, &sets, version)).collect();
        let graded = |(set, state): (Arc<Set>, SetState)| {
            let (key, place): (Arc<str>, _) = (set.snapshot_key()?.into(), set.place());
            let Lines { numbers, later_tries, readings, mut versions } =
                self.0.remove(&place).unwrap_or_default();
            let (readings, line_numbers, later_tries) =
                (Arc::new(readings), Arc::new(numbers), Arc::new(later_tries));
            let set_lines = |(index, version): (usize, &ReadyVersion)| {
                let own = versions.get_mut(index).map(std::mem::take).unwrap_or_default();
                let mut lines = SetLines {
                    set: key.clone(),
                    place: place.clone(),
                    version: version.name.clone(),
                    is_current: version.current,
                    basis,
                    readings: own.readings.map_or_else(|| readings.clone(), Arc::new),
                    line_numbers: line_numbers.clone(),
                    later_tries: later_tries.clone(),
                    values: own.values.into(),
                    causes: own.causes.into(),
                    straddling: own.straddling.into(),
                    ..SetLines::default()
                };
                if !rejected[index].is_empty() && lines.has_draws_or_unknowns() {
                    lines.rejected = rejected[index].clone();
                }
                Arc::new(lines)
            };
            let by_version = with_lines(subject, tally).map(set_lines).collect();
            Some(GradedSet {
                key,
                state,
                is_workbook: set.format.is_workbook() && set.sheet.is_none(),
                by_version,
            })
        };
        sets.into_iter().filter_map(graded).collect()
    }

    /// The outputs whose odds these sets together reject.
    fn rejected(&self, subject: &Subject, sets: &[(Arc<Set>, SetState)], version: usize) -> BTreeSet<String> {
        let mut all = Likelihood::default();
        for own in sets.iter().filter_map(|(set, _)| self.0.get(&set.place())?.versions.get(version)) {
            all.add(&own.likelihood, true);
        }
        all.odds(subject.schema())
            .into_iter()
            .filter(|odds| odds.verdict == Verdict::Rejected)
            .map(|odds| odds.output)
            .collect()
    }

    /// Grades a subject for nothing but its lines.
    pub fn run(
        subject: &Subject,
        grounds: Grounds,
        basis: Basis,
        progress: &Progress,
        problems: &mut Problems,
    ) -> Vec<GradedSet> {
        let mut collector = Self::default();
        let lines = if basis == Basis::Today { Lines::with_causes } else { Lines::of };
        let tally = subject.grade(&subject.solve(grounds), progress, problems, lines, |set, lines| {
            collector.add(set, lines)
        });
        collector.finish(subject, &tally, basis)
    }
}
