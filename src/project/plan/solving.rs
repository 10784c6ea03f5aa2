//! The unknowns of a suite's versions, solved over all its sets.

use super::solutions::VersionSolutions;
use engine::base::problem::Problem;
use std::sync::Arc;

use super::{Solutions, Subject};
use crate::versions::ReadyVersion;
use engine::columns::Batch;
use engine::grade::Selection;
use engine::unknowns::{Clues, Solution, Tier};
use gate::snapshot::LineWriter;
use gate::{Identity, Seniority, Tiers};
use readings::Set;

/// Which readings the unknowns are solved from.
#[derive(Clone, Copy)]
pub enum Grounds<'a> {
    /// Those that `--where` keeps, alike.
    Selected,
    /// Those, and after them a reading that is in no set yet.
    Newcomer(&'a Batch),
    /// All that can have snapshots. Each is graded by what its own tier and the earlier ones allow.
    Gate(&'a Seniority),
    /// Those that the snapshots will hold once the run's are accepted, alike.
    Accepting(&'a Seniority),
}

impl<'a> Grounds<'a> {
    fn seniority(self) -> Option<&'a Seniority> {
        if let Self::Gate(seniority) | Self::Accepting(seniority) = self { Some(seniority) } else { None }
    }
}

type Batches = [(Arc<Set>, Batch)];

fn identities(writer: &LineWriter, batches: &Batches) -> Vec<Identity> {
    let mut all = Vec::new();
    for (set, batch) in batches {
        let key = set.snapshot_key().unwrap_or_default();
        all.extend((0..batch.len()).map(|row| Identity::of_row(&key, writer, batch, row)));
    }
    all
}

/// The rows that the version grades, whatever `--where` says.
fn graded_rows(version: &ReadyVersion, batch: &Batch) -> Vec<usize> {
    Selection::new(batch, None).under(version.applies.as_deref(), batch).rows(batch.len())
}

impl Subject {
    pub fn has_unknowns(&self) -> bool {
        self.versions.iter().any(ReadyVersion::has_unknowns)
    }

    /// Those that reports speak of.
    pub fn solutions(&self) -> &Solutions {
        self.solved.get_or_init(|| self.solve(Grounds::Selected))
    }

    /// Problems with the files are left for grading to report.
    pub fn solve(&self, grounds: Grounds) -> Solutions {
        let mut sets: Vec<Arc<Set>> = self.sets.iter().chain(&self.other_sets).cloned().collect();
        if grounds.seniority().is_some() {
            sets.retain(|set| set.key.is_some());
        }
        let batches = if self.has_unknowns() { self.reader.batches(&sets) } else { Vec::new() };
        Solutions(
            self.versions.iter().map(|version| self.solve_version(version, &batches, grounds)).collect(),
        )
    }

    fn solve_version(
        &self,
        version: &ReadyVersion,
        batches: &Batches,
        grounds: Grounds,
    ) -> Result<VersionSolutions, Problem> {
        let (Some(compiled), Some(writer), true) =
            (version.compiled(), version.line_writer(), version.has_unknowns())
        else {
            return Ok(VersionSolutions::default());
        };
        let (readings, tiers) = match grounds.seniority() {
            Some(seniority) => {
                let readings = identities(&writer, batches);
                let tiers = seniority.tiers(&version.name, &readings);
                (readings, tiers)
            }
            None => Default::default(),
        };
        let clues = self.clues(version, batches, grounds, &tiers);
        let mut by_tier = Vec::new();
        for tier in Tier::ALL {
            if tier == Tier::New || (matches!(grounds, Grounds::Gate(_)) && clues.has(tier)) {
                let mut solution = Solution::new(compiled, version.applies.as_deref(), &clues, tier)?;
                if grounds.seniority().is_some() {
                    solution.record_allowances(&clues, tier);
                }
                by_tier.push((tier, solution));
            }
        }
        Ok(VersionSolutions { by_tier, tiers: Tiers::new(readings, &tiers) })
    }

    /// `tiers` has one for each row of the batches, where the grounds have a seniority.
    fn clues(&self, version: &ReadyVersion, batches: &Batches, grounds: Grounds, tiers: &[Tier]) -> Clues {
        let (mut clues, matter, mut first) = (Clues::default(), version.inputs_that_matter(), 0);
        for (set, batch) in batches {
            let is_in_run = self.sets.iter().any(|own| own.path == set.path);
            let selected = Selection::new(batch, self.condition.as_ref());
            for row in graded_rows(version, batch) {
                let is_selected = !selected.0.contains_key(&row);
                let tier = match grounds {
                    Grounds::Selected if is_selected => Tier::New,
                    Grounds::Newcomer(_) if is_selected => Tier::Known,
                    Grounds::Gate(_) => tiers[first + row],
                    Grounds::Accepting(_)
                        if (is_in_run && is_selected) || tiers[first + row] == Tier::Accepted =>
                    {
                        Tier::New
                    }
                    _ => continue,
                };
                clues.add(batch, row, tier, &matter);
            }
            first += batch.len();
        }
        if let Grounds::Newcomer(batch) = grounds {
            for row in graded_rows(version, batch) {
                clues.add(batch, row, Tier::New, &matter);
            }
        }
        clues
    }
}
