//! Scores versions on the same readings, ranks them, and finds what each fixes and breaks against the first.

mod groups;

pub use groups::{GroupScore, GroupScores};

use crate::selectors;
use engine::base::advice::advice;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::{Counts, Grade, GradedBatch, Likelihood, Target};
use engine::odds::Odds;
use engine::unknowns::Group;
use groups::Groups;
use project::check::ListedReading;
use project::plan::{BatchResults, Published, ReadingTotals, ReadySuite};
use readings::Evidence;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Two surprises that differ by less than this share count as equal, since floats alone may cause that much.
const SURPRISE_TOLERANCE: f64 = 1e-9;

const FATES: usize = Fate::ALL.len();

pub struct Comparison {
    pub suite: Option<String>,
    pub tally: ReadingTotals,
    pub by: Option<GroupedBy>,
    /// The versions that ran, in the order asked for. The others are compared with the first.
    pub versions: Vec<Ranked>,
    /// Groups of versions that agree on every reading.
    pub agreeing: Vec<Vec<String>>,
    /// For each of those groups, the options that pick its versions, if there are any such.
    pub agreeing_selectors: Vec<Option<String>>,
    pub not_run: Vec<String>,
    /// Whether the ranks go by surprise and not by grades, as they do if some version draws or has unknowns.
    pub is_by_surprise: bool,
}

impl Comparison {
    pub fn has_observed_readings(&self) -> bool {
        let mut sets = self.tally.sets.iter().filter(|summary| summary.readings > 0);
        sets.any(|summary| summary.set.facts.evidence.unwrap_or_default() == Evidence::Observed)
    }

    /// The versions from best to worst, and last those that have no rank.
    pub fn ranked(&self) -> Vec<&Ranked> {
        let mut ranked: Vec<&Ranked> = self.versions.iter().collect();
        ranked.sort_by_key(|version| version.rank.unwrap_or(usize::MAX));
        ranked
    }
}

/// What `--by` breaks the scores down by.
pub struct GroupedBy {
    pub first: String,
    pub second: Option<String>,
    /// The inputs that these two read and that a page may not show.
    pub unpublished: Vec<String>,
}

impl GroupedBy {
    fn of(suite: &ReadySuite) -> Option<Self> {
        let schema = suite.schema();
        let mut names = suite.breakdowns.iter().map(|by| by.name(schema));
        let first = names.next()?;
        let published = Published::of(suite);
        let mut unpublished = Vec::new();
        for (input, field) in schema.inputs.iter().enumerate() {
            if suite.breakdowns.iter().any(|by| by.reads(input)) && !published.inputs.contains(&input) {
                unpublished.push(field.name.clone());
            }
        }
        Some(Self { first, second: names.next(), unpublished })
    }
}

/// One version's part in a comparison.
pub struct Ranked {
    pub name: String,
    pub current: bool,
    /// Its place, from 1, among the versions that share readings with it. Versions that tie have the same place. It is
    /// None if the version shares a reading with no other.
    pub rank: Option<usize>,
    /// Whether some reading is graded under both this version and the first.
    pub shares_readings_with_first: bool,
    pub score: Score,
    pub groups: GroupScores,
    pub odds: Vec<Odds>,
    pub unknowns: Vec<Group>,
}

/// How a value fares under a version, compared with the first version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Broken,
    Fixed,
    StillMissed,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Broken, Self::Fixed, Self::StillMissed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Broken => "broken",
            Self::Fixed => "fixed",
            Self::StillMissed => "still missed",
        }
    }

    /// None if the value is missed under neither version, or is not graded under one of them.
    pub fn of(before: Grade, after: Grade) -> Option<Self> {
        if before.is_miss() && after.is_miss() {
            Some(Self::StillMissed)
        } else if before.is_miss() && after.is_exact() {
            Some(Self::Fixed)
        } else if before.is_exact() && after.is_miss() {
            Some(Self::Broken)
        } else {
            None
        }
    }
}

/// The sizes of the errors, over the values that have a prediction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Errors {
    count: u64,
    total: f64,
    largest: f64,
}

