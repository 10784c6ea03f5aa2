//! Finds readings that tell versions apart.

use super::candidates::Candidates;
use super::choosing::{UsefulReading, choose};
use super::solved_version::SolvedVersion;
use engine::base::problem::Problem;
use engine::schema::{Output, Schema};
use project::calculator::{Possible, Prediction, Predictor};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Each batch of candidates passes on only its best readings, from this few to this many.
const FEWEST_KEPT_PER_BATCH: usize = 8;
const MOST_KEPT_PER_BATCH: usize = 2000;

/// After n tries, the version that fits them better is the wrong one with a chance of at most `overlap ^ n / 2`. That
/// chance is 1 in 100 when `n * -ln(overlap)` is this, which is ln(50).
const EVIDENCE_NEEDED: f64 = 3.912;
/// What a reading is worth if its predictions differ by no more than the tolerance, as a share of its full worth.
const WORTH_WITHIN_TOLERANCE: f64 = 0.8;
/// An overlap that is nearer to 1 than this differs from 1 only by the error of floats.
const LEAST_GAP: f64 = 1e-12;

/// Two versions, by index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VersionPair {
    earlier: usize,
    later: usize,
}

fn all_pairs(version_count: usize) -> impl Iterator<Item = VersionPair> {
    (0..version_count).flat_map(|later| (0..later).map(move |earlier| VersionPair { earlier, later }))
}

/// Bhattacharyya's coefficient, which is 1 for the same odds and 0 where no value is possible under both. None unless
/// both predictions have odds.
fn overlap_of_odds(first: &Prediction, second: &Prediction) -> Option<f64> {
    let first_chances = first.odds()?;
    let second_chances = second.odds()?;
    let term = |(value, chance): (_, &f64)| Some((chance * second_chances[second.position(value)?]).sqrt());
    Some(first.values.iter().zip(first_chances).filter_map(term).sum())
}

/// The share of the possible values that both predictions have.
fn overlap_of_values(first: &Prediction, second: &Prediction) -> f64 {
    let shared = first.values.iter().filter(|value| second.position(value).is_some()).count();
    2.0 * shared as f64 / (first.values.len() + second.values.len()) as f64
}

/// How surely one reading of this output would tell the predictions apart, from 0 to 1. It is 1 where no value is
/// possible under both, and they differ by more than the tolerance.
fn separation_by_output(output: &Output, first: &Prediction, second: &Prediction) -> f64 {
    let gap = 1.0 - overlap_of_odds(first, second).unwrap_or_else(|| overlap_of_values(first, second));
    if gap < LEAST_GAP {
        return 0.0;
    }
    let is_within_tolerance =
        !output.field.kind.is_text() && output.tolerance.allows(&first.values[0], None, &second.values[0]);
    if is_within_tolerance { WORTH_WITHIN_TOLERANCE * gap } else { gap }
}

/// How surely the best output would tell two versions apart. Each has a prediction for each output.
fn separation(schema: &Schema, first: &[Possible], second: &[Possible]) -> f64 {
    let mut best = 0.0_f64;
    for (output, predictions) in schema.outputs.iter().zip(first.iter().zip(second)) {
        if let (Ok(first), Ok(second)) = predictions {
            best = best.max(separation_by_output(output, first, second));
        }
    }
    best
}

/// How often a reading must be tried to tell two versions apart by the odds of its best output. None if no output's
/// odds differ.
fn tries_for_pair(first: &[Possible], second: &[Possible]) -> Option<u64> {
    let outputs = first.iter().zip(second);
    let overlaps =
        outputs.filter_map(|(first, second)| overlap_of_odds(first.as_ref().ok()?, second.as_ref().ok()?));
    let least_overlap = overlaps.reduce(f64::min)?;
    (least_overlap < 1.0 - LEAST_GAP).then(|| (EVIDENCE_NEEDED / -libm::log(least_overlap)).ceil() as u64)
}

/// About how often a reading must be tried to tell apart all the versions whose odds differ on it. None if once is
/// enough. The predictions are by version, and then by output.
pub(super) fn tries_needed(predictions: &[Vec<Possible>]) -> Option<u64> {
    let pairs = all_pairs(predictions.len());
    let tries = pairs
        .filter_map(|pair| tries_for_pair(&predictions[pair.earlier], &predictions[pair.later]))
        .max()?;
    (tries > 1).then(|| rounded_to_two_digits(tries))
}

fn rounded_to_two_digits(count: u64) -> u64 {
    let unit = 10_u64.pow(count.ilog10().saturating_sub(1));
    (count + unit / 2) / unit * unit
}

/// The best candidates for telling the versions apart, each with the pairs that it separates.
pub(super) fn separating_readings(
    schema: &Arc<Schema>,
    versions: &[SolvedVersion],
    candidates: &Candidates,
) -> Result<Vec<UsefulReading<VersionPair>>, Problem> {
    let mut predictors = Vec::new();
    for solved in versions {
        let batches = candidates.batch_numbers().map(|number| Ok(candidates.batch(number)));
        predictors.push(Predictor::new(solved.version, schema, batches)?);
    }
    let best_in_batch = |number: usize| {
        let (columns, count) = candidates.batch(number);
        // These are by version, then by row, and then by output.
        let mut predictions = Vec::new();
        for (predictor, solved) in predictors.iter().zip(versions) {
            predictions.push(predictor.predict(number, &solved.with_unknowns(&columns, count), count)?);
        }
        let useful = (0..count).filter_map(|row| {
            candidates.if_useful(&columns, row, pairs_separated(schema, &predictions, row))
        });
        Ok(choose(useful.collect(), FEWEST_KEPT_PER_BATCH, MOST_KEPT_PER_BATCH))
    };
    let by_batch: Vec<Vec<_>> =
        candidates.batch_numbers().into_par_iter().map(best_in_batch).collect::<Result<_, Problem>>()?;
    Ok(by_batch.into_iter().flatten().collect())
}

/// The pairs of versions that the reading in this row tells apart, each with how surely it does.
fn pairs_separated(
    schema: &Schema,
    predictions: &[Vec<Vec<Possible>>],
    row: usize,
) -> Vec<(VersionPair, f64)> {
    let mut separated = Vec::new();
    for pair in all_pairs(predictions.len()) {
        let strength = separation(schema, &predictions[pair.earlier][row], &predictions[pair.later][row]);
        if strength > 0.0 {
            separated.push((pair, strength));
        }
    }
    separated
}

/// Groups of versions in which no two are `separated`. Every pair that is not separated lies in some group.
pub(super) fn inseparable_groups(version_count: usize, separated: &BTreeSet<VersionPair>) -> Vec<Vec<usize>> {
    let are_separated = |earlier: usize, later: usize| separated.contains(&VersionPair { earlier, later });
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for first in 0..version_count {
        for second in first + 1..version_count {
            let are_grouped = |group: &Vec<usize>| group.contains(&first) && group.contains(&second);
            if are_separated(first, second) || groups.iter().any(are_grouped) {
                continue;
            }
            let mut group = vec![first, second];
            for later in second + 1..version_count {
                if !group.iter().any(|member| are_separated(*member, later)) {
                    group.push(later);
                }
            }
            groups.push(group);
        }
    }
    groups
}
