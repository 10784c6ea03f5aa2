//! Climbing from a candidate, by trying the settings that lie around it.

use super::searcher::{Scored, Searcher};
use crate::climb::{Goal, LowerCost, NO_STEP_LIMIT, climb};
use crate::fit::scoring::{Component, Cost};
use crate::fit::space::{Axis, Candidates};
use crate::small_changes::distances_along_range;
use engine::base::seeded::Seeded;
use engine::number::Rounding;
use std::collections::BTreeSet;

/// This many neighbours are scored at once.
const BATCH_SIZE: usize = 1024;
/// A neighbourhood has at most about this many candidates, and takes at most one part in four of the budget left.
const LARGEST_NEIGHBOURHOOD: u64 = 4096;
const NEIGHBOURHOODS_IN_THE_BUDGET: u64 = 4;
/// Each axis is tried at no fewer settings than its own and one on each side.
const FEWEST_SETTINGS: f64 = 3.0;
/// With room for more settings than this, the one that the formula is written with is always among them.
const ROOM_FOR_THE_START: usize = 8;
/// The most groups of axes that are tried in one pass.
const MOST_GROUPS: usize = 60;
/// A group has at most this many axes, or `OPTIONS_IN_A_GROUP` if none is a number.
const LARGEST_GROUP: usize = 6;
const OPTIONS_IN_A_GROUP: usize = 3;
/// Where a unit reads more axes than this, only a few of them, drawn at random, are paired.
const MOST_PAIRED_AXES: usize = 100;
const AXES_DRAWN_FOR_PAIRS: usize = MOST_GROUPS.isqrt() * 2;
/// With no more axes than this, all the single changes are compared before one is made.
const FEW_AXES: usize = 30;
/// A smaller fall in the loss is only a rounding error.
const LEAST_FALL_IN_LOSS: f64 = 1e-6;
/// In a climb axis by axis: how many settings of each are tried, and what a round must take off the loss.
const SETTINGS_PER_AXIS: usize = 36;
const LEAST_GAIN_PER_ROUND: f64 = 0.001;

#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    /// A lower loss.
    SmallErrors,
    /// A lower cost, or the same cost with fewer changes.
    Score,
}

/// An objective, in the component whose candidates it compares.
#[derive(Clone, Copy)]
pub struct Ranking<'a> {
    pub objective: Objective,
    pub component: &'a Component<'a>,
}

impl Ranking<'_> {
    /// The changes are counted only where the costs tie, since that means building the candidate.
    fn prefers(self, cost: Cost, loss: f64, change_count: impl Fn() -> usize, than: &Scored) -> bool {
        match self.objective {
            Objective::SmallErrors => loss < than.loss - LEAST_FALL_IN_LOSS,
            Objective::Score if cost == than.cost => {
                change_count() < self.component.change_count(&than.candidate)
            }
            Objective::Score => cost < than.cost,
        }
    }
}

impl Goal<Scored> for Ranking<'_> {
    fn is_better(&self, scored: &Scored, than: &Scored) -> bool {
        self.prefers(scored.cost, scored.loss, || self.component.change_count(&scored.candidate), than)
    }
}

/// Which axes move at once. The kinds are tried in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Move {
    Single,
    /// The constants together, both alone and with each other axis; and the other axes in threes.
    Group,
    /// Two axes that one unit reads.
    Pair,
}

/// The settings to try for one axis. A list of these is a neighbourhood, and each combination is a neighbour.
pub struct SettingsToTry {
    axis: usize,
    settings: Vec<u64>,
}

/// Climbs by the first kind of move that gains, trying each kind up to `last_move`.
pub fn polish(searcher: &mut Searcher, start: Scored, objective: Objective, last_move: Move) -> Scored {
    let ranking = Ranking { objective, component: searcher.component };
    climb(start, &ranking, NO_STEP_LIMIT, ranking.component.progress, |current| {
        for kind in [Move::Single, Move::Group, Move::Pair] {
            if kind > last_move || searcher.candidates_left() == 0 {
                break;
            }
            let next = after_one_pass(searcher, current, kind, ranking);
            if next.candidate != current.candidate {
                return Some(next);
            }
        }
        None
    })
}

