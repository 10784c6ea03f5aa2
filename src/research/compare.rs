//! Versions side by side.

use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::{Counts, Grade, Graded, Likelihood, Target};
use engine::odds::Odds;
use engine::schema::Cell;
use engine::unknowns::Group;
use project::check::Listed;
use project::plan::{Judged, Subject, Tally};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// `--by` an input with more values than this is no breakdown.
const GROUPS: usize = 1000;

/// Sizes of errors, over the values that have a prediction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Errors {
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
pub enum Fate {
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
pub struct Score {
    pub counts: Counts,
    pub by_evidence: [Counts; 3],
    pub absolute: Errors,
    pub percent: Errors,
    pub groups: BTreeMap<Cell, Counts>,
    /// Against the first version, by `Fate`: how many values, and the readings under both.
    pub fates: [u64; 3],
    pub readings: [Vec<(Listed, Listed)>; 3],
    /// For each version, whether some prediction differs from its, and whether both graded some value.
    differs: Vec<bool>,
    meets: Vec<bool>,
    pub likelihood: Likelihood,
    /// For each version, this one's surprise over the readings that both grade.
    shared_surprise: Vec<f64>,
}

pub struct Ranked {
    pub name: String,
    pub current: bool,
    /// From 1, among the versions that share readings with it; those that tie share it. None if it shares
    /// a reading with no other.
    pub rank: Option<usize>,
    /// Whether some reading is graded under both it and the first version.
    pub meets_first: bool,
    pub score: Score,
    pub odds: Vec<Odds>,
    pub unknowns: Vec<Group>,
}

pub struct Comparison {
    pub suite: Option<String>,
    pub tally: Tally,
    pub by: Option<String>,
    /// In the order asked for: the first is what the others are held against.
    pub versions: Vec<Ranked>,
    /// Each group agrees on every reading.
    pub alike: Vec<Vec<String>>,
    pub not_run: Vec<String>,
    /// Whether some version draws or has unknowns.
    pub is_by_surprise: bool,
}

impl Comparison {
    pub fn ranked(&self) -> Vec<&Ranked> {
        let mut ranked: Vec<&Ranked> = self.versions.iter().collect();
        ranked.sort_by_key(|standing| standing.rank.unwrap_or(usize::MAX));
        ranked
    }
}

struct Scoring<'a> {
    limit: usize,
    /// For each version and fate, whether enough readings are listed.
    full: &'a [[AtomicBool; 3]],
}

/// The output and row of each value that the run covers.
fn values(graded: &Graded) -> impl Iterator<Item = (usize, usize)> {
    let all =
        (0..graded.grades[0].len()).flat_map(|row| (0..graded.grades.len()).map(move |output| (output, row)));
    all.filter(|(output, row)| graded.grades[*output][*row] != Grade::Unseen)
}

fn is_less(bits: f64, than: f64) -> bool {
    bits < than - 1e-9 * (1.0 + than)
}

/// Whether two versions say the same of one value: the prediction, what else was possible, and how likely it was.
fn agree(batch: &Batch, both: [&Graded; 2], (output, row): (usize, usize)) -> bool {
    let [first, second] = both.map(|graded| {
        (
            graded.predicted(output, row).map(Result::ok),
            graded.spread(output, row).filter(|spread| spread.count > 1),
        )
    });
    let is_as_likely = || {
        let [first, second] = both.map(|graded| graded.bits(batch, output, row));
        !is_less(first, second) && !is_less(second, first)
    };
    first == second && (first.1.is_none() || is_as_likely())
}

impl Scoring<'_> {
    fn score(&self, judged: &Judged, index: usize, graded: &Graded) -> Score {
        let (batch, mut score) = (judged.batch, Score { counts: graded.counts(), ..Score::default() });
        score.by_evidence[judged.set.facts.evidence.unwrap_or_default() as usize] = score.counts;
        score.likelihood.add(&graded.likelihood, judged.subject.tests_odds(judged.set));
        let keys = judged.subject.breakdown.as_ref().map(|by| by.values(&graded.solved.filled(batch)));
        for (output, row) in values(graded) {
            let target = Target::new(&batch.observed()[output].get(row), graded.model);
            if let (Some(Ok(predicted)), Some(target)) = (graded.predicted(output, row), target) {
                if let Some(error) = target.error(&predicted) {
                    score.absolute.note(error.to_f64());
                }
                if let Some(percent) = target.percent(&predicted) {
                    score.percent.note(percent.to_f64());
                }
            }
            if let Some(keys) = &keys {
                score
                    .groups
                    .entry(keys[row].clone())
                    .or_default()
                    .add(Counts::of(&[graded.grades[output][row]]));
            }
        }
        if let Some(first) = judged.ran().next().filter(|(first, _)| *first != index) {
            self.note_fates(&mut score, judged, first, (index, graded));
        }

        for other in judged.graded {
            let differs = |other: &Graded| values(graded).any(|value| !agree(batch, [graded, other], value));
            let meets = |other: &Graded| {
                values(graded).any(|(output, row)| {
                    other.grades[output][row].min(graded.grades[output][row]) > Grade::Skipped
                })
            };
            score
                .differs
                .push(other.as_ref().is_none_or(|other| !std::ptr::eq(other, graded) && differs(other)));
            score.meets.push(other.as_ref().is_some_and(meets));
            let skipped_there = other
                .iter()
                .flat_map(|other| other.aside.0.keys().filter(|row| other.worst(**row) <= Grade::Skipped));
            score.shared_surprise.push(
                graded.likelihood.surprise
                    - skipped_there.map(|row| graded.surprise(batch, *row)).sum::<f64>(),
            );
        }
        score
    }

    fn note_fates(
        &self,
        score: &mut Score,
        judged: &Judged,
        (first, before): (usize, &Graded),
        (index, graded): (usize, &Graded),
    ) {
        let mut last_listed = [None; 3];
        for (output, row) in values(graded) {
            let Some(fate) = Fate::of(before.grades[output][row], graded.grades[output][row]) else {
                continue;
            };
            let fate = fate as usize;
            score.fates[fate] += 1;
            let has_room = score.readings[fate].len() < self.limit && !self.full[index][fate].load(Relaxed);
            if last_listed[fate].replace(row) != Some(row) && has_room {
                score.readings[fate]
                    .push((Listed::new(judged, first, before, row), Listed::new(judged, index, graded, row)));
            }
        }
    }
}

