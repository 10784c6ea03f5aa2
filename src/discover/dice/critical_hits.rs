//! Critical hits, which show as a second cluster in the ratios of seen to predicted.

use crate::math::sorted;
use crate::tree::{Op, Tree, number, product};
use research::plain_numbers::plainest_between;
use research::{median, quantile};

/// This stands in for a divisor of 0 or less.
pub const LEAST_DIVISOR: f64 = 1e-9;
/// A cluster has at least this many rows, and at least one in this many of them all.
const FEWEST_IN_A_CLUSTER: usize = 4;
const ROWS_PER_ROW_OF_A_CLUSTER: usize = 60;
/// The gap between the clusters must be wider than this, and than this share of the narrower cluster's middle half.
const LEAST_GAP: f64 = 0.04;
const LEAST_GAP_OVER_SPREAD: f64 = 0.7;
/// The multiplier is the plainest number between these shares of the one measured.
const LEAST_MULTIPLIER: f64 = 0.975;
const MOST_MULTIPLIER: f64 = 1.025;
/// The chance is the plainest number within this many standard errors of the share seen.
const STANDARD_ERRORS: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct CriticalHit {
    multiplier: f64,
    chance: f64,
    /// A row whose ratio of seen to predicted is above this was a critical hit.
    highest_ordinary_ratio: f64,
}

impl CriticalHit {
    /// None unless the ratios fall into two clusters.
    pub fn find(predictions: &[f64], seen: &[f64]) -> Option<Self> {
        let ratios: Vec<f64> =
            seen.iter().zip(predictions).map(|(seen, predicted)| ratio(*seen, *predicted)).collect();
        let ratios = sorted(&ratios);
        let (ordinary, critical) = ratios.split_at(start_of_second_cluster(&ratios)?);
        let count = ratios.len() as f64;
        let multiplier = median(critical) / median(ordinary).max(LEAST_DIVISOR);
        let share = critical.len() as f64 / count;
        let reach = STANDARD_ERRORS * (share * (1.0 - share) / count).sqrt();
        Some(Self {
            multiplier: plainest_between(multiplier * LEAST_MULTIPLIER, multiplier * MOST_MULTIPLIER),
            // The chance stays at least halfway from 0 and from 1.
            chance: plainest_between(
                (share - reach).max(share / 2.0),
                (share + reach).min(share.midpoint(1.0)),
            ),
            highest_ordinary_ratio: quantile(&ratios, 1.0 - share - 0.5 / count),
        })
    }

    /// The values seen, with the critical hits scaled back down.
    pub fn taken_out_of(self, predictions: &[f64], seen: &[f64]) -> Vec<f64> {
        let ordinary = |(seen, predicted): (&f64, &f64)| {
            if ratio(*seen, *predicted) > self.highest_ordinary_ratio {
                seen / self.multiplier
            } else {
                *seen
            }
        };
        seen.iter().zip(predictions).map(ordinary).collect()
    }

    pub fn applied_to(self, tree: Tree) -> Tree {
        product([tree, Tree::new(Op::Happens(self.chance), [number(1.0), number(self.multiplier)])])
    }
}

fn ratio(seen: f64, predicted: f64) -> f64 {
    seen / predicted.max(LEAST_DIVISOR)
}

/// The index at the widest gap in the sorted ratios, if that gap is wide enough.
fn start_of_second_cluster(ratios: &[f64]) -> Option<usize> {
    let fewest = (ratios.len() / ROWS_PER_ROW_OF_A_CLUSTER).max(FEWEST_IN_A_CLUSTER);
    // A gap is measured past one ratio on each side, so that a stray ratio in the middle does not hide it.
    let gap_at = |index: &usize| ratios[*index + 1] - ratios[*index - 2];
    let index = (fewest..ratios.len() - fewest).max_by(|a, b| gap_at(a).total_cmp(&gap_at(b)))?;
    let spread = |cluster: &[f64]| quantile(cluster, 0.75) - quantile(cluster, 0.25);
    let narrower_spread = spread(&ratios[..index]).min(spread(&ratios[index..]));
    let gap = gap_at(&index);
    (gap > LEAST_GAP && gap > LEAST_GAP_OVER_SPREAD * narrower_spread).then_some(index)
}
