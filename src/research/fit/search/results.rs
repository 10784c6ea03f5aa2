//! What the search of each component found, and how those results join into candidates for the whole space.

use super::leaders::Leaders;
use crate::fit::scoring::{Component, Cost};
use crate::fit::space::{Candidate, Space};

pub struct ComponentResult<'a> {
    pub component: Component<'a>,
    pub leaders: Leaders,
    /// How many candidates were scored.
    pub tried: u64,
    /// Whether that was all of them.
    pub is_complete: bool,
}

pub struct SpaceResult<'a> {
    pub space: &'a Space,
    pub components: Vec<ComponentResult<'a>>,
    /// The cost of the units that no candidate changes.
    pub fixed_cost: Cost,
}

/// A candidate that costs as much as the best, told by where it differs from the best.
#[derive(Clone)]
struct Tie<'a> {
    /// How many more changes to the formula it has than the best.
    extra_changes: usize,
    /// Some components, each with the candidate that it has in place of its best.
    replaced: Vec<(&'a Component<'a>, &'a Candidate)>,
}

impl<'a> Tie<'a> {
    fn joined_with(&self, later: &Self) -> Self {
        Self {
            extra_changes: self.extra_changes + later.extra_changes,
            replaced: [&self.replaced[..], &later.replaced].concat(),
        }
    }
}

/// Copies a component's candidate into a candidate for the whole space.
fn copy_settings(component: &Component, from: &Candidate, to: &mut Candidate) {
    for (axis, setting) in component.indices_in_space.iter().zip(from) {
        to[*axis] = *setting;
    }
}

impl<'a> ComponentResult<'a> {
    pub fn unsearched(component: Component<'a>) -> Self {
        Self { component, leaders: Leaders::new(0), tried: 0, is_complete: false }
    }

    /// How many candidates have the lowest cost, the best included. Unless the search was complete, there may be more.
    fn leader_count(&self) -> u64 {
        let count =
            if self.is_complete { self.leaders.times_met } else { self.leaders.candidates().count() as u64 };
        count.max(1)
    }

    fn change_count(&self) -> usize {
        self.leaders.best().map_or(0, |best| self.component.change_count(best))
    }

    fn ties(&self) -> Vec<Tie<'_>> {
        let fewest_changes = self.change_count();
        let tie = |candidate| Tie {
            extra_changes: self.component.change_count(candidate) - fewest_changes,
            replaced: vec![(&self.component, candidate)],
        };
        self.leaders.candidates().skip(1).map(tie).collect()
    }
}

impl SpaceResult<'_> {
    pub fn cost(&self) -> Cost {
        self.components.iter().map(|result| result.leaders.cost).fold(self.fixed_cost, Cost::saturating_add)
    }

    pub fn best(&self) -> Candidate {
        let mut best = self.space.start();
        for result in &self.components {
            if let Some(candidate) = result.leaders.best() {
                copy_settings(&result.component, candidate, &mut best);
            }
        }
        best
    }

    pub fn tried(&self) -> u64 {
        self.components.iter().map(|result| result.tried).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.components.iter().all(|result| result.is_complete)
    }

    /// Drops what was found, so that the best is the formula as it is written.
    pub fn forget(&mut self) {
        for result in &mut self.components {
            result.leaders = Leaders::new(0);
            result.is_complete = false;
        }
    }

    /// How many changes the best makes to the formula.
    pub fn change_count(&self) -> usize {
        self.components.iter().map(ComponentResult::change_count).sum()
    }

    /// How many candidates have the lowest cost, the best included.
    pub fn leader_count(&self) -> u64 {
        self.components.iter().map(ComponentResult::leader_count).fold(1, u64::saturating_mul)
    }

    /// Up to `most` other candidates that cost as much as the best. Those that differ in only one component come first.
    pub fn ties(&self, most: usize) -> Vec<Candidate> {
        let by_component: Vec<Vec<Tie>> = self.components.iter().map(ComponentResult::ties).collect();
        let mut ties: Vec<Tie> = by_component.concat();
        ties.sort_by_key(|tie| tie.extra_changes);

        let mut in_earlier_components: Vec<Tie> = Vec::new();
        for in_this_component in &by_component {
            if ties.len() >= most {
                break;
            }
            let pairs = in_earlier_components
                .iter()
                .flat_map(|earlier| in_this_component.iter().map(move |later| earlier.joined_with(later)));
            let joined: Vec<Tie> = pairs.take(most - ties.len()).collect();
            ties.extend_from_slice(&joined);
            in_earlier_components.extend_from_slice(in_this_component);
            in_earlier_components.extend(joined);
        }

        let best = self.best();
        let whole_candidate = |tie: Tie| {
            let mut whole = best.clone();
            for (component, candidate) in tie.replaced {
                copy_settings(component, candidate, &mut whole);
            }
            whole
        };
        ties.into_iter().take(most).map(whole_candidate).collect()
    }
}
