//! Whether a formula's misses may be mistakes in the readings, or show a rule that the formula lacks.

use crate::columns::Samples;
use crate::math::sorted;
use crate::polish::{Miss, misses};
use crate::shapes::inputs_and_differences;
use crate::tree::{Op, Tape, Tree, input};
use research::median;

/// At most this share of the readings may be put down to mistakes.
pub const MOST_MISTAKES: f64 = 0.06;
/// Where most values are the same, as under a cap, the others are what there is to explain. So the misses may also be
/// no more than this share of the values that differ from the median.
const MOST_MISTAKES_AMONG_VARIED_VALUES: f64 = 0.25;
/// Misses lie together if luck would put them so close less often than this.
const LEAST_CHANCE_OF_LUCK: f64 = 0.002;
/// Only this many misses are tested for that, since the work grows with the cube of their number.
const MOST_MISSES_TESTED: usize = 200;
/// A miss is near if it is off by fewer steps of the grid than this. One in this many being near is suspicious.
const NEAR_DISTANCE: f64 = 1.5;
const MISSES_PER_NEAR_MISS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissPattern {
    /// There are none, or they are few and scattered.
    Scattered,
    /// The same, but many are off by only one step, as a wrong rounding would leave them.
    ScatteredButNear,
    /// They lie together along this column, or if there is none, along a difference of two columns.
    Together {
        column: Option<usize>,
    },
    TooMany,
}

impl MissPattern {
    pub fn of_tree(tree: &Tree, samples: &Samples) -> Self {
        Self::of(&misses(tree, samples), samples)
    }

    pub fn of(misses: &[Miss], samples: &Samples) -> Self {
        if misses.len() as f64 > most_mistakes(samples) {
            return Self::TooMany;
        }
        if let Some(subject) = subject_they_gather_along(misses, samples) {
            let column = if let Op::Input(column) = subject.op { Some(column) } else { None };
            return Self::Together { column };
        }
        let near = misses.iter().filter(|miss| miss.distance < NEAR_DISTANCE).count();
        if near > 0 && MISSES_PER_NEAR_MISS * near >= misses.len() {
            Self::ScatteredButNear
        } else {
            Self::Scattered
        }
    }

    pub fn may_be_mistakes(self) -> bool {
        matches!(self, Self::Scattered | Self::ScatteredButNear)
    }
}

fn most_mistakes(samples: &Samples) -> f64 {
    let middle = median(&samples.seen);
    let varied = samples.seen.iter().filter(|seen| **seen != middle).count();
    (MOST_MISTAKES * samples.len() as f64).min(MOST_MISTAKES_AMONG_VARIED_VALUES * varied as f64)
}

/// The first input, or difference of inputs, along which the misses lie closer together than luck would put them.
fn subject_they_gather_along(misses: &[Miss], samples: &Samples) -> Option<Tree> {
    let rows: Vec<usize> = misses.iter().map(|miss| miss.row).take(MOST_MISSES_TESTED).collect();
    let mut subjects = inputs_and_differences(samples);
    subjects.extend(samples.choice_columns().into_iter().map(|(column, _)| input(column)));
    // Each subject is another chance for luck.
    let chances = subjects.len() as f64;
    let mut tape = Tape::default();
    subjects.into_iter().find(|subject| {
        chance_of_gathering(tape.evaluate(subject, samples), &rows) * chances < LEAST_CHANCE_OF_LUCK
    })
}

/// An upper bound on the chance that luck puts the missed rows as close together in these values as they are.
fn chance_of_gathering(values: &[f64], missed_rows: &[usize]) -> f64 {
    let missed: Vec<f64> = missed_rows.iter().map(|row| values[*row]).collect();
    let missed = sorted(&missed);
    let values = sorted(values);
    let mut least = 1.0_f64;
    for first in 0..missed.len() {
        for last in first + 1..missed.len() {
            let rows_in_stretch = values.partition_point(|value| *value <= missed[last])
                - values.partition_point(|value| *value < missed[first]);
            // This bounds the hypergeometric chance that so many of the misses fall in one stretch of so few rows.
            let chance_of_one_more = |taken: usize| {
                (missed.len() - taken) as f64 / (taken + 1) as f64 * (rows_in_stretch - taken) as f64
                    / (values.len() - taken) as f64
            };
            let chance_here: f64 = (0..=last - first).map(chance_of_one_more).product();
            let is_at_an_end = missed[first] == values[0] || missed[last] == values[values.len() - 1];
            let such_stretches =
                if is_at_an_end { 2.0 } else { 2.0 * values.len() as f64 / rows_in_stretch as f64 };
            least = least.min(chance_here * such_stretches);
        }
    }
    least
}
