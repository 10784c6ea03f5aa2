//! Today's snapshot lines, set by set.

use super::{Judged, Subject, Tally};
use crate::base::problem::{Place, Problems};
use crate::base::progress::Progress;
use crate::readings::{Batch, Set};
use crate::snapshot::{Entry, LineWriter, Located, key_of};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Lines {
    numbers: Vec<u64>,
    /// By version; empty for one that has no snapshots or did not run.
    texts: Vec<Vec<String>>,
}

impl Lines {
    pub fn of(judged: &Judged) -> Self {
        let graded = judged
            .subject
            .versions
            .iter()
            .zip(judged.graded)
            .map(|(version, graded)| graded.as_ref().filter(|_| version.declared).map(Some));
        Self::write(judged.subject, judged.batch, graded)
    }

    fn write<'a>(
        subject: &Subject,
        batch: &Batch,
        versions: impl Iterator<Item = Option<Option<&'a crate::grade::Graded>>>,
    ) -> Self {
        let writer = LineWriter::new(subject.schema());
        let readings: Vec<String> = (0..batch.len()).map(|row| writer.reading(batch, row)).collect();
        let lines = |graded| {
            readings
                .iter()
                .enumerate()
                .map(|(row, reading)| writer.line(reading, batch, row, graded))
                .collect()
        };
        Self {
            numbers: batch.lines.clone(),
            texts: versions.map(|graded| graded.map(lines).unwrap_or_default()).collect(),
        }
    }
}

pub(super) struct Recorded {
    pub key: Arc<str>,
    pub place: Place,
    /// False for a set that was read only to see which readings moved to or from it.
    pub is_covered: bool,
    pub is_sound: bool,
    /// A workbook itself, which has no readings but through its sheets.
    pub is_workbook: bool,
    lines: Lines,
}

impl Recorded {
    pub fn texts(&self, version: usize) -> &[String] {
        self.lines.texts.get(version).map_or(&[], Vec::as_slice)
    }

    pub fn located(&self, version: usize) -> Vec<Located> {
        let located = |(text, line): (&String, &u64)| {
            Some(Located {
                set: self.key.clone(),
                place: self.place.at(*line),
                entry: Entry::parse(text)?,
                stands_in: false,
            })
        };
        self.texts(version).iter().zip(&self.lines.numbers).filter_map(located).collect()
    }
}

#[derive(Default)]
pub(super) struct Recorder(std::collections::HashMap<Place, Lines>);

impl Recorder {
    pub fn add(&mut self, set: &Set, lines: Lines) {
        let all = self.0.entry(set.place()).or_default();
        all.numbers.extend(lines.numbers);
        all.texts.resize(lines.texts.len(), Vec::new());
        all.texts.iter_mut().zip(lines.texts).for_each(|(all, texts)| all.extend(texts));
    }

    fn recorded(&mut self, set: &Set, is_covered: bool, is_sound: bool) -> Option<Recorded> {
        let (place, is_workbook) = (set.place(), set.format.is_workbook() && set.sheet.is_none());
        Some(Recorded {
            key: key_of(set)?.into(),
            lines: self.0.remove(&place).unwrap_or_default(),
            place,
            is_covered,
            is_sound,
            is_workbook,
        })
    }

    pub fn finish(mut self, subject: &Subject, tally: &Tally) -> Vec<Recorded> {
        let mut recorded: Vec<Recorded> = tally
            .sets
            .iter()
            .filter_map(|summary| self.recorded(&summary.set, true, summary.is_sound))
            .collect();
        let mut others: Vec<Arc<Set>> = Vec::new();
        let ungraded = |_: &Arc<Set>, _, batch: Batch| {
            Lines::write(subject, &batch, subject.versions.iter().map(|_| Some(None)))
        };
        subject.reader.scan(&subject.other_sets, &Progress::default(), ungraded, |piece| {
            piece.batches.into_iter().for_each(|lines| self.add(&piece.set, lines));
            others.push(piece.set);
        });
        others.dedup_by(|a, b| Arc::ptr_eq(a, b));
        recorded.extend(others.iter().filter_map(|set| self.recorded(set, false, false)));
        recorded
    }

    /// Grades a subject for nothing but its lines.
    pub fn run(subject: &Subject, progress: &Progress, problems: &mut Problems) -> Vec<Recorded> {
        let mut recorder = Self::default();
        let tally = subject.grade(progress, problems, Lines::of, |set, lines| recorder.add(set, lines));
        recorder.finish(subject, &tally)
    }
}
