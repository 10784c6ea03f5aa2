//! The ways in which a reading can change.

use serde::Serialize;

/// The worst kind comes first. Changes are shown in this order, and the first kind is chosen where several apply.
/// The fields of [`Changes`] say what each kind means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Regressed,
    Edited,
    Removed,
    Added,
    Shifted,
    Improved,
    Moved,
}

impl ChangeKind {
    pub const ALL: [Self; 7] = [
        Self::Regressed,
        Self::Edited,
        Self::Removed,
        Self::Added,
        Self::Shifted,
        Self::Improved,
        Self::Moved,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::Edited => "edited",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::Shifted => "shifted",
            Self::Improved => "improved",
            Self::Moved => "moved",
        }
    }

    pub(crate) fn is_worse_than(self, other: Self) -> bool {
        self < other
    }
}

/// How many readings differ from the snapshots, in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Some value is further from what was seen, became an error, or is newly skipped.
    pub regressed: u64,
    /// Some value is nearer to what was seen, and none regressed.
    pub improved: u64,
    /// The prediction changed, but is neither nearer nor further.
    pub shifted: u64,
    /// The reading itself changed, or it is newly disputed or no longer disputed.
    pub edited: u64,
    /// The reading is in no snapshot yet.
    pub added: u64,
    /// The reading is in a snapshot, and is now gone.
    pub removed: u64,
    /// The reading is unchanged, but is now in another set of the suite.
    pub moved: u64,
}

/// These methods are for theorycheck's own crates, and are not part of the public interface.
#[doc(hidden)]
impl Changes {
    pub(crate) fn count_mut(&mut self, kind: ChangeKind) -> &mut u64 {
        match kind {
            ChangeKind::Regressed => &mut self.regressed,
            ChangeKind::Improved => &mut self.improved,
            ChangeKind::Shifted => &mut self.shifted,
            ChangeKind::Edited => &mut self.edited,
            ChangeKind::Added => &mut self.added,
            ChangeKind::Removed => &mut self.removed,
            ChangeKind::Moved => &mut self.moved,
        }
    }

    /// The kinds that occur at least once, with their counts.
    pub fn nonzero(mut self) -> Vec<(ChangeKind, u64)> {
        ChangeKind::ALL
            .into_iter()
            .map(|kind| (kind, *self.count_mut(kind)))
            .filter(|(_, count)| *count > 0)
            .collect()
    }
}
