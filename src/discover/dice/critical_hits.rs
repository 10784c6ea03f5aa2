//! Critical hits, which show as a second cluster in the ratios of seen to predicted.

use crate::math::sorted;
use research::{median, quantile};

/// This stands in for a divisor of 0 or less.
const LEAST_DIVISOR: f64 = 1e-9;
/// A cluster has at least this many rows, and at least one in this many of them all.
const FEWEST_IN_A_CLUSTER: usize = 4;
const ROWS_PER_ROW_OF_A_CLUSTER: usize = 60;
/// The gap between the clusters must be wider than this, and than this share of the narrower cluster's middle half.
const LEAST_GAP: f64 = 0.04;
const LEAST_GAP_OVER_SPREAD: f64 = 0.7;

/// Whether each row is a critical hit. None unless the ratios fall into two clusters.
pub fn critical_hits(predictions: &[f64], seen: &[f64]) -> Option<Vec<bool>> {
    let ratios = || seen.iter().zip(predictions).map(|(seen, predicted)| seen / predicted.max(LEAST_DIVISOR));
    // Among small values, a roll that adds can fill the gap between the clusters.
    let middle = median(predictions);
    let of_large_values: Vec<f64> = ratios()
        .zip(predictions)
        .filter(|(_, predicted)| **predicted >= middle)
        .map(|(ratio, _)| ratio)
        .collect();
    let of_large_values = sorted(&of_large_values);
    let start = start_of_second_cluster(&of_large_values)?;
    let highest_ordinary = of_large_values[start - 2].midpoint(of_large_values[start + 1]);
    Some(ratios().map(|ratio| ratio > highest_ordinary).collect())
}

/// The index at the widest gap in the sorted ratios, if that gap is wide enough.
fn start_of_second_cluster(ratios: &[f64]) -> Option<usize> {
    let fewest = (ratios.len() / ROWS_PER_ROW_OF_A_CLUSTER).max(FEWEST_IN_A_CLUSTER);
    // A gap is measured past one ratio on each side, so that a stray ratio in the middle does not hide it.
    let gap_at = |index: &usize| ratios[*index + 1] - ratios[*index - 2];
    let index =
        (fewest..ratios.len().saturating_sub(fewest)).max_by(|a, b| gap_at(a).total_cmp(&gap_at(b)))?;
    let spread = |cluster: &[f64]| quantile(cluster, 0.75) - quantile(cluster, 0.25);
    let narrower_spread = spread(&ratios[..index]).min(spread(&ratios[index..]));
    let gap = gap_at(&index);
    (gap > LEAST_GAP && gap > LEAST_GAP_OVER_SPREAD * narrower_spread).then_some(index)
}