impl Score {
    fn add(&mut self, other: Self, limit: usize, full: &[AtomicBool; 3]) {
        self.counts.add(other.counts);
        for (own, other) in self.by_evidence.iter_mut().zip(other.by_evidence) {
            own.add(other);
        }
        self.absolute.add(other.absolute);
        self.likelihood.add(&other.likelihood, true);
        self.shared_surprise.resize(other.shared_surprise.len(), 0.0);
        self.shared_surprise.iter_mut().zip(other.shared_surprise).for_each(|(own, other)| *own += other);
        self.percent.add(other.percent);
        for (cell, counts) in other.groups {
            if self.groups.len() > GROUPS {
                break;
            }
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
        for (own, other) in [(&mut self.differs, other.differs), (&mut self.meets, other.meets)] {
            own.resize(other.len(), false);
            for (own, other) in own.iter_mut().zip(other) {
                *own |= other;
            }
        }
    }
}

fn rank_of(version: usize, ran: &[usize], scores: &[Score], is_by_surprise: bool) -> Option<usize> {
    let own = &scores[version];
    let rivals: Vec<usize> = ran
        .iter()
        .copied()
        .filter(|other| *other != version && own.meets.get(*other) != Some(&false))
        .collect();
    let is_better = |rival: &&usize| {
        if is_by_surprise {
            is_less(scores[**rival].shared_surprise[version], own.shared_surprise[**rival])
        } else {
            scores[**rival].counts.rank() < own.counts.rank()
        }
    };
    (ran.len() == 1 || !rivals.is_empty()).then(|| 1 + rivals.iter().filter(is_better).count())
}

/// Lists up to `limit` readings of each fate for each version.
pub fn compare(subject: &Subject, limit: usize, progress: &Progress, problems: &mut Problems) -> Comparison {
    let schema = subject.schema();

    let full: Vec<[AtomicBool; 3]> = subject.versions.iter().map(|_| Default::default()).collect();
    let scoring = Scoring { limit, full: &full };
    let mut scores = vec![Score::default(); subject.versions.len()];
    let work = |judged: &Judged| -> Vec<Option<Score>> {
        judged
            .graded
            .iter()
            .enumerate()
            .map(|(index, graded)| Some(scoring.score(judged, index, graded.as_ref()?)))
            .collect()
    };
    let tally = subject.grade(subject.solutions(), progress, problems, work, |_, parts| {
        for ((score, part), full) in scores.iter_mut().zip(parts).zip(&full) {
            if let Some(part) = part {
                score.add(part, limit, full);
            }
        }
    });
    if scores.iter().any(|score| score.groups.len() > GROUPS) {
        problems.push(
            Problem::new("--by: that has more than 1,000 different values")
                .help("break the score down by another, or narrow it with --where"),
        );
        for score in &mut scores {
            score.groups.clear();
        }
    }
    let has_run = |index: &usize| !tally.stopped[*index] && subject.versions[*index].not_run().is_none();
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
    problems.extend(
        ran.iter().filter_map(|index| scores[*index].likelihood.warning(&subject.versions[*index].name)),
    );
    let is_by_surprise = ran
        .iter()
        .any(|index| scores[*index].likelihood.has_draws || subject.versions[*index].has_unknowns());
    let standing = |index: &usize| Ranked {
        odds: scores[*index].likelihood.odds(schema),
        unknowns: subject.solutions().groups(*index),
        name: subject.versions[*index].name.clone(),
        current: subject.versions[*index].current,
        rank: rank_of(*index, &ran, &scores, is_by_surprise),
        meets_first: scores[*index].meets.get(ran[0]) != Some(&false),
        score: scores[*index].clone(),
    };
    Comparison {
        suite: subject.name(),
        by: subject.breakdown.as_ref().map(|by| by.name(schema)),
        versions: ran.iter().map(standing).collect(),
        alike: alike.iter().filter(|group| group.len() > 1).map(|group| names(group)).collect(),
        not_run: names(&not_run),
        is_by_surprise,
        tally,
    }
}
