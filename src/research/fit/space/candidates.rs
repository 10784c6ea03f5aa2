//! Candidates, singly and in columns.

/// A setting for every axis.
pub type Candidate = Vec<u64>;

/// Candidates as columns, so that they can be scored together. A candidate's index here is its lane.
#[derive(Clone)]
pub struct Candidates {
    /// For each axis, a setting for each candidate, or a single setting that they all share.
    pub settings: Vec<Vec<u64>>,
    pub count: usize,
}

impl Candidates {
    pub fn one(candidate: &Candidate) -> Self {
        Self { settings: candidate.iter().map(|setting| vec![*setting]).collect(), count: 1 }
    }

    pub fn of(candidates: &[Candidate]) -> Self {
        let column = |axis| candidates.iter().map(|candidate| candidate[axis]).collect();
        Self { settings: (0..candidates[0].len()).map(column).collect(), count: candidates.len() }
    }

    pub fn get(&self, lane: usize) -> Candidate {
        self.settings.iter().map(|column| column[lane.min(column.len() - 1)]).collect()
    }

    pub fn keep_only(&mut self, lanes: &[usize]) {
        for column in self.settings.iter_mut().filter(|column| column.len() > 1) {
            *column = lanes.iter().map(|lane| column[*lane]).collect();
        }
        self.count = lanes.len();
    }
}
