//! Sharing the budget among the components, and choosing how each is searched.

use super::leaders::Leaders;
use super::local::climb_axis_by_axis;
use super::results::{ComponentResult, SpaceResult};
use super::searcher::Searcher;
use super::{complete, guided};
use crate::fit::scoring::{Component, Division, ScoringUnit, divide};
use crate::fit::settings::FitSettings;
use crate::fit::space::Space;
use engine::base::progress::Progress;
use rayon::prelude::*;

/// The simple operations that the default budget may take. That is some seconds on two cores.
pub const DEFAULT_EFFORT: u64 = 30_000_000_000;
const FEWEST_CANDIDATES: u64 = 10;
const MOST_CANDIDATES: u64 = 10_000_000;
const FEWEST_CANDIDATES_TO_REFINE: u64 = 500;
/// The complete search of a smaller component is over before a quick search would be.
const WORTH_A_QUICK_SEARCH: u64 = 20_000;
/// The quick search gets one part in this many of what the complete search takes.
const PARTS_FOR_ONE_QUICK_SEARCH: u64 = 100;

#[derive(Clone, Copy)]
pub enum Budget {
    Candidates(u64),
    /// As many candidates as take about this many simple operations. No clock is read, so results repeat.
    Effort(u64),
}

impl Budget {
    /// A budget that is worked out from the effort is rounded down to two digits, since it is shown to the user.
    pub fn in_candidates(self, effort_per_candidate: u64) -> u64 {
        match self {
            Self::Candidates(count) => count,
            Self::Effort(effort) => {
                let count = (effort / effort_per_candidate.max(1)).clamp(FEWEST_CANDIDATES, MOST_CANDIDATES);
                count - count % 10_u64.pow(count.ilog10() - 1)
            }
        }
    }
}

/// Searches each space on its units. Returns a result for each, and the budget in candidates.
pub fn search<'a>(
    spaces: Vec<(&'a Space, Vec<ScoringUnit>)>,
    budget: Budget,
    settings: &FitSettings,
    progress: &'a Progress,
) -> (Vec<SpaceResult<'a>>, u64) {
    let mut results = Vec::new();
    let mut effort_per_candidate = 0;
    for (space, units) in spaces {
        let Division { components, fixed_cost } = divide(space, units, progress);
        let expenses = components.iter().map(|component| component.per_candidate);
        let effort = expenses.map(|expense| expense.effort / expense.charge).sum();
        effort_per_candidate = effort_per_candidate.max(effort);
        let components = components.into_iter().map(ComponentResult::unsearched).collect();
        results.push(SpaceResult { space, components, fixed_cost });
    }
    let budget = budget.in_candidates(effort_per_candidate);
    let components = results.iter_mut().flat_map(|result| &mut result.components).collect();
    search_components(components, budget, settings, progress);
    (results, budget)
}

fn search_components(
    mut results: Vec<&mut ComponentResult>,
    budget: u64,
    settings: &FitSettings,
    progress: &Progress,
) {
    // The smallest go first, so that what they leave of their shares goes to the larger ones.
    results.sort_by_key(|result| result.component.charge_for_all());
    let charge_for_all =
        results.iter().map(|result| result.component.charge_for_all()).fold(0, u64::saturating_add);
    progress.add_to_total(charge_for_all.min(budget));
    if charge_for_all <= budget {
        results.into_par_iter().for_each(|result| search_completely(result, settings));
        return;
    }
    let mut budget_left = budget;
    let mut axes_left: usize = results.iter().map(|result| result.component.axes.len()).sum();
    for result in results {
        let axis_count = result.component.axes.len();
        let share = (budget_left as f64 * axis_count as f64 / axes_left as f64) as u64;
        budget_left -= search_within(result, share.min(budget_left), settings);
        axes_left -= axis_count;
    }
}

fn search_completely(result: &mut ComponentResult, settings: &FitSettings) {
    let component = &result.component;
    let quick_budget = if component.size() > WORTH_A_QUICK_SEARCH {
        component.charge_for_all() / PARTS_FOR_ONE_QUICK_SEARCH
    } else {
        0
    };
    let quick_leaders = guided::quick_search(component, quick_budget, settings.ties);
    result.leaders = complete::search(component, quick_leaders.cost, settings.ties);
    result.tried = component.size();
    result.is_complete = !component.progress.is_interrupted();
    if !result.is_complete {
        result.leaders.merge(quick_leaders);
    }
}

/// Returns how much of the budget was spent.
fn search_within(result: &mut ComponentResult, budget: u64, settings: &FitSettings) -> u64 {
    let charge_for_all = result.component.charge_for_all();
    if charge_for_all <= budget {
        search_completely(result, settings);
        return charge_for_all;
    }
    let searcher = guided::search(&result.component, budget, settings.seed, settings.ties);
    result.leaders = searcher.leaders;
    result.tried = searcher.tried;
    budget - searcher.budget_left
}

/// Moves the best candidate of an earlier search to fit these units.
pub fn refine<'a>(
    earlier: &SpaceResult<'a>,
    units: Vec<ScoringUnit>,
    settings: &FitSettings,
    progress: &'a Progress,
) -> SpaceResult<'a> {
    let earlier_best = earlier.best();
    let Division { components, fixed_cost } = divide(earlier.space, units, progress);
    let effort_for_each = DEFAULT_EFFORT / components.len().max(1) as u64;
    let refined = |component: Component<'a>| {
        let expense = component.per_candidate;
        let budget = (effort_for_each / expense.effort).max(FEWEST_CANDIDATES_TO_REFINE) * expense.charge;
        let mut searcher = Searcher::new(&component, settings.seed, budget, Leaders::new(settings.ties));
        let start = component.indices_in_space.iter().map(|axis| earlier_best[*axis]).collect();
        if let Some(start) = searcher.score_one(start) {
            let every_axis: Vec<usize> = (0..component.axes.len()).collect();
            climb_axis_by_axis(&mut searcher, start, &every_axis);
        }
        let Searcher { leaders, tried, .. } = searcher;
        ComponentResult { component, leaders, tried, is_complete: false }
    };
    let mut components: Vec<ComponentResult> = components.into_par_iter().map(refined).collect();
    // Only the total is reported, so it does not matter which component carries the earlier count.
    if let Some(first) = components.first_mut() {
        first.tried += earlier.tried();
    }
    SpaceResult { space: earlier.space, components, fixed_cost }
}
