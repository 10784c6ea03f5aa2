//! Sharing the budget among independent components, and joining what each found.

use super::candidates::{Candidate, Cost};
use super::chain::Chain;
use super::division::Component;
use super::landscape::Landscape;
use super::leaders::Leaders;
use super::settings::FitSettings;
use super::space::Space;
use super::unit::Unit;
use super::{complete, guided};
use engine::base::progress::Progress;
use rayon::prelude::*;

/// Simple operations that the default budget may take: some seconds on two cores.
pub(super) const DEFAULT_EFFORT: u64 = 30_000_000_000;
const FEWEST_CANDIDATES: u64 = 10;
const FEWEST_TO_REFINE: u64 = 500;
const MOST_CANDIDATES: u64 = 10_000_000;
/// A smaller landscape is over before a scout would be.
const SCOUTED: u64 = 20_000;

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Candidates(u64),
    /// As many candidates as take about this many simple operations. No clock is read, so results repeat.
    Effort(u64),
}

impl Budget {
    /// `effort` is what one unit of the budget takes.
    pub fn candidates(self, effort: u64) -> u64 {
        match self {
            Self::Candidates(count) => count,
            Self::Effort(total) => {
                let count = (total / effort.max(1)).clamp(FEWEST_CANDIDATES, MOST_CANDIDATES);
                count - count % 10_u64.pow(count.ilog10() - 1)
            }
        }
    }
}

/// What the search of one component found.
pub(super) struct Searched<'a> {
    pub component: Component<'a>,
    pub leaders: Leaders,
    pub tried: u64,
    pub is_complete: bool,
}

/// What the search of one space found.
pub(super) struct SpaceResult<'a> {
    pub space: &'a Space,
    pub components: Vec<Searched<'a>>,
    /// Of the values that no candidate changes.
    fixed_cost: Cost,
}

fn whole_charge(land: &Landscape) -> u64 {
    land.size().saturating_mul(land.price.weight)
}

/// Returns a result for each space, and the budget.
pub(super) fn search<'a>(
    spaces: Vec<(&'a Space, Vec<Unit>)>,
    budget: Budget,
    settings: &FitSettings,
    progress: &'a Progress,
) -> (Vec<SpaceResult<'a>>, u64) {
    let (mut results, mut effort) = (Vec::new(), 0);
    for (space, units) in spaces {
        let (components, fixed_cost) = space.divide(units, progress);
        effort = effort.max(components.iter().map(|own| own.land.price.effort / own.land.price.weight).sum());
        let unsearched =
            |component| Searched { component, leaders: Leaders::new(0), tried: 0, is_complete: false };
        results.push(SpaceResult {
            space,
            components: components.into_iter().map(unsearched).collect(),
            fixed_cost,
        });
    }
    let budget = budget.candidates(effort);
    let mut all: Vec<&mut Searched> = results.iter_mut().flat_map(|result| &mut result.components).collect();
    all.sort_by_key(|own| whole_charge(&own.component.land));
    let total = all.iter().fold(0_u64, |total, own| total.saturating_add(whole_charge(&own.component.land)));
    progress.expect(total.min(budget));
    if total <= budget {
        all.into_par_iter().for_each(|own| own.search_completely(settings));
        return (results, budget);
    }
    // Smallest first, so that what they leave of their shares goes to the larger ones.
    let (mut left, mut axes_left) = (budget, all.iter().map(|own| own.component.axes.len()).sum::<usize>());
    for own in all {
        let share = (left as f64 * own.component.axes.len() as f64 / axes_left as f64) as u64;
        left -= own.search_within(share.min(left), settings);
        axes_left -= own.component.axes.len();
    }
    (results, budget)
}

/// The best of an earlier search, moved to fit these units.
pub(super) fn refine<'a>(
    earlier: &SpaceResult<'a>,
    units: Vec<Unit>,
    settings: &FitSettings,
    progress: &'a Progress,
) -> SpaceResult<'a> {
    let (space, best) = (earlier.space, earlier.best());
    let (components, fixed_cost) = space.divide(units, progress);
    let (effort, tried) = (
        DEFAULT_EFFORT / components.len().max(1) as u64,
        earlier.components.iter().map(|own| own.tried).sum::<u64>(),
    );
    let refined = |component: Component<'a>| {
        let (land, from) = (&component.land, component.axes.iter().map(|axis| best[*axis]).collect());
        let budget = (effort / land.price.effort).max(FEWEST_TO_REFINE) * land.price.weight;
        let mut chain = Chain::new(land, settings.seed, budget, Leaders::new(settings.ties));
        if let Some(start) = chain.score_one(from) {
            chain.descend(start, &(0..land.axes.len()).collect::<Vec<_>>());
        }
        let (leaders, tried) = (chain.leaders, chain.tried);
        Searched { component, leaders, tried, is_complete: false }
    };
    let mut components: Vec<Searched> = components.into_par_iter().map(refined).collect();
    if let Some(first) = components.first_mut() {
        first.tried += tried;
    }
    SpaceResult { space, components, fixed_cost }
}

