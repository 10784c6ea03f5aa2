//! Trying every candidate of a component, and dropping each as soon as it cannot win.

use super::leaders::Leaders;
use crate::fit::scoring::{COST_OF_A_MISS, Component, Cost, Scores};
use crate::fit::space::Candidates;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Candidates are scored in batches that take this much of the budget.
const BATCH_CHARGE: u64 = 2048;
/// Few candidates can be out before nearly as many values have been scored as the best one misses. So none is looked
/// for until the values scored are one in this many of those misses.
const MISSES_PER_VALUE_SCORED: u64 = 4;

/// `known_cost` is a cost that some candidate has. Only candidates that are worse than another are dropped, so the
/// result is the same in whatever order the threads run.
pub fn search(component: &Component, known_cost: Cost, ties: usize) -> Leaders {
    let size = component.size();
    let charge = component.per_candidate.charge;
    let batch_size = BATCH_CHARGE.div_ceil(charge);
    let cost_to_match = AtomicU64::new(known_cost);
    let try_batch = |mut leaders: Leaders, batch: u64| {
        let candidates = numbered(component, batch * batch_size..size.min((batch + 1) * batch_size));
        let batch_charge = candidates.count as u64 * charge;
        if let Some((survivors, costs)) = survivors(component, candidates, &cost_to_match) {
            leaders.offer(component, &survivors, &costs);
            cost_to_match.fetch_min(leaders.cost, Relaxed);
        }
        component.progress.advance(batch_charge);
        leaders
    };
    let merged = |mut leaders: Leaders, more: Leaders| {
        leaders.merge(more);
        leaders
    };
    (0..size.div_ceil(batch_size))
        .into_par_iter()
        .take_any_while(|_| !component.progress.is_interrupted())
        .fold(|| Leaders::new(ties), try_batch)
        .reduce(|| Leaders::new(ties), merged)
}

/// The candidates with these numbers. They are numbered like a counter, in which the last axis changes fastest.
fn numbered(component: &Component, numbers: Range<u64>) -> Candidates {
    let count = (numbers.end - numbers.start) as usize;
    let mut settings = vec![Vec::new(); component.axes.len()];
    let mut run_length = 1;
    for (axis, column) in component.axes.iter().zip(&mut settings).rev() {
        *column = counter_column(numbers.start, count, axis.setting_count(), run_length);
        run_length *= axis.setting_count();
    }
    Candidates { settings, count }
}

/// One axis's settings for `count` candidates from number `first` on, where `run_length` candidates in a row share
/// each setting. If they all share one, the column is that single setting, so what depends on it is computed once.
fn counter_column(first: u64, count: usize, setting_count: u64, run_length: u64) -> Vec<u64> {
    let mut setting = first / run_length % setting_count;
    let mut left_in_run = run_length - first % run_length;
    if left_in_run >= count as u64 {
        return vec![setting];
    }
    let mut column = Vec::with_capacity(count);
    while column.len() < count {
        let missing = count - column.len();
        if run_length == 1 {
            column.extend((setting..setting_count).take(missing));
            setting = 0;
        } else {
            column.resize(column.len() + left_in_run.min(missing as u64) as usize, setting);
            setting = (setting + 1) % setting_count;
            left_in_run = run_length;
        }
    }
    column
}

/// The candidates that cost no more than `cost_to_match`, perhaps with some others, and their costs.
/// None if no candidate is left, or after Ctrl-C.
fn survivors(
    component: &Component,
    mut candidates: Candidates,
    cost_to_match: &AtomicU64,
) -> Option<(Candidates, Vec<Cost>)> {
    let mut loaded = component.load(&candidates);
    let mut scores = Scores::costs_only(candidates.count);
    let mut values_scored = 0;
    for unit in &component.units {
        unit.score(component.space, component.progress, &candidates, &loaded, &mut scores);
        if component.progress.is_interrupted() {
            return None;
        }
        values_scored += unit.source.weight;
        let most = cost_to_match.load(Relaxed);
        if values_scored * MISSES_PER_VALUE_SCORED < most / COST_OF_A_MISS {
            continue;
        }
        let alive = scores.costs.iter().filter(|cost| **cost <= most).count();
        if alive == 0 {
            return None;
        }
        // Loading the columns again takes time, so it waits until half of the candidates are out.
        if alive <= candidates.count / 2 {
            let lanes: Vec<usize> =
                (0..candidates.count).filter(|lane| scores.costs[*lane] <= most).collect();
            candidates.keep_only(&lanes);
            scores.costs.retain(|cost| *cost <= most);
            loaded = component.load(&candidates);
        }
    }
    Some((candidates, scores.costs))
}
