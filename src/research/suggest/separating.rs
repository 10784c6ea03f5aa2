//! Readings that tell versions apart.

use super::trials::{Prospect, Trials, choose};
use crate::base::problem::Problem;
use crate::calculator::{Possible, Predictor};
use crate::schema::Schema;
use crate::versions::ReadyVersion;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

const SHORTLIST: usize = 2000;

/// Two versions, by index, the earlier first.
pub(super) type Pair = (usize, usize);

/// How surely one reading would tell these predictions apart: fully where no value is in both and the
/// gap is past the tolerance.
fn separation(schema: &Schema, first: &[Possible], second: &[Possible]) -> f64 {
    let of_output =
        |(output, (first, second)): (&crate::schema::Output, (&Possible, &Possible))| match (first, second) {
            (Ok(first), Ok(second)) if first != second => {
                let shared = first.iter().filter(|value| second.binary_search(value).is_ok()).count() as f64;
                let is_clear = (&first[0] - &second[0]).abs() > output.tolerance.around(&first[0]);
                (1.0 - 2.0 * shared / (first.len() + second.len()) as f64) * if is_clear { 1.0 } else { 0.8 }
            }
            _ => 0.0,
        };
    schema.outputs.iter().zip(first.iter().zip(second)).map(of_output).fold(0.0, f64::max)
}

pub(super) fn separating(
    schema: &Arc<Schema>,
    versions: &[&ReadyVersion],
    trials: &Trials,
) -> Result<Vec<Prospect<Pair>>, Problem> {
    let batches = || trials.batch_numbers().map(|number| Ok(trials.batch(number)));
    let predictors: Vec<Predictor> = versions
        .iter()
        .map(|version| Predictor::new(version, schema, batches()))
        .collect::<Result<_, _>>()?;
    let pairs: Vec<Pair> =
        (0..versions.len()).flat_map(|second| (0..second).map(move |first| (first, second))).collect();
    let of_batch = |number| {
        let (columns, count) = trials.batch(number);
        // By version, then row, then output.
        let predictions = predictors
            .iter()
            .map(|predictor| predictor.all_possible(number, &columns, count))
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
