//! Versions side by side.

use super::{Judged, Listed, Subject, Tally};
use crate::base::names::suggestion;
use crate::base::problem::{Problem, Problems};
use crate::base::progress::Progress;
use crate::grade::{Counts, Grade, Graded, Target};
use crate::schema::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// `--by` an input with more values than this is no breakdown.
const GROUPS: usize = 1000;

/// Sizes of errors, over the values that have a prediction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors {
    count: u64,
    total: f64,
    largest: f64,
}

impl Errors {
    fn add(&mut self, other: Self) {
        *self = Self {
            count: self.count + other.count,
            total: self.total + other.total,
            largest: self.largest.max(other.largest),
        };
    }

    fn note(&mut self, error: f64) {
        self.add(Self { count: 1, total: error.abs(), largest: error.abs() });
    }

    pub fn mean_and_largest(&self) -> Option<(f64, f64)> {
        (self.count > 0).then(|| (self.total / self.count as f64, self.largest))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Broken,
    Fixed,
    StillMissed,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Broken, Self::Fixed, Self::StillMissed];

    pub fn name(self) -> &'static str {
        ["broken", "fixed", "still missed"][self as usize]
    }

    pub fn of(first: Grade, other: Grade) -> Option<Self> {
        match (first.is_miss(), other.is_miss()) {
            (true, true) => Some(Self::StillMissed),
            (true, false) => other.is_exact().then_some(Self::Fixed),
            (false, true) => first.is_exact().then_some(Self::Broken),
            (false, false) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    pub counts: Counts,
    pub by_evidence: [Counts; 3],
    pub absolute: Errors,
    pub percent: Errors,
    pub groups: BTreeMap<Cell, Counts>,
    /// Against the first version, by `Fate`: how many values, and the readings under both.
    pub fates: [u64; 3],
    pub readings: [Vec<(Listed, Listed)>; 3],
    /// For each earlier version, whether some prediction differs from its.
    differs: Vec<bool>,
}

pub(crate) struct Standing {
    pub name: String,
    pub current: bool,
    /// From 1; versions that tie share it.
    pub rank: usize,
    pub score: Score,
}

pub(crate) struct Comparison {
    pub suite: Option<String>,
    pub tally: Tally,
    pub by: Option<String>,
    /// In the order asked for: the first is what the others are held against.
    pub versions: Vec<Standing>,
    /// Each group agrees on every reading.
    pub alike: Vec<Vec<String>>,
    pub not_run: Vec<String>,
}

impl Comparison {
    pub fn ranked(&self) -> Vec<&Standing> {
        let mut ranked: Vec<&Standing> = self.versions.iter().collect();
        ranked.sort_by_key(|standing| standing.rank);
        ranked
    }
}

struct Scoring<'a> {
    by: Option<usize>,
    limit: usize,
    /// For each version and fate, whether enough readings are listed.
    full: &'a [[AtomicBool; 3]],
}

impl Scoring<'_> {
    fn score(&self, judged: &Judged, index: usize, graded: &Graded) -> Score {
        let (batch, mut score) = (judged.batch, Score { counts: graded.counts(), ..Score::default() });
        score.by_evidence[judged.set.facts.evidence.unwrap_or_default() as usize] = score.counts;
        let first = judged
            .graded
            .iter()
            .enumerate()
            .find_map(|(index, graded)| Some((index, graded.as_ref()?)))
            .filter(|(first, _)| *first != index);
        let values = || {
            (0..batch.len())
                .flat_map(|row| (0..graded.grades.len()).map(move |output| (output, row)))
                .filter(|(output, row)| graded.grades[*output][*row] != Grade::Unseen)
        };
        let mut listed = [None; 3];
        for (output, row) in values() {
            let grade = graded.grades[output][row];
            if let (Some(Ok(predicted)), Some(target)) =
                (graded.predicted(output, row), Target::new(&batch.observed()[output].get(row), graded.model))
            {
                score.absolute.note(target.difference(&predicted).to_f64());
                target
                    .percent(&predicted)
                    .into_iter()
                    .for_each(|percent| score.percent.note(percent.to_f64()));
            }
            self.by.into_iter().for_each(|input| {
                score.groups.entry(batch.inputs()[input].get(row)).or_default().add(Counts::of(&[grade]))
            });
            let Some(((other, before), fate)) =
                first.and_then(|first| Some((first, Fate::of(first.1.grades[output][row], grade)? as usize)))
            else {
                continue;
            };
            score.fates[fate] += 1;
            if listed[fate].replace(row) != Some(row)
                && score.readings[fate].len() < self.limit
                && !self.full[index][fate].load(Relaxed)
            {
                score.readings[fate]
                    .push((Listed::new(judged, other, before, row), Listed::new(judged, index, graded, row)));
            }
        }
        let prediction = |graded: &Graded, (output, row)| graded.predicted(output, row).map(Result::ok);
        let differs = |other: &Option<Graded>| {
            other.as_ref().is_none_or(|other| {
                values().any(|value| prediction(other, value) != prediction(graded, value))
            })
        };
        score.differs = judged.graded[..index].iter().map(differs).collect();
        score
    }
}

