//! Adds one more value to running totals that lie close together, as those of dice do. Equal sums can then be
//! found in an array that has a slot for each possible sum, with no hashing.

use super::runner::StageRunner;
use super::table::States;
use super::weights::{Product, Stop, Weights};
use crate::base::limits::MAX_STATES;
use crate::formula::lanes::{Fixed, Lanes, Limit};
use std::ops::Range;

/// A pair of a total and a value takes so little work here that this many count as one operation.
const PAIRS_PER_OPERATION: u64 = 4;
/// What it costs to start, in operations.
const STARTING_COST: u64 = 20;
/// Sums that need more slots than this for each pair, or more than `MOST_SLOTS` in all, are not close together.
const MOST_SLOTS_PER_PAIR: u64 = 4;
const MOST_SLOTS: u64 = 8 * MAX_STATES;

/// The totals and the values as numerators over one denominator.
struct Numerators {
    totals: Vec<i64>,
    values: Vec<i64>,
    denominator: i64,
}

impl Numerators {
    /// A value that is not real counts as 0. None if there are faults, or if the sums might not fit.
    fn new(totals: &Lanes, values: &Lanes, is_real: &[i64]) -> Option<Self> {
        let both = Lanes::concat(&[totals, values]);
        let fixed = both.fixed()?;
        if both.faults.is_some() || fixed.bound > Fixed::LIMIT / 2 {
            return None;
        }
        let (totals, values) = fixed.numerators.split_at(totals.len());
        Some(Self {
            totals: totals.to_vec(),
            values: values.iter().zip(is_real).map(|(value, is_real)| value * is_real).collect(),
            denominator: fixed.denominator,
        })
    }
}

/// One case's lanes among the totals and the values, and its slots in the array.
struct Case {
    totals: Range<usize>,
    values: Range<usize>,
    least_sum: i64,
    /// There is one for each whole number from the least sum to the greatest.
    slots: Range<usize>,
}

/// Where all the cases have their slots.
struct Layout {
    cases: Vec<Case>,
    slot_count: usize,
    pair_count: u64,
}

impl Layout {
    /// None if the sums are not close together.
    fn new(numerators: &Numerators, total_starts: &[usize], value_ranges: &[Range<usize>]) -> Option<Self> {
        let mut cases = Vec::new();
        let mut slot_count: u64 = 0;
        let mut pair_count = 0;
        for (case, values) in value_ranges.iter().enumerate() {
            let totals = total_starts[case]..total_starts[case + 1];
            let (least_total, greatest_total) = least_and_greatest(&numerators.totals[totals.clone()]);
            let (least_value, greatest_value) = least_and_greatest(&numerators.values[values.clone()]);
            let least_sum = least_total + least_value;
            let first_slot = slot_count;
            slot_count += (greatest_total + greatest_value).abs_diff(least_sum) + 1;
            if slot_count > MOST_SLOTS {
                return None;
            }
            pair_count += totals.len() as u64 * values.len() as u64;
            cases.push(Case {
                totals,
                values: values.clone(),
                least_sum,
                slots: first_slot as usize..slot_count as usize,
            });
        }
        if slot_count > MOST_SLOTS_PER_PAIR * pair_count {
            return None;
        }
        Some(Self { cases, slot_count: slot_count as usize, pair_count })
    }

    /// Every pair of a total and a value of one case, with the slot of their sum in place of a lane.
    fn products_by_slot(&self, numerators: &Numerators) -> impl Iterator<Item = Product> {
        let totals = &numerators.totals;
        let values = &numerators.values;
        self.cases.iter().flat_map(move |case| {
            let product = move |left: usize, right: usize| {
                let slot = case.slots.start + (totals[left] + values[right] - case.least_sum) as usize;
                Product { sum: slot, left, right }
            };
            case.totals
                .clone()
                .flat_map(move |left| case.values.clone().map(move |right| product(left, right)))
        })
    }
}

fn least_and_greatest(numbers: &[i64]) -> (i64, i64) {
    numbers
        .iter()
        .fold((i64::MAX, i64::MIN), |(least, greatest), number| (least.min(*number), greatest.max(*number)))
}

/// The states that come of adding each case's range of the values to each of its totals. None if the sums are not
/// close together, or cannot be merged by their size alone.
pub(super) fn dense_sums<W: Weights>(
    runner: &mut StageRunner,
    totals: &States<W>,
    values: &States<W>,
    value_ranges: &[Range<usize>],
    is_real: &[i64],
) -> Result<Option<States<W>>, Stop> {
    const UNUSED: u32 = u32::MAX;
    const USED: u32 = 0;

    let Some(numerators) = Numerators::new(&totals.columns[0], &values.columns[0], is_real) else {
        return Ok(None);
    };
    let total_starts = totals.case_starts(value_ranges.len());
    let Some(layout) = Layout::new(&numerators, &total_starts, value_ranges) else { return Ok(None) };
    if values.weights.merge_keys().is_some() {
        return Ok(None);
    }
    runner.spend(STARTING_COST + layout.pair_count / PAIRS_PER_OPERATION)?;

    // The slots that some sum falls in are marked first. Each of them is then given a lane.
    let mut lane_of_slot = vec![UNUSED; layout.slot_count];
    layout.products_by_slot(&numerators).for_each(|product| lane_of_slot[product.sum] = USED);
    let mut sums = Vec::new();
    let mut cases = Vec::new();
    for (index, case) in layout.cases.iter().enumerate() {
        for (sum, lane) in (case.least_sum..).zip(&mut lane_of_slot[case.slots.clone()]) {
            if *lane == USED {
                *lane = sums.len() as u32;
                sums.push(sum);
                cases.push(index as u32);
            }
        }
    }
    if sums.len() as u64 > MAX_STATES {
        return Err(Stop::OverLimit(Limit::States));
    }
    let products = layout
        .products_by_slot(&numerators)
        .map(|product| Product { sum: lane_of_slot[product.sum] as usize, ..product });
    let weights = W::sums_of_products(&totals.weights, &values.weights, sums.len(), products)?;
    Ok(Some(States { cases, columns: vec![Fixed::new(sums, numerators.denominator).into()], weights }))
}
