//! Searching a component that is too large to try whole.
//!
//! Far from the answer, nearly every candidate misses every value. So the search follows the size of the errors,
//! while the leaders are kept by their true cost.

use super::evolution::{Breeding, evolve};
use super::leaders::Leaders;
use super::local::{Move, Objective, polish, polish_the_best};
use super::searcher::Searcher;
use super::valleys::walk_valleys;
use crate::fit::scoring::{COST_OF_A_MISS, Component};
use crate::fit::space::Candidate;
use rayon::prelude::*;
use std::cmp::Ordering;

/// This is fixed, so that the result does not depend on the number of threads.
const STARTS_PER_ROUND: u64 = 4;
/// A near miss is easy to find again and again, so it takes this many fresh starts to settle for one.
const CONFIRMATIONS: u64 = 16;
/// One part in this many of the budget is kept for the valleys and the last polish.
const PARTS_FOR_ONE_KEPT_BACK: u64 = 8;
/// One start may take one part in this many of the budget, or the amount below if that is more.
const PARTS_FOR_ONE_START: u64 = 16;
const AMPLE_BUDGET_FOR_A_START: u64 = 50_000;
/// A round that scores fewer candidates than this shows that the budget is as good as spent.
const FEWEST_IN_A_ROUND: u64 = 32;
/// This keeps the starts of one seed apart from those of the next.
const SEED_SPACING: u64 = 1_000_003;
/// The chance that an axis of a first member is like the best so far, or like the formula as written.
const LIKENESS_TO_THE_BEST: f64 = 0.7;
const LIKENESS_TO_THE_START: f64 = 0.5;
const NO_LIKENESS: f64 = 0.0;
/// A quick search goes on to evolution if more than one in this many values still miss.
const VALUES_PER_TOLERATED_MISS: u64 = 10;

/// Finds a good candidate cheaply, so that a complete search can drop most others at once.
pub fn quick_search(component: &Component, budget: u64, ties: usize) -> Leaders {
    let mut searcher = Searcher::new(component, 0, budget, Leaders::new(ties));
    let Some(start) = searcher.score_one(component.start()) else { return searcher.leaders };
    let polished = polish(&mut searcher, start, Objective::SmallErrors, Move::Single);
    let value_count: u64 = component.units.iter().map(|unit| unit.source.weight).sum();
    if polished.cost / COST_OF_A_MISS > value_count / VALUES_PER_TOLERATED_MISS
        && let Some(evolved) = evolve(&mut searcher, &polished.candidate, NO_LIKENESS, Breeding::TowardBest)
    {
        polish(&mut searcher, evolved, Objective::SmallErrors, Move::Single);
    }
    searcher.leaders
}

/// Returns a searcher that holds the leaders, the count of candidates tried, and the budget that is left.
pub fn search<'a>(component: &'a Component, budget: u64, seed: u64, ties: usize) -> Searcher<'a> {
    let kept_back = budget / PARTS_FOR_ONE_KEPT_BACK;
    let formula_as_written = quick_search(component, 0, ties);
    let mut overall = Searcher::new(component, seed, budget - kept_back, formula_as_written);
    let most_per_start = (budget / PARTS_FOR_ONE_START).max(AMPLE_BUDGET_FOR_A_START);
    run_rounds_of_starts(&mut overall, most_per_start, seed, ties);

    // The valleys get at least half of what was kept back, and at most all of it.
    let for_valleys = (overall.budget_left + kept_back / 2).min(kept_back);
    let for_polish = overall.budget_left + kept_back - for_valleys;
    overall.budget_left = for_valleys;
    walk_valleys(&mut overall);
    overall.budget_left += for_polish;
    polish_the_best(&mut overall, Move::Pair);
    overall
}

/// Goes on until a candidate is perfect, the best has been found often enough, or the budget is spent.
fn run_rounds_of_starts(overall: &mut Searcher, most_per_start: u64, seed: u64, ties: usize) {
    let component = overall.component;
    let mut confirmations = 0;
    for round in 0.. {
        let share = (overall.budget_left / STARTS_PER_ROUND).min(most_per_start);
        let best_so_far = overall.leaders.best().cloned().unwrap_or_else(|| component.start());
        let left_before = overall.candidates_left();
        let run = |number: u64| {
            let seed = seed.wrapping_mul(SEED_SPACING).wrapping_add(number);
            let mut searcher = Searcher::new(component, seed, share, Leaders::new(ties));
            run_one_start(&mut searcher, number, &best_so_far);
            searcher
        };
        let numbers = round * STARTS_PER_ROUND..(round + 1) * STARTS_PER_ROUND;
        let searchers: Vec<Searcher> = numbers.into_par_iter().map(run).collect();

        for (index, searcher) in searchers.into_iter().enumerate() {
            match searcher.leaders.cost.cmp(&overall.leaders.cost) {
                Ordering::Less => confirmations = 0,
                // The first of a round starts from the best so far, and so confirms nothing.
                Ordering::Equal if index > 0 => confirmations += 1,
                _ => {}
            }
            overall.leaders.merge(searcher.leaders);
            overall.budget_left -= share - searcher.budget_left;
            overall.tried += searcher.tried;
        }
        let left = overall.candidates_left();
        let is_spent = left == 0 || left_before - left < FEWEST_IN_A_ROUND;
        if overall.has_a_perfect_candidate() || confirmations >= CONFIRMATIONS || is_spent {
            break;
        }
    }
}

/// The first two starts climb from the formula as it is written. The later ones of each round begin ever further away.
fn run_one_start(searcher: &mut Searcher, number: u64, best_so_far: &Candidate) {
    let as_written = searcher.component.start();
    if number == 0 {
        searcher.score_one(as_written);
        polish_the_best(searcher, Move::Pair);
        return;
    }
    let start = match number % STARTS_PER_ROUND {
        _ if number == 1 => searcher.score_one(as_written),
        0 => evolve(searcher, best_so_far, LIKENESS_TO_THE_BEST, Breeding::TowardBest),
        1 => evolve(searcher, &as_written, LIKENESS_TO_THE_START, Breeding::Random),
        2 => evolve(searcher, &as_written, NO_LIKENESS, Breeding::TowardBest),
        _ => evolve(searcher, &as_written, NO_LIKENESS, Breeding::Random),
    };
    if let Some(start) = start {
        polish(searcher, start, Objective::SmallErrors, Move::Group);
    }
    polish_the_best(searcher, Move::Group);
}
