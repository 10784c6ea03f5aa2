//! How far a constant can move if the other constants may move to make up for it. This is a profile likelihood.

use crate::fit::scoring::{Component, Cost};
use crate::fit::search::{Leaders, Searcher, climb_axis_by_axis};
use crate::fit::space::Candidate;

/// The simple operations for one side of one constant.
const EFFORT: u64 = 1_500_000_000;

/// The furthest setting of `axis` in this direction at which some candidate costs at most `most_allowed`.
/// `start` must be such a candidate. The steps double until one goes too far, and then halve.
pub fn furthest_setting(
    component: &Component,
    start: Candidate,
    most_allowed: Cost,
    axis: usize,
    direction: i64,
) -> u64 {
    let budget = EFFORT / component.per_candidate.effort * component.per_candidate.charge;
    let mut searcher = Searcher::new(component, 0, budget, Leaders::new(0));
    let mut other_constants = component.numeric_axes();
    other_constants.retain(|constant| *constant != axis);
    let mut allowed = start;
    let mut stride = 1;
    let mut has_overshot = false;
    while stride > 0 && !other_constants.is_empty() && searcher.candidates_left() > 0 {
        let mut next = allowed.clone();
        next[axis] = component.axes[axis].shifted(allowed[axis], direction * stride);
        if next == allowed {
            break;
        }
        let Some(next) = searcher.score_one(next) else { break };
        let next = climb_axis_by_axis(&mut searcher, next, &other_constants);
        if next.cost <= most_allowed {
            allowed = next.candidate;
        } else {
            has_overshot = true;
        }
        stride = if has_overshot { stride / 2 } else { stride * 2 };
    }
    allowed[axis]
}
