//! What solving gave for each version of a suite.

use crate::versions::ReadyVersion;
use engine::base::problem::Problem;
use engine::columns::Batch;
use engine::grade::Solved;
use engine::unknowns::{Group, Solution, Tier};
use gate::Tiers;

#[derive(Default)]
pub(super) struct VersionSolutions {
    /// A solution for each tier that has readings, and always one for the last. Empty with no unknowns.
    pub by_tier: Vec<(Tier, Solution)>,
    pub tiers: Tiers,
}

/// For each version.
pub struct Solutions(pub(super) Vec<Result<VersionSolutions, Problem>>);

impl Solutions {
    /// From all its readings. None past a limit, or for a version that was added later.
    pub fn of(&self, version: usize) -> Option<&Solution> {
        self.0.get(version)?.as_ref().ok()?.by_tier.last().map(|(_, solution)| solution)
    }

    pub fn groups(&self, version: usize) -> Vec<Group> {
        self.of(version).map(|solution| solution.groups.clone()).unwrap_or_default()
    }

    pub(super) fn problem(&self, version: usize) -> Option<&Problem> {
        self.0.get(version)?.as_ref().err()
    }

    pub fn columns_for(&self, versions: &[ReadyVersion], version: usize, batch: &Batch) -> Solved {
        let (Some(Ok(own)), Some(whole)) = (self.0.get(version), self.of(version)) else {
            return Solved::default();
        };
        let (Some(writer), [_, _, ..]) = (versions[version].line_writer(), &own.by_tier[..]) else {
            return whole.columns_for(batch.inputs(), batch.len());
        };
        Solution::columns_by_row(batch.inputs(), batch.len(), |row| {
            let tier = own.tiers.of(&writer, batch, row);
            own.by_tier.iter().find(|(own, _)| *own >= tier).map_or(whole, |(_, solution)| solution)
        })
    }
}
