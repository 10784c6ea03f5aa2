//! Readings that tell versions apart.

use super::trials::Theory;
use super::trials::{Prospect, Trials, choose};
use engine::base::problem::Problem;
use engine::schema::{Output, Schema};
use project::calculator::{Possible, Prediction, Predictor};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

const SHORTLIST: usize = 2000;

/// Two versions, by index, the earlier first.
pub(super) type Pair = (usize, usize);

/// After n tries, the likelier version is the wrong one with a chance of at most `overlap ^ n / 2`. This is
/// `n * -ln(overlap)` where that is 1 in 100.
const SURENESS: f64 = 3.912;
/// How much less a reading is worth whose predictions differ by no more than the tolerance.
const WITHIN_TOLERANCE: f64 = 0.8;
/// Overlaps nearer to 1 than this differ from it only by rounding.
const LEAST_GAP: f64 = 1e-12;

/// Bhattacharyya's coefficient: 1 for the same odds, 0 where no value is in both. None unless both give odds.
fn overlap(first: &Prediction, second: &Prediction) -> Option<f64> {
    let (first_chances, second_chances) = (first.odds()?, second.odds()?);
    let shared = |(value, chance): (_, &f64)| Some((chance * second_chances[second.position(value)?]).sqrt());
    Some(first.values.iter().zip(first_chances).filter_map(shared).sum())
}

/// How surely one reading would tell these predictions apart: fully where no value is in both and the
/// gap is past the tolerance.
fn separation_by(output: &Output, first: &Prediction, second: &Prediction) -> f64 {
    let (own, others) = (&first.values, &second.values);
    let shared = || own.iter().filter(|value| second.position(value).is_some()).count() as f64;
    let gap =
        1.0 - overlap(first, second).unwrap_or_else(|| 2.0 * shared() / (own.len() + others.len()) as f64);
    if gap < LEAST_GAP {
        return 0.0;
    }
    let is_clear = output.field.kind.is_text() || !output.tolerance.allows(&own[0], None, &others[0]);
    if is_clear { gap } else { WITHIN_TOLERANCE * gap }
}

fn answered<'a>(
    first: &'a [Possible],
    second: &'a [Possible],
) -> impl Iterator<Item = (usize, &'a Prediction, &'a Prediction)> {
    let both = |(output, (first, second)): (usize, (&'a Possible, &'a Possible))| {
        Some((output, first.as_ref().ok()?, second.as_ref().ok()?))
    };
    first.iter().zip(second).enumerate().filter_map(both)
}

fn separation(schema: &Schema, first: &[Possible], second: &[Possible]) -> f64 {
    answered(first, second)
        .map(|(output, first, second)| separation_by(&schema.outputs[output], first, second))
        .fold(0.0, f64::max)
}

/// About how often a reading must be tried to tell apart all the versions whose odds differ on it. None if
/// once is enough. The predictions are by version, then output.
pub(super) fn tries_needed(predictions: &[Vec<Possible>]) -> Option<u64> {
    let of_pair = |first: &[Possible], second: &[Possible]| {
        let least = answered(first, second)
            .filter_map(|(_, first, second)| overlap(first, second))
            .reduce(f64::min)?;
        (least < 1.0 - LEAST_GAP).then(|| (SURENESS / -libm::log(least)).ceil() as u64)
    };
    let pairs = predictions
        .iter()
        .enumerate()
        .flat_map(|(index, second)| predictions[..index].iter().map(move |first| (first, second)));
    let tries =
        pairs.filter_map(|(first, second)| of_pair(first, second)).max().filter(|tries| *tries > 1)?;
    let place = 10_u64.pow(tries.ilog10().saturating_sub(1));
    Some((tries + place / 2) / place * place)
}

pub(super) fn separating(
    schema: &Arc<Schema>,
    versions: &[Theory],
    trials: &Trials,
) -> Result<Vec<Prospect<Pair>>, Problem> {
    let batches = || trials.batch_numbers().map(|number| Ok(trials.batch(number)));
    let predictors: Vec<Predictor> = versions
        .iter()
        .map(|own| Predictor::new(own.version, schema, batches()))
        .collect::<Result<_, _>>()?;
    let pairs: Vec<Pair> =
        (0..versions.len()).flat_map(|second| (0..second).map(move |first| (first, second))).collect();
    let of_batch = |number| {
        let (columns, count) = trials.batch(number);
        // By version, then row, then output.
        let predictions = predictors
            .iter()
            .zip(versions)
            .map(|(predictor, own)| predictor.all_possible(number, &own.filled(&columns, count), count))
            .collect::<Result<Vec<_>, _>>()?;
        let prospect = |row: usize| {
            let strengths = pairs
                .iter()
                .map(|&(a, b)| ((a, b), separation(schema, &predictions[a][row], &predictions[b][row])));
            trials.prospect(&columns, row, strengths.filter(|(_, strength)| *strength > 0.0).collect())
        };
        Ok(choose((0..count).filter_map(prospect).collect(), 8, SHORTLIST))
    };
    let shortlists: Vec<Vec<_>> =
        trials.batch_numbers().into_par_iter().map(of_batch).collect::<Result<_, Problem>>()?;
    Ok(shortlists.into_iter().flatten().collect())
}

/// Groups within which no pair is separated, so that every pair that is not lies in one of them.
pub(super) fn inseparable_groups(versions: usize, separated: &BTreeSet<Pair>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (first, second) in
        (0..versions).flat_map(|first| (first + 1..versions).map(move |second| (first, second)))
    {
        if separated.contains(&(first, second))
            || groups.iter().any(|group| group.contains(&first) && group.contains(&second))
        {
            continue;
        }
        let mut group = vec![first, second];
        for other in second + 1..versions {
            if group.iter().all(|member| !separated.contains(&(*member, other))) {
                group.push(other);
            }
        }
        groups.push(group);
    }
    groups
}
