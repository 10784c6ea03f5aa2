//! Which lane of the outermost block each lane of a loop's body belongs to.

/// For each lane of a block, its owner: the outermost lane, and so the reading, for which it is worked out.
#[derive(Clone, Copy)]
pub(super) enum Owners<'a> {
    /// The block is the outermost one, so each lane is its own owner.
    Outermost { lane_count: usize },
    /// The block is a loop's body, and these are the owners of its lanes.
    InBody(&'a [u32]),
}

impl Owners<'_> {
    pub fn lane_count(self) -> usize {
        match self {
            Self::Outermost { lane_count } => lane_count,
            Self::InBody(owners) => owners.len(),
        }
    }

    pub fn of(self, lane: usize) -> usize {
        match self {
            Self::Outermost { .. } => lane,
            Self::InBody(owners) => owners[lane] as usize,
        }
    }
}
