//! The ways in which a reading can change.

use serde::Serialize;

/// The worst first: in this order they are shown, and the first is chosen where several apply.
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
        ["regressed", "edited", "removed", "added", "shifted", "improved", "moved"][self as usize]
    }
}

/// How many readings differ from the snapshots, in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Some value is further from what was seen, became an error, or is newly skipped.
    pub regressed: u64,
    /// None is, and some value is nearer.
    pub improved: u64,
    /// Another prediction, no nearer and no further.
    pub shifted: u64,
    /// The same id with other content, or newly disputed.
    pub edited: u64,
    /// In no snapshot yet.
    pub added: u64,
    /// In a snapshot, and now gone.
    pub removed: u64,
    /// Unchanged, in another set of the suite.
    pub moved: u64,
}

/// For the other crates, and no part of the public interface.
#[doc(hidden)]
impl Changes {
    pub fn of(&mut self, kind: ChangeKind) -> &mut u64 {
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

    /// The kinds that occur, with their counts.
    pub fn present(mut self) -> Vec<(ChangeKind, u64)> {
        ChangeKind::ALL
            .into_iter()
            .map(|kind| (kind, *self.of(kind)))
            .filter(|(_, count)| *count > 0)
            .collect()
    }
}
