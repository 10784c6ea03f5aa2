//! What a search comes to.

use super::work::Work;
use crate::claim::{Approximation, Rivals, Status};
use crate::columns::Samples;
use crate::constants::ErrorModel;
use crate::polish::judged;
use crate::tree::{Mode, Tree};
use crate::workspace::Workspace;
use engine::base::progress::Progress;

pub struct Found {
    pub tree: Tree,
    /// What the search believes of it. What is reported comes from the engine's grades.
    pub status: Status,
    /// `Mending` if it is the author's formula with some changes.
    pub mode: Mode,
    /// The rows that the search for its shape did not see.
    pub held_out_rows: Vec<usize>,
    /// For a formula with draws: the best one without, in case the engine rejects the odds.
    pub without_draws: Option<Approximation>,
    pub rivals: Rivals,
    pub spent: Work,
}

impl Found {
    /// Its length plus the surprise of these samples under it, which is what two results are compared by.
    pub fn bits(&self, samples: &Samples, progress: &Progress) -> f64 {
        let error_model = ErrorModel::new(samples);
        judged(&mut Workspace::new(samples, &error_model, progress), self.tree.clone()).bits
    }
}
