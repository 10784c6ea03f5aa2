//! Where constants trade off, many candidates are nearly as good as the best, and they lie along a line: a valley in
//! the loss. The answer is one narrow dip somewhere along it.

use super::local::{
    Move, Objective, Ranking, SettingsToTry, best_neighbour, polish, settings_around, widest_neighbourhood,
};
use super::searcher::{Scored, Searcher, with_least_loss};
use crate::climb::{NO_STEP_LIMIT, climb};
use crate::fit::space::Candidate;
use std::ops::RangeInclusive;

/// Valleys are walked only where there are this many constants.
const CONSTANT_COUNTS: RangeInclusive<usize> = 2..=5;
/// The most steps each way along a valley.
const MOST_STEPS: i64 = 128;
/// At each step, this many of the roundings, orders and options are tried afresh.
const OPTIONS_TRIED: usize = 2;

/// Walks each constant away from the best so far, in both directions, and polishes the lowest place passed.
pub fn walk_valleys(searcher: &mut Searcher) {
    let constants = searcher.component.numeric_axes();
    let Some(best) = searcher.leaders.best().cloned() else { return };
    if !CONSTANT_COUNTS.contains(&constants.len()) {
        return;
    }
    for leading_axis in constants {
        for direction in [1, -1] {
            let passed = walk(searcher, best.clone(), leading_axis, direction);
            if let Some(lowest) = with_least_loss(passed) {
                polish(searcher, lowest, Objective::SmallErrors, Move::Group);
            }
        }
    }
}

/// Moves one constant a step at a time, while the others follow. Returns the candidates passed.
fn walk(
    searcher: &mut Searcher,
    mut candidate: Candidate,
    leading_axis: usize,
    direction: i64,
) -> Vec<Scored> {
    let mut followers = searcher.component.numeric_axes();
    followers.retain(|axis| *axis != leading_axis);
    let mut options = searcher.component.non_numeric_axes();
    options.truncate(OPTIONS_TRIED);
    let first_setting = candidate[leading_axis];
    let mut passed = Vec::new();
    for steps in 1..=MOST_STEPS {
        let setting = searcher.component.axes[leading_axis].shifted(first_setting, direction * steps);
        let is_at_the_end = setting == candidate[leading_axis];
        if is_at_the_end || searcher.has_a_perfect_candidate() || searcher.candidates_left() == 0 {
            break;
        }
        candidate[leading_axis] = setting;
        let Some(stepped) = searcher.score_one(candidate) else { break };
        let followed = follow(searcher, stepped, &followers);
        candidate = followed.candidate.clone();
        if !options.is_empty() {
            let neighbourhood = widest_neighbourhood(searcher, &followed, &options);
            passed.extend(best_neighbour(searcher, &followed, &neighbourhood, Objective::SmallErrors));
        }
        passed.push(followed);
    }
    passed
}

/// Takes small steps of these axes together, for as long as the errors shrink.
fn follow(searcher: &mut Searcher, start: Scored, axes: &[usize]) -> Scored {
    // Every combination is tried, so many axes get one step each way and few get two.
    let settings_per_axis = if axes.len() > 3 { 3 } else { 5 };
    let ranking = Ranking { objective: Objective::SmallErrors, component: searcher.component };
    climb(start, &ranking, NO_STEP_LIMIT, ranking.component.progress, |current| {
        let neighbourhood: Vec<SettingsToTry> =
            axes.iter().map(|axis| settings_around(searcher, current, *axis, settings_per_axis)).collect();
        best_neighbour(searcher, current, &neighbourhood, ranking.objective)
    })
}