/// Polishes the best candidate so far by its score.
pub fn polish_the_best(searcher: &mut Searcher, last_move: Move) {
    if let Some(best) = searcher.leaders.best().cloned()
        && let Some(best) = searcher.score_one(best)
    {
        polish(searcher, best, Objective::Score, last_move);
    }
}

/// Moves each of these axes in turn, near and far, for as long as the errors shrink.
pub fn climb_axis_by_axis(searcher: &mut Searcher, start: Scored, axes: &[usize]) -> Scored {
    let goal = LowerCost { cost: |scored: &Scored| scored.loss, least_gain: LEAST_GAIN_PER_ROUND };
    climb(start, &goal, NO_STEP_LIMIT, searcher.component.progress, |current| {
        let mut next = current.clone();
        for axis in axes {
            let neighbourhood = [settings_around(searcher, &next, *axis, SETTINGS_PER_AXIS)];
            next = best_neighbour(searcher, &next, &neighbourhood, Objective::SmallErrors).unwrap_or(next);
        }
        Some(next)
    })
}

/// Tries each group of axes that this kind of move has, and returns the best candidate met.
fn after_one_pass(searcher: &mut Searcher, from: &Scored, kind: Move, ranking: Ranking) -> Scored {
    // A few single changes all start from one candidate, so that the one that does most is made first.
    let makes_only_the_best_change = kind == Move::Single
        && ranking.objective == Objective::Score
        && searcher.component.axes.len() <= FEW_AXES;
    let mut best = from.clone();
    for group in groups_to_move(searcher, from, kind) {
        let origin = if makes_only_the_best_change { from } else { &best };
        let neighbourhood = widest_neighbourhood(searcher, origin, &group);
        if let Some(found) = best_neighbour(searcher, origin, &neighbourhood, ranking.objective)
            && ranking.is_better(&found, &best)
        {
            best = found;
        }
    }
    best
}

/// The best neighbour, if it is better than `from`. Only the units that read the neighbourhood's axes are scored,
/// since the others stay as they are.
pub fn best_neighbour(
    searcher: &mut Searcher,
    from: &Scored,
    neighbourhood: &[SettingsToTry],
    objective: Objective,
) -> Option<Scored> {
    let component = searcher.component;
    let ranking = Ranking { objective, component };
    let size: usize = neighbourhood.iter().map(|to_try| to_try.settings.len()).product();
    if size as u64 > searcher.candidates_left() {
        return None;
    }
    let moved_axes: Vec<usize> = neighbourhood.iter().map(|to_try| to_try.axis).collect();
    let units = component.units_reading(&moved_axes);
    let mut candidates = Candidates::one(&from.candidate);
    let before = searcher.score_on(&candidates, &units)?;
    let cost_of_other_units = from.cost.saturating_sub(before.costs[0]);

    let mut best: Option<Scored> = None;
    for first in (0..size).step_by(BATCH_SIZE) {
        let numbers = first..size.min(first + BATCH_SIZE);
        let mut run_length = 1;
        for SettingsToTry { axis, settings } in neighbourhood {
            let setting = |number: usize| settings[number / run_length % settings.len()];
            candidates.settings[*axis] = numbers.clone().map(setting).collect();
            run_length *= settings.len();
        }
        candidates.count = numbers.len();

        let mut scores = searcher.score_on(&candidates, &units)?;
        for cost in &mut scores.costs {
            *cost = cost.saturating_add(cost_of_other_units);
        }
        searcher.leaders.offer(component, &candidates, &scores.costs);
        for (lane, (cost, loss_here)) in scores.costs.into_iter().zip(scores.losses).enumerate() {
            let loss = loss_here + from.loss - before.losses[0];
            let change_count = || component.change_count(&candidates.get(lane));
            if ranking.prefers(cost, loss, change_count, best.as_ref().unwrap_or(from)) {
                best = Some(Scored { candidate: candidates.get(lane), cost, loss });
            }
        }
    }
    best
}

/// About `room` settings of an axis at most: all of them, or those around the one that `from` has.
pub fn settings_around(searcher: &mut Searcher, from: &Scored, axis: usize, room: usize) -> SettingsToTry {
    let settings =
        nearby_settings(searcher.component.axes[axis], from.candidate[axis], room, &mut searcher.random);
    SettingsToTry { axis, settings }
}