impl Score {
    fn add(&mut self, other: Self, limit: usize, full: &[AtomicBool; 3]) {
        self.counts.add(other.counts);
        self.by_evidence.iter_mut().zip(other.by_evidence).for_each(|(own, other)| own.add(other));
        self.absolute.add(other.absolute);
        self.percent.add(other.percent);
        for (cell, counts) in
            other.groups.into_iter().filter(|_| self.groups.len() <= GROUPS).collect::<Vec<_>>()
        {
            let folded = cell.folded();
            let known = matches!(cell, Cell::Text(_))
                .then(|| self.groups.keys().find(|known| known.folded() == folded).cloned())
                .flatten();
            self.groups.entry(known.unwrap_or(cell)).or_default().add(counts);
        }
        for (fate, readings) in other.readings.into_iter().enumerate() {
            self.fates[fate] += other.fates[fate];
            self.readings[fate].extend(readings);
            self.readings[fate].truncate(limit);
            full[fate].store(self.readings[fate].len() == limit, Relaxed);
        }
        self.differs.resize(other.differs.len(), false);
        self.differs.iter_mut().zip(other.differs).for_each(|(own, other)| *own |= other);
    }
}

/// Lists up to `limit` readings of each fate for each version.
pub(crate) fn compare(
    subject: &Subject,
    by: Option<&str>,
    limit: usize,
    progress: &Progress,
    problems: &mut Problems,
) -> Option<Comparison> {
    let schema = subject.schema();
    let unknown = |name| {
        Problem::new(format!("--by: `{name}` is not an input"))
            .maybe_help(suggestion(name, schema.input_names()))
    };
    let by =
        problems.keep(by.map(|name| schema.input_called(name).ok_or_else(|| unknown(name))).transpose())?;
    let full: Vec<[AtomicBool; 3]> = subject.versions.iter().map(|_| Default::default()).collect();
    let scoring = Scoring { by, limit, full: &full };
    let mut scores = vec![Score::default(); subject.versions.len()];
    let work = |judged: &Judged| -> Vec<Option<Score>> {
        judged
            .graded
            .iter()
            .enumerate()
            .map(|(index, graded)| Some(scoring.score(judged, index, graded.as_ref()?)))
            .collect()
    };
    let tally = subject.grade(progress, problems, work, |_, parts| {
        for ((score, part), full) in scores.iter_mut().zip(parts).zip(&full) {
            part.into_iter().for_each(|part| score.add(part, limit, full));
        }
    });
    if scores.iter().any(|score| score.groups.len() > GROUPS) {
        problems.push(
            Problem::new("--by: that input has more than 1,000 different values")
                .help("break the score down by another, or narrow it with --where"),
        );
        scores.iter_mut().for_each(|score| score.groups.clear());
    }
    let has_run = |index: &usize| {
        !tally.stopped[*index]
            && !matches!(subject.versions[*index].engine, crate::versions::Engine::NotRun(_))
    };
    let (ran, not_run): (Vec<usize>, Vec<usize>) = (0..scores.len()).partition(has_run);
    let mut alike: Vec<Vec<usize>> = Vec::new();
    for &index in &ran {
        match alike.iter_mut().find(|group| scores[index].differs.get(group[0]) == Some(&false)) {
            Some(group) => group.push(index),
            None => alike.push(vec![index]),
        }
    }
    let names = |indexes: &[usize]| {
        indexes.iter().map(|index| subject.versions[*index].name.clone()).collect::<Vec<_>>()
    };
    let standing = |index: &usize| Standing {
        name: subject.versions[*index].name.clone(),
        current: subject.versions[*index].current,
        rank: 1 + ran
            .iter()
            .filter(|other| scores[**other].counts.rank() < scores[*index].counts.rank())
            .count(),
        score: scores[*index].clone(),
    };
    Some(Comparison {
        suite: subject.name(),
        by: by.map(|input| schema.inputs[input].name.clone()),
        versions: ran.iter().map(standing).collect(),
        alike: alike.iter().filter(|group| group.len() > 1).map(|group| names(group)).collect(),
        not_run: names(&not_run),
        tally,
    })
}
