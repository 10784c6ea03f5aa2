//! The readings that unknowns are solved from.

use crate::columns::Batch;
use crate::schema::Cell;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// How well established a reading is. One miss in an earlier tier outweighs any number of misses in the later ones, so
/// new readings cannot pull an unknown away from the value that accepted readings need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// The reading is in this version's snapshot.
    Accepted,
    /// The reading is on the base branch, or was accepted under another version.
    Known,
    New,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Accepted, Self::Known, Self::New];
}

/// One reading, standing for all those that are identical to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Clue {
    /// The inputs, then the values seen.
    pub cells: Vec<Cell>,
    pub tier: Tier,
}

/// How often a clue occurs.
#[derive(Clone, Copy, Default)]
pub(super) struct Repeats {
    pub rows: u64,
    /// The sum of those rows' tallies.
    pub times: u64,
}

/// The different readings to solve from, in the order in which they were first added.
#[derive(Clone, Default)]
pub struct Clues(IndexMap<Clue, Repeats, FxBuildHasher>);

impl Clues {
    /// Adds one row. An input that is marked false in `input_matters` is left blank, so that more readings are identical.
    pub fn add(&mut self, batch: &Batch, row: usize, tier: Tier, input_matters: &[bool]) {
        let mut cells = Vec::with_capacity(batch.columns.len());
        for (index, column) in batch.columns.iter().enumerate() {
            let matters = input_matters.get(index).copied().unwrap_or(true);
            cells.push(if matters { column.get(row) } else { Cell::Blank });
        }
        let repeats = self.0.entry(Clue { cells, tier }).or_default();
        repeats.rows += 1;
        repeats.times = repeats.times.saturating_add(batch.times(row));
    }

    /// Whether some reading is of this tier.
    pub fn has(&self, tier: Tier) -> bool {
        self.0.keys().any(|clue| clue.tier == tier)
    }

    /// The clues of this tier and of those before it.
    pub(super) fn up_to(&self, last_tier: Tier) -> impl Iterator<Item = (&Clue, &Repeats)> {
        self.0.iter().filter(move |(clue, _)| clue.tier <= last_tier)
    }
}
