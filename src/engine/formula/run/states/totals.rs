//! Adding one more term to running totals that lie close together, which needs no hashing.

use super::runner::Runner;
use super::table::States;
use super::weights::{Stop, Weights};
use crate::base::limits::STATES;
use crate::formula::lanes::fixed::Fixed;
use crate::formula::lanes::{Lanes, Limit};
use std::ops::Range;

/// Such a pair takes so little work that this many count as one operation.
const PAIRS_PER_OPERATION: u64 = 4;
const OVERHEAD: u64 = 20;

/// One case's totals and terms.
struct Case {
    totals: Range<usize>,
    terms: Range<usize>,
    /// The least sum, and how many places there are from it to the greatest.
    least: i64,
    places: usize,
    /// Where its places start among those of all cases.
    offset: usize,
}

fn ends(values: &[i64]) -> [i64; 2] {
    values.iter().fold([i64::MAX, i64::MIN], |[least, most], value| [least.min(*value), most.max(*value)])
}

/// The numerators of both over one denominator, with 0 for each term that `is_made` rules out.
fn numerators(totals: &Lanes, terms: &Lanes, is_made: &[i64]) -> Option<(Vec<i64>, Vec<i64>, i64)> {
    let both = Lanes::concat(&[totals, terms]);
    let fixed = both.fixed().filter(|fixed| both.faults.is_none() && fixed.bound <= Fixed::LIMIT / 2)?;
    let (totals, terms) = fixed.values.split_at(totals.len());
    Some((
        totals.to_vec(),
        terms.iter().zip(is_made).map(|(term, is_made)| term * is_made).collect(),
        fixed.denominator,
    ))
}

/// Each case's totals plus each of its stretch of the terms. None where the sums are not close together.
pub(super) fn dense_sums<W: Weights>(
    runner: &mut Runner,
    totals: &States<W>,
    terms: &States<W>,
    stretches: &[Range<usize>],
    is_made: &[i64],
) -> Result<Option<States<W>>, Stop> {
    let Some((left, right, denominator)) = numerators(&totals.columns[0], &terms.columns[0], is_made) else {
        return Ok(None);
    };
    let (starts, mut cases, mut pairs, mut offset) = (totals.starts(stretches.len()), Vec::new(), 0, 0_usize);
    for (own, terms) in starts.windows(2).zip(stretches) {
        let ([least, most], [least_term, most_term]) =
            (ends(&left[own[0]..own[1]]), ends(&right[terms.clone()]));
        let places = (most + most_term).abs_diff(least + least_term) as usize + 1;
        cases.push(Case {
            totals: own[0]..own[1],
            terms: terms.clone(),
            least: least + least_term,
            places,
            offset,
        });
        pairs += ((own[1] - own[0]) * terms.len()) as u64;
        offset = offset.saturating_add(places);
    }
    if offset as u64 > (4 * pairs).min(8 * STATES) || terms.weights.keys().is_some() {
        return Ok(None);
    }
    runner.spend(OVERHEAD + pairs / PAIRS_PER_OPERATION)?;

    let (left, right) = (&left, &right);
    let all_pairs = || {
        cases.iter().flat_map(|case| {
            let place = move |a: usize, b: usize| case.offset + (left[a] + right[b] - case.least) as usize;
            case.totals.clone().flat_map(move |a| case.terms.clone().map(move |b| (place(a, b), a, b)))
        })
    };
    let mut lanes = vec![u32::MAX; offset];
    all_pairs().for_each(|(place, ..)| lanes[place] = 0);
    let (mut sums, mut own_cases) = (Vec::new(), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        for (sum, lane) in
            (case.least..).zip(&mut lanes[case.offset..][..case.places]).filter(|(_, lane)| **lane == 0)
        {
            *lane = sums.len() as u32;
            sums.push(sum);
            own_cases.push(number as u32);
        }
    }
    if sums.len() as u64 > STATES {
        return Err(Stop::Past(Limit::States));
    }
    let products = all_pairs().map(|(place, a, b)| (lanes[place] as usize, a, b));
    let weights = W::sums_of_products(&totals.weights, &terms.weights, sums.len(), products)?;
    Ok(Some(States { cases: own_cases, columns: vec![Fixed::new(sums, denominator).into()], weights }))
}
