//! One set as it was graded today, beside its snapshots.

use super::record::GradedSet;
use super::store::Stored;
use gate::Coverage;
use gate::snapshot::SetLines;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct ComparedSet<'a> {
    pub key: &'a str,
    pub coverage: Coverage,
    /// None for a set that is gone.
    pub graded: Option<&'a GradedSet>,
    /// By version.
    pub stored: BTreeMap<&'a str, Stored>,
}

impl<'a> ComparedSet<'a> {
    /// A set's snapshots mostly list the same readings, which are then kept only once.
    pub fn add(&mut self, version: &'a str, mut stored: Stored) {
        if let Stored::Other(own) = &mut stored {
            for other in self.stored.values().filter_map(Stored::set_lines) {
                Arc::make_mut(own).share_with(other);
            }
        }
        self.stored.insert(version, stored);
    }

    pub fn today(&self, version: &str) -> Option<&Arc<SetLines>> {
        self.graded?.by_version.iter().find(|set_lines| set_lines.version == version)
    }
}