fn nearby_settings(axis: &Axis, current: u64, room: usize, random: &mut Seeded) -> Vec<u64> {
    if axis.setting_count() <= room as u64 {
        return (0..axis.setting_count()).collect();
    }
    let mut settings: Vec<u64> = if axis.is_order() {
        axis.reorderings(current)
    } else if axis.is_numeric() {
        let both_ways = |steps: i64| [axis.shifted(current, steps), axis.shifted(current, -steps)];
        distances_along_range(room, axis.grid_size).into_iter().flat_map(both_ways).collect()
    } else {
        (0..axis.setting_count()).collect()
    };
    if room > ROOM_FOR_THE_START {
        settings.push(axis.start);
    }
    settings.sort_unstable();
    settings.dedup();
    if !axis.is_numeric() && settings.len() > room {
        random.shuffle(&mut settings);
        settings.truncate(room - 1);
        settings.push(current);
    }
    settings
}

/// These axes together, each with as many settings as the limit on a neighbourhood and the budget allow.
pub fn widest_neighbourhood(searcher: &mut Searcher, from: &Scored, group: &[usize]) -> Vec<SettingsToTry> {
    let axes = &searcher.component.axes;
    // Those with few settings go first, so that the room which they leave goes to the others.
    let mut group = group.to_vec();
    group.sort_by_key(|axis| (axes[*axis].is_numeric(), axes[*axis].setting_count()));
    let mut room =
        LARGEST_NEIGHBOURHOOD.min(searcher.candidates_left() / NEIGHBOURHOODS_IN_THE_BUDGET) as f64;
    let mut neighbourhood = Vec::new();
    for (done, axis) in group.iter().enumerate() {
        let fair_share = room.powf(1.0 / (group.len() - done) as f64).max(FEWEST_SETTINGS) as usize;
        let share = if axes[*axis].is_numeric() { fair_share } else { fair_share.max(Rounding::ALL.len()) };
        let to_try = settings_around(searcher, from, *axis, share);
        room /= to_try.settings.len() as f64;
        neighbourhood.push(to_try);
    }
    neighbourhood
}

fn groups_to_move(searcher: &mut Searcher, from: &Scored, kind: Move) -> Vec<Vec<usize>> {
    let mut numbers = searcher.component.numeric_axes();
    let mut options = searcher.component.non_numeric_axes();
    searcher.random.shuffle(&mut numbers);
    searcher.random.shuffle(&mut options);
    let mut groups: Vec<Vec<usize>> = match kind {
        Move::Single => return (0..searcher.component.axes.len()).map(|axis| vec![axis]).collect(),
        Move::Group => {
            numbers.truncate(LARGEST_GROUP);
            let mut groups = vec![numbers.clone()];
            groups.extend(options.chunks(OPTIONS_IN_A_GROUP).map(<[usize]>::to_vec));
            numbers.truncate(LARGEST_GROUP - 1);
            groups.extend(options.iter().map(|option| [&numbers[..], &[*option]].concat()));
            groups
        }
        Move::Pair => pairs_to_move(searcher, from).into_iter().map(Vec::from).collect(),
    };
    groups.retain(|group| group.len() > 1);
    searcher.random.shuffle(&mut groups);
    groups.truncate(MOST_GROUPS);
    groups
}

/// The pairs of axes that meet in a unit which still costs something. If none does, any pair that meets in a unit,
/// since moving it might undo a change.
fn pairs_to_move(searcher: &mut Searcher, from: &Scored) -> BTreeSet<[usize; 2]> {
    let component = searcher.component;
    let costs = component.unit_costs(&from.candidate, &component.all_units()).unwrap_or_default();
    let mut axes_of_units = BTreeSet::new();
    for (unit, cost) in component.units.iter().zip(costs) {
        if cost > 0 || from.cost == 0 {
            axes_of_units.insert(&unit.axes);
        }
    }
    let mut pairs = BTreeSet::new();
    for axes in axes_of_units {
        let mut axes = axes.clone();
        if axes.len() > MOST_PAIRED_AXES {
            searcher.random.shuffle(&mut axes);
            axes.truncate(AXES_DRAWN_FOR_PAIRS);
        }
        for first in &axes {
            pairs.extend(axes.iter().filter(|second| first < *second).map(|second| [*first, *second]));
        }
    }
    pairs
}
