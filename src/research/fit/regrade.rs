//! Every figure that `fit` reports comes from grading the formula that it wrote, not from the search.

use super::candidates::Measure;
use super::misfit::{Misfit, misfits};
use super::space::Space;
use crate::compare::Fate;
use crate::study::Study;
use engine::grade::{Counts, Graded};
use engine::odds::Odds;
use project::check::Listed;
use project::plan::Subject;
use std::cmp::Reverse;

/// The grades of some readings under the formula as it was, and under the best one.
#[derive(Clone, Copy, Default)]
pub struct BeforeAndAfter {
    pub readings: usize,
    pub before: Counts,
    pub after: Counts,
    /// In bits, before and after.
    pub surprise: [f64; 2],
    /// Before and after, with a row of a tally counted as often as it was seen.
    misses: [f64; 2],
}

impl BeforeAndAfter {
    /// For the formula as it was, and the best one. Lower is better.
    pub(super) fn ranks(&self, space: &Space) -> [(u64, Reverse<u64>, u64); 2] {
        let bits = |side: usize| self.surprise[side] + space.extra_miss_bits * self.misses[side];
        [(self.before, bits(0)), (self.after, bits(1))].map(|(counts, bits)| {
            let (exact, failures) = counts.rank();
            match space.measure {
                Measure::Misses => (0, exact, failures),
                Measure::Surprise => ((bits * 1000.0).round() as u64, exact, failures),
                // Grades say nothing of the errors' size, so the search's own word stands.
                Measure::ErrorSize => (0, Reverse(0), 0),
            }
        })
    }
}

#[derive(Default)]
pub struct Regraded {
    pub searched: BeforeAndAfter,
    pub held_out: BeforeAndAfter,
    /// How many values were fixed and broken.
    pub fixed: u64,
    pub broken: u64,
    /// The first readings with such a value, before and after.
    pub moved: Vec<(Listed, Listed)>,
    /// Of the best formula, on all the readings.
    pub odds: Vec<Odds>,
    /// For each output, if the best formula does not fit it.
    pub(super) misfits: Vec<Option<Misfit>>,
}

/// For each reading of the study.
pub(super) fn misses(study: &Study, grades: &[Graded]) -> Vec<bool> {
    study.readings.iter().map(|(batch, row)| grades[*batch].worst(*row).is_miss()).collect()
}

impl Regraded {
    /// Lists readings until `listed` values have been fixed, and as many broken.
    pub(super) fn new(
        subject: &Subject,
        study: &Study,
        [before, after]: [&[Graded]; 2],
        is_held_out: &[bool],
        listed: usize,
    ) -> Self {
        let odds = study.likelihood(subject, after).odds(subject.schema());
        let mut regraded =
            Self { misfits: misfits(subject.schema(), study, after, &odds), odds, ..Self::default() };
        for (&(index, row), is_held_out) in study.readings.iter().zip(is_held_out) {
            let (before, after, mut is_listed) = (&before[index], &after[index], false);
            let side = if *is_held_out { &mut regraded.held_out } else { &mut regraded.searched };
            side.readings += 1;
            let (set, batch) = &study.batches[index];
            for (surprise, graded) in side.surprise.iter_mut().zip([before, after]) {
                *surprise += graded.surprise(batch, row);
            }
            for (old, new) in before.grades.iter().zip(&after.grades).map(|(old, new)| (old[row], new[row])) {
                side.before.add(Counts::of(&[old]));
                side.after.add(Counts::of(&[new]));
                for (misses, grade) in side.misses.iter_mut().zip([old, new]) {
                    *misses += if grade.is_miss() { batch.times(row) as f64 } else { 0.0 };
                }
                let count = match Fate::of(old, new) {
                    Some(Fate::Fixed) => &mut regraded.fixed,
                    Some(Fate::Broken) => &mut regraded.broken,
                    _ => continue,
                };
                is_listed |= *count < listed as u64;
                *count += 1;
            }
            if is_listed {
                let listed =
                    |graded| Listed::without_hidden_values(subject.schema(), set, batch, graded, row);
                regraded.moved.push((listed(before), listed(after)));
            }
        }
        regraded
    }
}
