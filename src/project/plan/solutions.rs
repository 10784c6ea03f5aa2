//! The values that were found for the unknowns of each version of a suite.

use crate::versions::ReadyVersion;
use engine::base::problem::Problem;
use engine::columns::Batch;
use engine::grade::Solved;
use engine::unknowns::{Group, Solution, Tier};
use gate::ReadingTiers;

/// A solution from the readings of this tier and of the earlier ones.
pub(super) struct TierSolution {
    pub tier: Tier,
    pub solution: Solution,
}

#[derive(Default)]
pub(super) struct VersionSolutions {
    /// The earliest tier comes first, and the last solution is always from all the readings. This is empty for a
    /// version with no unknowns.
    pub by_tier: Vec<TierSolution>,
    pub tiers: ReadingTiers,
}

/// For each version, its solutions or the problem that kept it from being solved.
pub struct Solutions(pub(super) Vec<Result<VersionSolutions, Problem>>);

impl Solutions {
    fn of_version(&self, version: usize) -> Option<&VersionSolutions> {
        self.0.get(version)?.as_ref().ok()
    }

    /// The version's solution from all the readings. Returns `None` if the version has no unknowns, was over a limit,
    /// or was added to the suite after the solving.
    pub fn of(&self, version: usize) -> Option<&Solution> {
        self.of_version(version)?.by_tier.last().map(|last| &last.solution)
    }

    pub fn groups(&self, version: usize) -> Vec<Group> {
        self.of(version).map(|solution| solution.groups.clone()).unwrap_or_default()
    }

    pub(super) fn problem(&self, version: usize) -> Option<&Problem> {
        self.0.get(version)?.as_ref().err()
    }

    /// The values of the version's unknowns for each row of a batch. A row takes them from its own tier's solution.
    pub fn columns_for(&self, versions: &[ReadyVersion], version: usize, batch: &Batch) -> Solved {
        let Some(solutions) = self.of_version(version) else { return Solved::default() };
        let Some(last) = solutions.by_tier.last() else { return Solved::default() };
        if solutions.by_tier.len() > 1
            && let Some(writer) = versions[version].line_writer()
        {
            return Solution::columns_by_row(batch.inputs(), batch.len(), |row| {
                let tier = solutions.tiers.of_row(&writer, batch, row);
                &solutions.by_tier.iter().find(|solved| solved.tier >= tier).unwrap_or(last).solution
            });
        }
        last.solution.columns_for(batch.inputs(), batch.len())
    }
}
