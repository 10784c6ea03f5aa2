//! The best candidates found so far.

use crate::fit::scoring::{Component, Cost};
use crate::fit::space::{Candidate, Candidates};

/// At least this many equally good candidates are kept to choose from.
const FEWEST_KEPT: usize = 64;

/// Among candidates of one cost, the fewest changes come first, and then the plainest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    change_count: usize,
    /// The bits of a double that is not negative, which sort as the double does.
    awkwardness: u64,
    candidate: Candidate,
}

/// The lowest cost that has been met, and some of the candidates that have it.
#[derive(Clone, Debug)]
pub struct Leaders {
    pub cost: Cost,
    /// The first is the best.
    ranked: Vec<Ranked>,
    capacity: usize,
    /// How often this cost was met. After a complete search, that is how many candidates have it.
    pub times_met: u64,
}

impl Leaders {
    /// With room for the best and this many ties.
    pub fn new(ties: usize) -> Self {
        let capacity = FEWEST_KEPT.max(ties.saturating_add(1));
        Self { cost: Cost::MAX, ranked: Vec::new(), capacity, times_met: 0 }
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.candidates().next()
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.ranked.iter().map(|ranked| &ranked.candidate)
    }

    /// Drops every candidate if this cost is lower than theirs.
    fn lower_to(&mut self, cost: Cost) {
        if cost < self.cost {
            self.cost = cost;
            self.ranked.clear();
            self.times_met = 0;
        }
    }

    fn insert(&mut self, ranked: Ranked) {
        if let Err(place) = self.ranked.binary_search(&ranked) {
            self.ranked.insert(place, ranked);
            self.ranked.truncate(self.capacity);
        }
    }

    /// Takes in those of the candidates that are as good as the best so far, or better.
    pub fn offer(&mut self, component: &Component, candidates: &Candidates, costs: &[Cost]) {
        let Some(least) = costs.iter().copied().min() else { return };
        if least > self.cost {
            return;
        }
        self.lower_to(least);
        for lane in (0..costs.len()).filter(|lane| costs[*lane] == least) {
            let mut candidate = candidates.get(lane);
            // One that differs from another only in idle roundings is the same formula, and is not counted again.
            if !component.reset_idle_roundings(&mut candidate) {
                self.times_met += 1;
            }
            let change_count = component.change_count(&candidate);
            let last_kept = self.ranked.get(self.capacity - 1);
            if last_kept.is_none_or(|last| change_count <= last.change_count) {
                let settings = component.axes.iter().zip(&candidate);
                let awkwardness: f64 = settings.map(|(axis, setting)| axis.awkwardness(*setting)).sum();
                self.insert(Ranked { change_count, awkwardness: awkwardness.to_bits(), candidate });
            }
        }
    }

    pub fn merge(&mut self, more: Self) {
        self.lower_to(more.cost);
        if more.cost == self.cost {
            self.times_met += more.times_met;
            for ranked in more.ranked {
                self.insert(ranked);
            }
        }
    }
}
