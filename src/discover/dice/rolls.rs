//! The even rolls that would scatter the values as widely as they are scattered.

use super::critical_hits::LEAST_DIVISOR;
use crate::tree::{Op, Tree, number, product, sum};
use research::quantile;
use std::ops::RangeInclusive;

/// The ends of a roll are this far apart.
const SPANS: RangeInclusive<i32> = 1..=100;
/// A roll that multiplies may be wider or narrower than the scatter by this share.
const WIDTH_TOLERANCE: f64 = 0.2;
/// The scatter is measured without this share of the values at each end, so that mistakes do not count.
const SHARE_TRIMMED: f64 = 0.04;
/// A wider scatter is taken to be this wide, so that it fits in an integer.
const WIDEST_SCATTER: f64 = 1e6;
/// Rolls in percent go in fives, or lie these distances from 100.
const SMALL_PERCENTAGES: [i32; 8] = [1, 2, 3, 4, 6, 7, 8, 12];
/// The rolls of games that count in bytes.
const BYTE_ROLLS: [Roll; 5] = [
    Roll::Times { low: 217, high: 255, out_of: 255.0 },
    Roll::Times { low: 224, high: 255, out_of: 256.0 },
    Roll::Times { low: 240, high: 255, out_of: 256.0 },
    Roll::Times { low: 224, high: 256, out_of: 256.0 },
    Roll::Times { low: 240, high: 272, out_of: 256.0 },
];

#[derive(Clone, Copy)]
pub enum RollKind {
    /// This includes having no roll.
    Multiplies,
    Adds,
}

#[derive(Clone, Copy)]
pub enum Roll {
    /// For a formula whose only draw is a critical hit.
    None,
    /// `x * random(low..high) / out_of`
    Times { low: i32, high: i32, out_of: f64 },
    /// `x + random(low..high)`
    Plus { low: i32, high: i32 },
}

impl Roll {
    pub fn applied_to(self, tree: Tree) -> Tree {
        match self {
            Self::None => tree,
            Self::Times { low, high, out_of } => {
                product([tree, Tree::leaf(Op::Roll(low, high)), number(1.0 / out_of)])
            }
            Self::Plus { low, high } => sum([tree, Tree::leaf(Op::Roll(low, high))]),
        }
    }

    /// What it multiplies by on average.
    pub fn mean_factor(self) -> f64 {
        match self {
            Self::Times { low, high, out_of } => f64::from(low + high) / 2.0 / out_of,
            Self::None | Self::Plus { .. } => 1.0,
        }
    }

    /// What it adds on average.
    pub fn mean_term(self) -> f64 {
        match self {
            Self::Plus { low, high } => f64::from(low + high) / 2.0,
            Self::None | Self::Times { .. } => 0.0,
        }
    }
}

/// Each usual roll of this kind that suits the scatter of the values seen around these predictions.
pub fn likely_rolls(kind: RollKind, predictions: &[f64], seen: &[f64]) -> Vec<Roll> {
    let rows = seen.iter().zip(predictions);
    match kind {
        RollKind::Multiplies => {
            // A value that was rounded down stands for one that is half a step higher.
            let ratios: Vec<f64> =
                rows.map(|(seen, predicted)| (seen + 0.5) / (predicted + 0.5).max(LEAST_DIVISOR)).collect();
            [vec![Roll::None], rolls_that_multiply(&ratios)].concat()
        }
        RollKind::Adds => {
            let errors: Vec<f64> = rows.map(|(seen, predicted)| seen - predicted).collect();
            rolls_that_add(&errors)
        }
    }
}

/// The lowest and the highest of evenly spread values, as judged from the bulk of them.
fn ends(values: &[f64]) -> (f64, f64) {
    let low = quantile(values, SHARE_TRIMMED);
    let high = quantile(values, 1.0 - SHARE_TRIMMED);
    let trimmed = (high - low) * SHARE_TRIMMED / (1.0 - 2.0 * SHARE_TRIMMED);
    (low - trimmed, high + trimmed)
}

fn rolls_that_multiply(ratios: &[f64]) -> Vec<Roll> {
    let (lowest, highest) = ends(ratios);
    let width_seen = (highest - lowest) / (highest + lowest);
    let suits_the_scatter = |roll: &Roll| {
        let &Roll::Times { low, high, .. } = roll else { return false };
        let width = f64::from(high - low + 1) / f64::from(high + low);
        SPANS.contains(&(high - low)) && (width_seen / width - 1.0).abs() < WIDTH_TOLERANCE
    };
    percent_rolls().into_iter().chain(BYTE_ROLLS).filter(suits_the_scatter).collect()
}

/// The rolls with round ends that start at 100%, end there, or lie evenly around it.
fn percent_rolls() -> Vec<Roll> {
    let percent = |low, high| Roll::Times { low, high, out_of: 100.0 };
    let mut rolls = Vec::new();
    for low in (0..=200).step_by(5) {
        for high in (0..=200).step_by(5) {
            if low == 100 || high == 100 || low + high == 200 {
                rolls.push(percent(low, high));
            }
        }
    }
    for by in SMALL_PERCENTAGES {
        rolls.extend([percent(100 - by, 100 + by), percent(100 - by, 100), percent(100, 100 + by)]);
    }
    rolls
}

/// The rolls of about the span seen that start at 0 or at 1, or lie evenly around 0.
fn rolls_that_add(errors: &[f64]) -> Vec<Roll> {
    let (lowest, highest) = ends(errors);
    let span_seen = (highest - lowest).round().min(WIDEST_SCATTER) as i32;
    let mut rolls = Vec::new();
    for span in (span_seen - 1..=span_seen + 1).filter(|span| SPANS.contains(span)) {
        rolls.push(Roll::Plus { low: 0, high: span });
        rolls.push(Roll::Plus { low: 1, high: 1 + span });
        if span % 2 == 0 {
            rolls.push(Roll::Plus { low: -span / 2, high: span / 2 });
        }
    }
    rolls
}
