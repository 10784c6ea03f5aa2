//! The scores of candidates.

/// What candidates are ranked by. Lower is better. It is a whole number, so that ties are exact.
pub type Cost = u64;

/// Where the measure is misses, each miss costs this much and each failure 1 more. So failures only break ties.
pub const COST_OF_A_MISS: Cost = 1 << 32;
/// Where the measure is surprise, a bit costs this much. Where it is the size of the errors, so does each doubling.
pub const COST_OF_A_BIT: f64 = 65536.0;

pub fn total_cost(costs: &[Cost]) -> Cost {
    costs.iter().copied().fold(0, Cost::saturating_add)
}

pub struct Scores {
    /// The cost of each candidate.
    pub costs: Vec<Cost>,
    /// For each candidate, a smooth measure of its errors, for a search to follow. Empty where none was asked for.
    pub losses: Vec<f64>,
    /// The simple operations that the scoring took.
    pub effort: u64,
}

impl Scores {
    pub fn costs_only(candidate_count: usize) -> Self {
        Self { costs: vec![0; candidate_count], losses: Vec::new(), effort: 0 }
    }

    pub fn with_losses(candidate_count: usize) -> Self {
        Self { losses: vec![0.0; candidate_count], ..Self::costs_only(candidate_count) }
    }

    pub fn add_bits(&mut self, lane: usize, bits: f64) {
        self.costs[lane] = self.costs[lane].saturating_add((bits * COST_OF_A_BIT).round() as Cost);
        if let Some(loss) = self.losses.get_mut(lane) {
            *loss += bits;
        }
    }
}
