//! What one line of a guided search keeps: its share of the budget, and the best that it has met.

use super::leaders::Leaders;
use crate::fit::scoring::{Component, Cost, Scores, ScoringUnit};
use crate::fit::space::{Candidate, Candidates};
use engine::base::seeded::Seeded;

#[derive(Clone)]
pub struct Scored {
    pub candidate: Candidate,
    pub cost: Cost,
    /// A smooth measure of its errors.
    pub loss: f64,
}

pub fn with_least_loss(scored: Vec<Scored>) -> Option<Scored> {
    scored.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
}

pub struct Searcher<'a> {
    pub component: &'a Component<'a>,
    pub random: Seeded,
    pub leaders: Leaders,
    pub budget_left: u64,
    /// How many candidates it has scored.
    pub tried: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(component: &'a Component, seed: u64, budget: u64, leaders: Leaders) -> Self {
        Self { component, random: Seeded::new(seed), leaders, budget_left: budget, tried: 0 }
    }

    /// How many more candidates it may score. None are left after Ctrl-C.
    pub fn candidates_left(&self) -> u64 {
        if self.component.progress.is_interrupted() {
            return 0;
        }
        self.budget_left / self.component.per_candidate.charge
    }

    /// Whether some candidate costs nothing, so that none can be better.
    pub fn has_a_perfect_candidate(&self) -> bool {
        self.leaders.cost == 0
    }

    /// Scores candidates on some of the units, and pays for that from the budget. None after Ctrl-C.
    pub fn score_on(&mut self, candidates: &Candidates, units: &[&ScoringUnit]) -> Option<Scores> {
        let scores = self.component.scores(candidates, units)?;
        let charge = self.component.charge_for(&scores).min(self.budget_left);
        self.tried += charge.min(candidates.count as u64);
        self.budget_left -= charge;
        self.component.progress.advance(charge);
        Some(scores)
    }

    /// Scores candidates on every unit, and offers them to the leaders. None after Ctrl-C.
    pub fn score(&mut self, candidates: Vec<Candidate>) -> Option<Vec<Scored>> {
        let columns = Candidates::of(&candidates);
        let Scores { costs, losses, .. } = self.score_on(&columns, &self.component.all_units())?;
        self.leaders.offer(self.component, &columns, &costs);
        let scored = candidates.into_iter().zip(costs).zip(losses);
        Some(scored.map(|((candidate, cost), loss)| Scored { candidate, cost, loss }).collect())
    }

    pub fn score_one(&mut self, candidate: Candidate) -> Option<Scored> {
        self.score(vec![candidate])?.pop()
    }
}