impl Errors {
    fn add(&mut self, more: Self) {
        self.count += more.count;
        self.total += more.total;
        self.largest = self.largest.max(more.largest);
    }

    fn add_one(&mut self, error: f64) {
        self.add(Self { count: 1, total: error.abs(), largest: error.abs() });
    }

    pub fn mean_and_largest(&self) -> Option<(f64, f64)> {
        (self.count > 0).then(|| (self.total / self.count as f64, self.largest))
    }
}

/// How well one version does, on one batch or on all of them.
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub counts: Counts,
    /// The counts for each kind of `Evidence`.
    pub by_evidence: [Counts; 3],
    pub absolute_errors: Errors,
    pub percent_errors: Errors,
    groups: Groups,
    /// For each `Fate`, how many values have it.
    pub fates: [u64; FATES],
    /// For each `Fate`, the first readings that have it, each under the first version and under this one.
    pub readings: [Vec<(ListedReading, ListedReading)>; FATES],
    pub likelihood: Likelihood,
    /// How this version compares with each version, itself included. It is empty until a batch has been scored.
    against: Vec<HeadToHead>,
}

/// How a version compares with one rival.
#[derive(Clone, Copy, Debug, Default)]
struct HeadToHead {
    /// Whether the two say different things about some value.
    differs: bool,
    /// Whether some value is graded under both.
    shares_readings: bool,
    /// The version's own surprise, over only the readings that both grade.
    shared_surprise: f64,
}

/// The output and the row of each value that was recorded and is part of this run.
fn recorded_values(graded: &GradedBatch) -> impl Iterator<Item = (usize, usize)> {
    let rows = 0..graded.grades[0].len();
    let values = rows.flat_map(|row| (0..graded.grades.len()).map(move |output| (output, row)));
    values.filter(|(output, row)| graded.grades[*output][*row] != Grade::Unseen)
}

fn is_clearly_less(bits: f64, than: f64) -> bool {
    bits < than - SURPRISE_TOLERANCE * (1.0 + than)
}

/// Whether two versions say the same of one value: the prediction, what else was possible, and how likely it was.
fn agree(batch: &Batch, first: &GradedBatch, second: &GradedBatch, output: usize, row: usize) -> bool {
    let prediction = |graded: &GradedBatch| graded.predicted(output, row).map(Result::ok);
    let [first_spread, second_spread] =
        [first, second].map(|graded| graded.spread(output, row).filter(|spread| spread.count > 1));
    if prediction(first) != prediction(second) || first_spread != second_spread {
        return false;
    }
    if first_spread.is_none() {
        return true;
    }
    let first_bits = first.bits(batch, output, row);
    let second_bits = second.bits(batch, output, row);
    !is_clearly_less(first_bits, second_bits) && !is_clearly_less(second_bits, first_bits)
}

impl HeadToHead {
    /// `rival` is None if that version did not run on this batch.
    fn in_batch(batch: &Batch, graded: &GradedBatch, rival: Option<&GradedBatch>) -> Self {
        let surprise = graded.likelihood.surprise;
        let Some(rival) = rival else {
            return Self { differs: true, shares_readings: false, shared_surprise: surprise };
        };
        let is_itself = std::ptr::eq(graded, rival);
        let differs_on = |(output, row): (usize, usize)| !agree(batch, graded, rival, output, row);
        let both_grade = |(output, row): (usize, usize)| {
            rival.grades[output][row].min(graded.grades[output][row]) > Grade::Skipped
        };
        let skipped_by_rival = rival.set_aside.0.keys().filter(|row| rival.worst(**row) <= Grade::Skipped);
        Self {
            differs: !is_itself && recorded_values(graded).any(differs_on),
            shares_readings: recorded_values(graded).any(both_grade),
            shared_surprise: surprise - skipped_by_rival.map(|row| graded.surprise(batch, *row)).sum::<f64>(),
        }
    }

    fn add(&mut self, more: Self) {
        self.differs |= more.differs;
        self.shares_readings |= more.shares_readings;
        self.shared_surprise += more.shared_surprise;
    }
}

