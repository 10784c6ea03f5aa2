//! Candidates, and their scores.

/// Lower is better.
pub(super) type Cost = u64;
pub(super) const MISS: Cost = 1 << 32;
pub(super) const BIT: f64 = 65536.0;

/// What a cost stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    /// `MISS` for each miss, and 1 more for each failure.
    Misses,
    /// `BIT` for each doubling of each error.
    ErrorSize,
    /// `BIT` for each bit.
    Surprise,
}

/// A setting for every axis.
pub(super) type Candidate = Vec<u64>;

/// Candidates as columns. An axis has a setting for each of them, or one for them all.
#[derive(Clone)]
pub(super) struct Candidates {
    pub settings: Vec<Vec<u64>>,
    pub size: usize,
}

impl Candidates {
    pub fn one(candidate: &Candidate) -> Self {
        Self { settings: candidate.iter().map(|setting| vec![*setting]).collect(), size: 1 }
    }

    pub fn of(candidates: &[Candidate]) -> Self {
        let column = |axis| candidates.iter().map(|candidate| candidate[axis]).collect();
        Self { settings: (0..candidates[0].len()).map(column).collect(), size: candidates.len() }
    }

    pub fn get(&self, lane: usize) -> Candidate {
        self.settings.iter().map(|settings| settings[lane.min(settings.len() - 1)]).collect()
    }
}

/// For each candidate: its cost, and a smooth measure of its errors for a search to follow.
pub(super) struct Scores {
    pub costs: Vec<Cost>,
    pub losses: Vec<f64>,
    /// The simple operations that these took.
    pub effort: u64,
}

impl Scores {
    pub fn new(size: usize, with_losses: bool) -> Self {
        Self { costs: vec![0; size], losses: vec![0.0; if with_losses { size } else { 0 }], effort: 0 }
    }

    pub fn add_bits(&mut self, lane: usize, bits: f64) {
        self.costs[lane] = self.costs[lane].saturating_add((bits * BIT).round() as Cost);
        if let Some(loss) = self.losses.get_mut(lane) {
            *loss += bits;
        }
    }
}

/// A reading, and how many it stands for.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub reading: usize,
    pub weight: u64,
}
