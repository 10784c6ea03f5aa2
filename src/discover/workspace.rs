//! What one thread of the search works with.

use crate::columns::Samples;
use crate::constants::ErrorModel;
use crate::tree::{Tape, Tree};
use engine::base::progress::Progress;

/// Some samples, with a tape to work trees out on. The stages from `shapes` to `dice` all take one.
pub struct Workspace<'a> {
    pub samples: &'a Samples,
    pub error_model: &'a ErrorModel,
    pub progress: &'a Progress,
    pub tape: Tape,
}

impl<'a> Workspace<'a> {
    pub fn new(samples: &'a Samples, error_model: &'a ErrorModel, progress: &'a Progress) -> Self {
        Self { samples, error_model, progress, tape: Tape::default() }
    }

    /// Does a job on other rows, and counts its effort here.
    pub fn on_other_rows<T>(&mut self, samples: &Samples, job: impl FnOnce(&mut Workspace) -> T) -> T {
        let error_model = ErrorModel::new(samples);
        let mut workspace = Workspace::new(samples, &error_model, self.progress);
        let result = job(&mut workspace);
        self.spend(workspace.tape.effort);
        result
    }

    /// The tree's result in each row. The tree stays on the tape.
    pub fn evaluate(&mut self, tree: &Tree) -> &[f64] {
        self.tape.evaluate(tree, self.samples)
    }

    /// Counts work against the budget, in simple operations. The tape counts its own runs.
    pub fn spend(&mut self, effort: u64) {
        self.tape.effort += effort;
    }

    pub fn spend_per_row(&mut self, effort: u64) {
        self.spend(effort * self.samples.len() as u64);
    }
}