/// How many readings of each `Fate` are listed for one version.
struct ListingLimit {
    most: usize,
    /// For each `Fate`, whether the list is full. Batches are scored side by side, and this saves them from listing
    /// readings that would only be thrown away.
    is_full: [AtomicBool; FATES],
}

impl Score {
    fn of_batch(results: &BatchResults, version: usize, graded: &GradedBatch, limit: &ListingLimit) -> Self {
        let mut score = Self { counts: graded.counts(), ..Self::default() };
        score.by_evidence[results.set.facts.evidence.unwrap_or_default() as usize] = score.counts;
        score.likelihood.add(&graded.likelihood, results.suite.tests_odds(results.set));
        score.note_errors(results.batch, graded);
        score.groups = Groups::of_batch(results, version, graded);
        score.note_fates(results, version, graded, limit);
        for rival in results.by_version {
            score.against.push(HeadToHead::in_batch(results.batch, graded, rival.as_ref()));
        }
        score
    }

    fn note_errors(&mut self, batch: &Batch, graded: &GradedBatch) {
        for (output, row) in recorded_values(graded) {
            if let Some(target) = Target::new(&batch.observed()[output].get(row), graded.model)
                && let Some(Ok(predicted)) = graded.predicted(output, row)
            {
                if let Some(error) = target.numeric_difference(&predicted) {
                    self.absolute_errors.add_one(error.to_f64());
                }
                if let Some(percent) = target.percent(&predicted) {
                    self.percent_errors.add_one(percent.to_f64());
                }
            }
        }
    }

    fn note_fates(
        &mut self,
        results: &BatchResults,
        version: usize,
        graded: &GradedBatch,
        limit: &ListingLimit,
    ) {
        let Some((first_version, under_first)) = results.ran().next() else { return };
        if first_version == version {
            return;
        }
        // A reading is listed once for a fate, however many of its values have it.
        let mut last_rows = [None; FATES];
        for (output, row) in recorded_values(graded) {
            let Some(fate) = Fate::of(under_first.grades[output][row], graded.grades[output][row]) else {
                continue;
            };
            let fate = fate as usize;
            self.fates[fate] += 1;
            let has_room = self.readings[fate].len() < limit.most && !limit.is_full[fate].load(Relaxed);
            if has_room && last_rows[fate] != Some(row) {
                let before = ListedReading::new(results, first_version, under_first, row);
                let after = ListedReading::new(results, version, graded, row);
                self.readings[fate].push((before, after));
            }
            last_rows[fate] = Some(row);
        }
    }

    /// Adds the score of the next batch.
    fn add(&mut self, more: Self, limit: &ListingLimit) {
        self.counts.add(more.counts);
        for (counts, more_counts) in self.by_evidence.iter_mut().zip(more.by_evidence) {
            counts.add(more_counts);
        }
        self.absolute_errors.add(more.absolute_errors);
        self.percent_errors.add(more.percent_errors);
        self.likelihood.add(&more.likelihood, true);
        self.groups.add(more.groups);
        for (fate, readings) in more.readings.into_iter().enumerate() {
            self.fates[fate] += more.fates[fate];
            self.readings[fate].extend(readings);
            self.readings[fate].truncate(limit.most);
            limit.is_full[fate].store(self.readings[fate].len() == limit.most, Relaxed);
        }
        self.against.resize(more.against.len(), HeadToHead::default());
        for (so_far, in_batch) in self.against.iter_mut().zip(more.against) {
            so_far.add(in_batch);
        }
    }

    fn agrees_with(&self, version: usize) -> bool {
        self.against.get(version).is_some_and(|against| !against.differs)
    }

    fn surprise_shared_with(&self, version: usize) -> f64 {
        self.against.get(version).map_or(0.0, |against| against.shared_surprise)
    }

    /// Where there were no readings at all, no version is set apart from another.
    fn shares_readings_with(&self, version: usize) -> bool {
        self.against.get(version).is_none_or(|against| against.shares_readings)
    }
}

