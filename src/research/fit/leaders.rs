//! The best candidates found so far.

use super::landscape::{Candidate, Cost, Flock, Landscape};

/// How many equally good candidates are kept to choose from and to show.
const KEPT: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Leaders {
    pub cost: Cost,
    /// By fewest changes and then plainest; the first is the best.
    ranked: Vec<((usize, u64), Candidate)>,
    /// How often this cost was met, which in a complete search is how many candidates have it.
    pub ties: u64,
}

impl Default for Leaders {
    fn default() -> Self {
        Self { cost: Cost::MAX, ranked: Vec::new(), ties: 0 }
    }
}

pub(super) fn changes(land: &Landscape, candidate: &Candidate) -> usize {
    land.axes.iter().zip(candidate).filter(|(axis, setting)| axis.start != **setting).count()
}

impl Leaders {
    pub fn best(&self) -> Option<&Candidate> {
        self.candidates().next()
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.ranked.iter().map(|(_, candidate)| candidate)
    }

    /// Whether a candidate of this cost is among the best, which it makes room for.
    fn admits(&mut self, cost: Cost) -> bool {
        if cost < self.cost {
            *self = Self { cost, ..Self::default() };
        }
        cost == self.cost
    }

    fn insert(&mut self, entry: ((usize, u64), Candidate)) {
        if let Err(place @ ..KEPT) = self.ranked.binary_search(&entry) {
            self.ranked.insert(place, entry);
            self.ranked.truncate(KEPT);
        }
    }

    pub fn offer(&mut self, land: &Landscape, flock: &Flock, base: &Candidate, costs: &[Cost]) {
        let Some(least) = costs.iter().copied().min().filter(|least| self.admits(*least)) else { return };
        for lane in (0..costs.len()).filter(|lane| costs[*lane] == least) {
            self.ties += 1;
            let candidate = flock.candidate(lane, base);
            let changes = changes(land, &candidate);
            if self.ranked.get(KEPT - 1).is_none_or(|((most, _), _)| changes <= *most) {
                let awkwardness: f64 =
                    land.axes.iter().zip(&candidate).map(|(axis, setting)| axis.awkwardness(*setting)).sum();
                self.insert(((changes, awkwardness.to_bits()), candidate));
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        if self.admits(other.cost) {
            self.ties += other.ties;
            other.ranked.into_iter().for_each(|entry| self.insert(entry));
        }
        self
    }
}
