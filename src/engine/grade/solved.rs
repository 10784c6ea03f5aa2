//! What grading needs to know about a version's unknowns, once `unknowns` has solved them.

use crate::columns::{Batch, Column};
use std::borrow::Cow;

/// The values of a version's unknowns in the rows of one batch.
#[derive(Clone, Default)]
pub struct Solved {
    /// For each unknown, the position of the input that holds it, and its value in each row.
    pub columns: Vec<(usize, Column)>,
    /// For each row, its share of the surprise that is charged for choosing the values of its groups' unknowns.
    pub bits: Vec<f64>,
    /// The outputs whose odds cannot be tested, because they depend on values that are too loosely known.
    pub(crate) untested_outputs: Vec<usize>,
    /// For each row, what a snapshot records about its unknowns. That is `None` for a row that is in no group, and for
    /// every row unless the allowances were recorded.
    pub(crate) allowances: Vec<Option<Allowance>>,
}

/// A summary, for snapshots, of which values the readings allow for the unknowns of one reading's groups.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// How many combinations of values are allowed.
    pub combinations: u64,
    /// A hash of which combinations those are.
    pub values_digest: u32,
    /// A hash of the groups' keys, and of how many values each unknown is declared with.
    pub groups_digest: u32,
    /// How many readings the groups were solved from, including those of the groups that they are linked to.
    pub readings: u64,
    /// The reading's share of the surprise that is charged for choosing the values.
    pub bits: f64,
}

impl Solved {
    /// Puts the unknowns' values into a batch's columns.
    pub fn fill(&self, columns: &mut [Column]) {
        for (input, column) in &self.columns {
            columns[*input] = column.clone();
        }
    }

    /// The batch with the unknowns' values put in. It is copied only if there are any.
    pub fn filled<'a>(&self, batch: &'a Batch) -> Cow<'a, Batch> {
        let mut batch = Cow::Borrowed(batch);
        if !self.columns.is_empty() {
            self.fill(&mut batch.to_mut().columns);
        }
        batch
    }
}
