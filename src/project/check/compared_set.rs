//! One set as it was graded today, beside its snapshots.

use super::line_collector::GradedSet;
use super::snapshot_folder::Snapshot;
use gate::Coverage;
use gate::snapshot::SetLines;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct ComparedSet<'a> {
    /// The set's name as the names of its snapshots have it.
    pub key: &'a str,
    pub coverage: Coverage,
    /// This is `None` for a set of which only snapshots are left.
    pub graded: Option<&'a GradedSet>,
    /// The snapshots, by version.
    pub snapshots: BTreeMap<&'a str, Snapshot>,
}

impl<'a> ComparedSet<'a> {
    pub fn add_snapshot(&mut self, version: &'a str, mut snapshot: Snapshot) {
        // A set's snapshots mostly list the same readings, whose text then needs to be in memory only once.
        if let Snapshot::Parsed(set_lines) = &mut snapshot {
            for earlier in self.snapshot_lines() {
                Arc::make_mut(set_lines).share_texts_with(earlier);
            }
        }
        self.snapshots.insert(version, snapshot);
    }

    /// The lines of each snapshot that could be read.
    pub fn snapshot_lines(&self) -> impl Iterator<Item = &Arc<SetLines>> {
        self.snapshots.values().filter_map(Snapshot::set_lines)
    }

    pub fn todays_lines(&self, version: &str) -> Option<&Arc<SetLines>> {
        self.graded?.under(version)
    }
}