impl Searched<'_> {
    fn search_completely(&mut self, settings: &FitSettings) {
        let land = &self.component.land;
        let for_scout = if land.size() > SCOUTED { whole_charge(land) / 100 } else { 0 };
        let scout = guided::scout(land, for_scout, settings.ties);
        self.leaders = complete::search(land, scout.cost, settings.ties);
        self.tried = land.size();
        self.is_complete = !land.progress.is_interrupted();
        if !self.is_complete {
            self.leaders = scout.merge(self.leaders.clone());
        }
    }

    /// Returns how much of the budget was spent.
    fn search_within(&mut self, budget: u64, settings: &FitSettings) -> u64 {
        let charge = whole_charge(&self.component.land);
        if charge <= budget {
            self.search_completely(settings);
            return charge;
        }
        let chain = guided::search(&self.component.land, budget, settings.seed, settings.ties);
        (self.leaders, self.tried) = (chain.leaders, chain.tried);
        budget - chain.left
    }

    /// The best included; exact after a complete search, and otherwise a least number.
    fn tie_count(&self) -> u64 {
        if self.is_complete { self.leaders.ties } else { self.leaders.candidates().count() as u64 }.max(1)
    }

    fn put(&self, own: &Candidate, whole: &mut Candidate) {
        for (axis, setting) in self.component.axes.iter().zip(own) {
            whole[*axis] = *setting;
        }
    }
}

/// A tie: some components, each with a candidate in place of its best, and how many more changes that makes.
type Tie<'a> = (usize, Vec<(&'a Searched<'a>, &'a Candidate)>);

impl SpaceResult<'_> {
    pub fn cost(&self) -> Cost {
        self.components.iter().fold(self.fixed_cost, |cost, own| cost.saturating_add(own.leaders.cost))
    }

    pub fn best(&self) -> Candidate {
        let mut best = self.space.start();
        for own in &self.components {
            if let Some(candidate) = own.leaders.best() {
                own.put(candidate, &mut best);
            }
        }
        best
    }

    /// Leaves the formula as it is written.
    pub fn forget(&mut self) {
        for own in &mut self.components {
            (own.leaders, own.is_complete) = (Leaders::new(0), false);
        }
    }

    pub fn changes(&self) -> usize {
        self.components.iter().filter_map(|own| Some(own.component.land.changes(own.leaders.best()?))).sum()
    }

    /// The best included.
    pub fn tie_count(&self) -> u64 {
        self.components.iter().fold(1, |count, own| count.saturating_mul(own.tie_count()))
    }

    /// Up to `most` other candidates that score the same: first those that differ within one component.
    pub fn ties(&self, most: usize) -> Vec<Candidate> {
        let singles: Vec<Vec<Tie>> = self.components.iter().map(ties_within).collect();
        let mut ties: Vec<Tie> = singles.concat();
        ties.sort_by_key(|(changes, _)| *changes);
        let mut earlier: Vec<Tie> = Vec::new();
        for own in &singles {
            let Some(room @ 1..) = most.checked_sub(ties.len()) else { break };
            let pairs =
                earlier.iter().flat_map(|a| own.iter().map(move |b| (a.0 + b.0, [&a.1[..], &b.1].concat())));
            let combined: Vec<Tie> = pairs.take(room).collect();
            ties.extend_from_slice(&combined);
            earlier.extend(own.iter().cloned().chain(combined));
        }
        let best = self.best();
        let whole = |(_, parts): Tie| {
            let mut tie = best.clone();
            for (searched, candidate) in parts {
                searched.put(candidate, &mut tie);
            }
            tie
        };
        ties.into_iter().take(most).map(whole).collect()
    }
}

fn ties_within<'a>(searched: &'a Searched<'a>) -> Vec<Tie<'a>> {
    let land = &searched.component.land;
    let fewest = searched.leaders.best().map_or(0, |best| land.changes(best));
    searched
        .leaders
        .candidates()
        .skip(1)
        .map(|tie| (land.changes(tie) - fewest, vec![(searched, tie)]))
        .collect()
}