/// Grades every reading, and returns the score of each version.
fn score_versions(
    suite: &ReadySuite,
    most_listed: usize,
    progress: &Progress,
    problems: &mut Problems,
) -> (Vec<Score>, ReadingTotals) {
    let new_limit = |_| ListingLimit { most: most_listed, is_full: Default::default() };
    let limits: Vec<ListingLimit> = suite.versions.iter().map(new_limit).collect();
    let score_batch = |results: &BatchResults| -> Vec<(usize, Score)> {
        let score =
            |(version, graded)| (version, Score::of_batch(results, version, graded, &limits[version]));
        results.ran().map(score).collect()
    };
    let mut scores = vec![Score::default(); suite.versions.len()];
    let tally = suite.grade(suite.solutions(), progress, problems, score_batch, |_, batch_scores| {
        for (version, score) in batch_scores {
            scores[version].add(score, &limits[version]);
        }
    });
    if scores.iter().any(|score| score.groups.are_too_many()) {
        problems.push(
            Problem::new(advice(
                "what you gave to --by has more than 1,000 different values, which are too many to list",
                "that has more than 1,000 different values, which are too many to list",
            ))
            .help(advice(
                "give --by something with fewer values, or use --where to take fewer readings",
                "choose something with fewer values",
            )),
        );
        for score in &mut scores {
            score.groups = Groups::default();
        }
    }
    (scores, tally)
}

/// `ran` lists the versions that ran.
fn rank_of(version: usize, ran: &[usize], scores: &[Score], is_by_surprise: bool) -> Option<usize> {
    let score = &scores[version];
    let rivals: Vec<usize> =
        ran.iter().copied().filter(|rival| *rival != version && score.shares_readings_with(*rival)).collect();
    if rivals.is_empty() && ran.len() > 1 {
        return None;
    }
    let does_better = |rival: &usize| {
        let rival_score = &scores[*rival];
        if is_by_surprise {
            is_clearly_less(rival_score.surprise_shared_with(version), score.surprise_shared_with(*rival))
        } else {
            rival_score.counts.rank() < score.counts.rank()
        }
    };
    Some(1 + rivals.into_iter().filter(does_better).count())
}

/// The groups of two or more versions that agree on every reading.
fn agreeing_groups(ran: &[usize], scores: &[Score]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &version in ran {
        match groups.iter_mut().find(|group| scores[version].agrees_with(group[0])) {
            Some(group) => group.push(version),
            None => groups.push(vec![version]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// For each version, up to `limit` readings of each `Fate` are listed.
pub fn compare(suite: &ReadySuite, limit: usize, progress: &Progress, problems: &mut Problems) -> Comparison {
    let schema = suite.schema();
    let versions = &suite.versions;
    let (mut scores, tally) = score_versions(suite, limit, progress, problems);
    let has_run = |version: &usize| !tally.stopped[*version] && versions[*version].not_run().is_none();
    let (ran, not_run): (Vec<usize>, Vec<usize>) = (0..versions.len()).partition(has_run);
    let is_by_surprise =
        ran.iter().any(|version| scores[*version].likelihood.has_draws || versions[*version].has_unknowns());
    let mut ranked = Vec::new();
    for &index in &ran {
        let version = &versions[index];
        let groups = std::mem::take(&mut scores[index].groups).scores();
        let score = &scores[index];
        problems.extend(score.likelihood.warning(&version.name));
        ranked.push(Ranked {
            name: version.name.clone(),
            current: version.is_current,
            rank: rank_of(index, &ran, &scores, is_by_surprise),
            shares_readings_with_first: score.shares_readings_with(ran[0]),
            score: score.clone(),
            groups,
            odds: score.likelihood.odds(schema),
            unknowns: suite.solutions().groups(index),
        });
    }
    let names = |indexes: &[usize]| indexes.iter().map(|index| versions[*index].name.clone()).collect();
    let selectors_of =
        |group: &[usize]| selectors::of_versions(suite, group.iter().map(|index| &versions[*index]));
    let agreeing = agreeing_groups(&ran, &scores);
    Comparison {
        suite: suite.name(),
        by: GroupedBy::of(suite),
        versions: ranked,
        agreeing: agreeing.iter().map(|group| names(group)).collect(),
        agreeing_selectors: agreeing.iter().map(|group| selectors_of(group)).collect(),
        not_run: names(&not_run),
        is_by_surprise,
        tally,
    }
}
