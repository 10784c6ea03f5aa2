//! The best candidates found so far.

use super::candidates::{Candidate, Candidates, Cost};
use super::landscape::Landscape;

/// How many equally good candidates are kept to choose from, at the least.
const KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Leaders {
    pub cost: Cost,
    /// By fewest changes and then plainest; the first is the best.
    ranked: Vec<((usize, u64), Candidate)>,
    room: usize,
    /// How often this cost was met, which in a complete search is how many candidates have it.
    pub ties: u64,
}

impl Leaders {
    /// With room for the best and this many ties.
    pub fn new(ties: usize) -> Self {
        Self { cost: Cost::MAX, ranked: Vec::new(), room: KEPT.max(ties.saturating_add(1)), ties: 0 }
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.candidates().next()
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.ranked.iter().map(|(_, candidate)| candidate)
    }

    /// Whether a candidate of this cost is among the best. If it is better, the others are dropped.
    fn admits(&mut self, cost: Cost) -> bool {
        if cost < self.cost {
            *self = Self { cost, ranked: Vec::new(), room: self.room, ties: 0 };
        }
        cost == self.cost
    }

    fn insert(&mut self, entry: ((usize, u64), Candidate)) {
        if let Err(place) = self.ranked.binary_search(&entry) {
            self.ranked.insert(place, entry);
            self.ranked.truncate(self.room);
        }
    }

    pub fn offer(&mut self, land: &Landscape, candidates: &Candidates, costs: &[Cost]) {
        let Some(least) = costs.iter().copied().min() else { return };
        if !self.admits(least) {
            return;
        }
        for lane in (0..costs.len()).filter(|lane| costs[*lane] == least) {
            let mut candidate = candidates.get(lane);
            let is_twin = land.settle_idle_roundings(&mut candidate);
            self.ties += u64::from(!is_twin);
            let changes = land.changes(&candidate);
            if self.ranked.get(self.room - 1).is_none_or(|((most, _), _)| changes <= *most) {
                let awkwardness: f64 =
                    land.axes.iter().zip(&candidate).map(|(axis, setting)| axis.awkwardness(*setting)).sum();
                self.insert(((changes, awkwardness.to_bits()), candidate));
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        if self.admits(other.cost) {
            self.ties += other.ties;
            for entry in other.ranked {
                self.insert(entry);
            }
        }
        self
    }
}
