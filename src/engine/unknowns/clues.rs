//! The readings that unknowns are solved from, with identical ones as one.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::columns::Batch;
use crate::schema::Cell;

/// One miss of an earlier tier outweighs any number of misses of the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Accepted,
    /// On the base branch, or accepted under another version.
    Known,
    New,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Accepted, Self::Known, Self::New];
}

#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub rows: u64,
    /// The sum of their tallies.
    pub times: u64,
}

/// Each reading's inputs and values seen.
#[derive(Clone, Default)]
pub struct Clues(pub(super) IndexMap<(Vec<Cell>, Tier), Weight, FxBuildHasher>);

impl Clues {
    /// Only the inputs that `matter` are kept, so that more readings are alike.
    pub fn add(&mut self, batch: &Batch, row: usize, tier: Tier, matter: &[bool]) {
        let kept = |(index, column): (usize, &crate::columns::Column)| {
            if matter.get(index) == Some(&false) { Cell::Blank } else { column.get(row) }
        };
        let weight = self.0.entry((batch.columns.iter().enumerate().map(kept).collect(), tier)).or_default();
        weight.rows += 1;
        weight.times = weight.times.saturating_add(batch.times(row));
    }

    pub fn has(&self, tier: Tier) -> bool {
        self.0.keys().any(|(_, own)| *own == tier)
    }
}
