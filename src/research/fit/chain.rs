//! One line of a guided search: its share of the budget, and the best that it has met.

use super::candidates::{Candidate, Candidates, Cost, Scores};
use super::landscape::Landscape;
use super::leaders::Leaders;
use super::unit::Unit;
use engine::base::seeded::Seeded;

#[derive(Clone)]
pub(super) struct Point {
    pub candidate: Candidate,
    pub cost: Cost,
    pub loss: f64,
}

pub(super) struct Chain<'a> {
    pub land: &'a Landscape<'a>,
    pub random: Seeded,
    pub leaders: Leaders,
    /// Of the budget.
    pub left: u64,
    pub tried: u64,
}

impl<'a> Chain<'a> {
    pub fn new(land: &'a Landscape, seed: u64, budget: u64, leaders: Leaders) -> Self {
        Self { land, random: Seeded::new(seed), leaders, left: budget, tried: 0 }
    }

    /// How many more candidates the budget allows.
    pub fn room(&self) -> usize {
        if self.land.progress.is_interrupted() { 0 } else { (self.left / self.land.price.weight) as usize }
    }

    /// Scores candidates on some units, and pays for that. None after Ctrl-C.
    pub fn measure(&mut self, candidates: &Candidates, units: &[&Unit]) -> Option<Scores> {
        let scores = self.land.score(candidates, units, true)?;
        let charge = self.land.charge(&scores).min(self.left);
        self.tried += charge.min(candidates.size as u64);
        self.left -= charge;
        self.land.progress.advance(charge);
        Some(scores)
    }

    pub fn score(&mut self, candidates: Vec<Candidate>) -> Option<Vec<Point>> {
        let columns = Candidates::of(&candidates);
        let Scores { costs, losses, .. } = self.measure(&columns, &self.land.all_units())?;
        self.leaders.offer(self.land, &columns, &costs);
        let scored = candidates.into_iter().zip(costs).zip(losses);
        Some(scored.map(|((candidate, cost), loss)| Point { candidate, cost, loss }).collect())
    }

    pub fn score_one(&mut self, candidate: Candidate) -> Option<Point> {
        self.score(vec![candidate])?.pop()
    }

    /// The axes that are numbers, and the others.
    pub fn axes_by_kind(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.land.axes.len()).partition(|axis| self.land.axes[*axis].is_numeric())
    }
}
