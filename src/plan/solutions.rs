//! What solving gave for each version of a suite.

use crate::base::problem::Problem;
use crate::columns::Batch;
use crate::grade::Solved;
use crate::snapshot::LineWriter;
use crate::unknowns::{Group, Seniority, Solution, Tier};
use crate::versions::ReadyVersion;

/// For each version: a solution for each tier that has readings, and always one for the last.
pub(crate) struct Solutions<'a> {
    pub(super) by_version: Vec<Result<Vec<(Tier, Solution)>, Problem>>,
    pub(super) seniority: Option<&'a Seniority>,
}

impl Solutions<'_> {
    /// From all its readings. None past a limit, or for a version that was added later.
    pub fn of(&self, version: usize) -> Option<&Solution> {
        self.by_version.get(version)?.as_ref().ok()?.last().map(|(_, solution)| solution)
    }

    pub fn groups(&self, version: usize) -> Vec<Group> {
        self.of(version).map(|solution| solution.groups.clone()).unwrap_or_default()
    }

    pub(super) fn problem(&self, version: usize) -> Option<&Problem> {
        self.by_version.get(version)?.as_ref().err()
    }

    pub fn solved(&self, versions: &[ReadyVersion], version: usize, batch: &Batch) -> Solved {
        let (Some(Ok(by_tier)), Some(whole)) = (self.by_version.get(version), self.of(version)) else {
            return Solved::default();
        };
        let (Some(seniority), Some(compiled), [_, _, ..]) =
            (self.seniority, versions[version].compiled(), &by_tier[..])
        else {
            return whole.solved(batch.inputs(), batch.len());
        };
        let writer = LineWriter::new(compiled.program.schema());
        Solution::solved_by_row(batch.inputs(), batch.len(), |row| {
            let tier = seniority.tier(&versions[version].name, &writer.content(batch, row));
            by_tier.iter().find(|(own, _)| *own >= tier).map_or(whole, |(_, solution)| solution)
        })
    }
}
