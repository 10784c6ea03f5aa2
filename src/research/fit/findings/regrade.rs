//! The grades before and after. They come from checking the text that `fit` wrote, and not from the search.

use super::misfit::{Misfit, misfits};
use crate::compare::Fate;
use crate::fit::space::{Measure, Space};
use crate::study::Study;
use engine::columns::Batch;
use engine::grade::{Counts, GradedBatch, Target};
use engine::number::Number;
use engine::odds::Odds;
use project::check::ListedReading;
use project::plan::ReadySuite;
use std::cmp::Reverse;

/// Surprises that differ by less than one part in this many of a bit rank the same.
const PARTS_OF_A_BIT: f64 = 1000.0;

/// The grades of some readings under the formula as it was, and under the best one.
#[derive(Clone, Copy, Default)]
pub struct BeforeAndAfter {
    pub readings: usize,
    pub before: Counts,
    pub after: Counts,
    /// The bits of surprise before, and after.
    pub surprise: [f64; 2],
    /// In these, a row of a tally counts as often as it was seen.
    misses_before: f64,
    misses_after: f64,
}

/// How good a formula's grades are. Lower is better.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    surprise: u64,
    exact: Reverse<u64>,
    failures: u64,
}

impl Rank {
    fn new(space: &Space, counts: Counts, surprise: f64, misses: f64) -> Self {
        let (exact, failures) = counts.rank();
        match space.measure {
            Measure::Misses => Self { surprise: 0, exact, failures },
            Measure::Surprise => {
                let bits = surprise + space.miss_price.surcharge * misses;
                Self { surprise: (bits * PARTS_OF_A_BIT).round() as u64, exact, failures }
            }
            // Grades say nothing of the errors' size, so all rank the same, and what the search chose stands.
            Measure::ErrorSize => Self::default(),
        }
    }
}

impl BeforeAndAfter {
    pub(crate) fn rank_before(&self, space: &Space) -> Rank {
        let [surprise, _] = self.surprise;
        Rank::new(space, self.before, surprise, self.misses_before)
    }

    pub(crate) fn rank_after(&self, space: &Space) -> Rank {
        let [_, surprise] = self.surprise;
        Rank::new(space, self.after, surprise, self.misses_after)
    }

    fn add_reading(&mut self, batch: &Batch, row: usize, before: &GradedBatch, after: &GradedBatch) {
        self.readings += 1;
        let [surprise_before, surprise_after] = &mut self.surprise;
        *surprise_before += before.surprise(batch, row);
        *surprise_after += after.surprise(batch, row);
        for (old, new) in before.grades.iter().zip(&after.grades) {
            self.before.add(Counts::of(&[old[row]]));
            self.after.add(Counts::of(&[new[row]]));
            if old[row].is_miss() {
                self.misses_before += batch.times(row) as f64;
            }
            if new[row].is_miss() {
                self.misses_after += batch.times(row) as f64;
            }
        }
    }
}

#[derive(Default)]
pub struct Regraded {
    pub searched: BeforeAndAfter,
    pub held_out: BeforeAndAfter,
    /// How many values the best formula fixes, and how many it breaks.
    pub fixed: u64,
    pub broken: u64,
    /// How many values miss under both formulas, and by more under the best one.
    pub worsened: u64,
    /// The first readings with such a value, each as it was before and as it is after.
    pub moved: Vec<(ListedReading, ListedReading)>,
    /// The odds of the best formula, on all the readings.
    pub odds: Vec<Odds>,
    pub has_observed_readings: bool,
    /// For each output, why the best formula does not fit it.
    pub(super) misfits: Vec<Option<Misfit>>,
}

/// Whether each reading of the study has a value that misses.
pub fn missed_readings(study: &Study, grades: &[GradedBatch]) -> Vec<bool> {
    study.readings.iter().map(|(batch, row)| grades[*batch].worst(*row).is_miss()).collect()
}

/// None for a text, and where there is no answer.
fn error_size(graded: &GradedBatch, batch: &Batch, output: usize, row: usize) -> Option<Number> {
    let predicted = graded.predicted(output, row)?.ok()?;
    let seen = batch.observed()[output].get(row);
    Some(Target::new(&seen, graded.model)?.numeric_difference(&predicted)?.abs())
}

impl Regraded {
    /// `before` and `after` are grades for each batch. Readings are listed until `most_listed` values have been fixed,
    /// and as many broken.
    pub(crate) fn new(
        suite: &ReadySuite,
        study: &Study,
        before: &[GradedBatch],
        after: &[GradedBatch],
        is_held_out: &[bool],
        most_listed: usize,
    ) -> Self {
        let schema = suite.schema();
        let odds = study.likelihood(suite, after).odds(schema);
        let mut regraded = Self {
            misfits: misfits(schema, study, after, &odds),
            odds,
            has_observed_readings: study.has_observed_readings(),
            ..Self::default()
        };
        for (&(index, row), is_held_out) in study.readings.iter().zip(is_held_out) {
            let (set, batch) = &study.batches[index];
            let before = &before[index];
            let after = &after[index];
            let group = if *is_held_out { &mut regraded.held_out } else { &mut regraded.searched };
            group.add_reading(batch, row, before, after);

            let mut is_listed = false;
            for (output, (old, new)) in before.grades.iter().zip(&after.grades).enumerate() {
                let count = match Fate::of(old[row], new[row]) {
                    Some(Fate::Fixed) => &mut regraded.fixed,
                    Some(Fate::Broken) => &mut regraded.broken,
                    Some(Fate::StillMissed) => {
                        let error_under = |graded| error_size(graded, batch, output, row);
                        let has_grown =
                            error_under(before).zip(error_under(after)).is_some_and(|(old, new)| new > old);
                        regraded.worsened += u64::from(has_grown || new[row] > old[row]);
                        continue;
                    }
                    None => continue,
                };
                is_listed |= *count < most_listed as u64;
                *count += 1;
            }
            if is_listed {
                let listed = |graded| ListedReading::without_hidden_values(schema, set, batch, graded, row);
                regraded.moved.push((listed(before), listed(after)));
            }
        }
        regraded
    }
}
