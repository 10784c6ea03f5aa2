//! The unknowns of a suite's versions, solved over all its sets.

use std::sync::Arc;

use super::{Solutions, Subject};
use crate::columns::Batch;
use crate::grade::Selection;
use crate::readings::Set;
use crate::snapshot::LineWriter;
use crate::system::progress::Progress;
use crate::unknowns::{Clues, Seniority, Solution, Tier};
use crate::versions::ReadyVersion;

/// Which readings the unknowns are solved from.
#[derive(Clone, Copy)]
pub(crate) enum Grounds<'a> {
    /// Those that `--where` keeps, alike.
    Selected,
    /// Those, and after them a reading that is in no set yet.
    Newcomer(&'a Batch),
    /// All that can have snapshots. Each is graded by what its own tier and the earlier ones allow.
    Gate(&'a Seniority),
    /// Those that the snapshots will hold once the run's are accepted, alike.
    Accepting(&'a Seniority),
}

/// The rows that the version grades, of those selected.
fn graded_rows(version: &ReadyVersion, batch: &Batch, selection: &Selection) -> Vec<usize> {
    selection.under(version.applies.as_deref(), batch).rows(batch.len())
}

impl Subject {
    pub fn has_unknowns(&self) -> bool {
        self.versions.iter().any(ReadyVersion::has_unknowns)
    }

    /// Those that reports speak of.
    pub fn solutions(&self) -> &Solutions<'static> {
        self.solved.get_or_init(|| self.solve(Grounds::Selected))
    }

    pub fn solve<'a>(&self, grounds: Grounds<'a>) -> Solutions<'a> {
        let of_version = |version: &ReadyVersion| {
            let (Some(compiled), true) = (version.compiled(), version.has_unknowns()) else {
                return Ok(Vec::new());
            };
            let clues = self.clues(version, grounds);
            let tiers = Tier::ALL.into_iter().filter(|tier| {
                *tier == Tier::New || (matches!(grounds, Grounds::Gate(_)) && clues.has(*tier))
            });
            tiers
                .map(|tier| Ok((tier, Solution::new(compiled, version.applies.as_deref(), &clues, tier)?)))
                .collect()
        };
        let seniority = if let Grounds::Gate(seniority) = grounds { Some(seniority) } else { None };
        Solutions { by_version: self.versions.iter().map(of_version).collect(), seniority }
    }

    /// Problems with the files are left for grading to report.
    fn clues(&self, version: &ReadyVersion, grounds: Grounds) -> Clues {
        let (mut clues, matter, writer) =
            (Clues::default(), version.inputs_that_matter(), LineWriter::new(self.schema()));
        let mut sets: Vec<Arc<Set>> = self.sets.iter().chain(&self.other_sets).cloned().collect();
        let mut waiting = Seniority::default();
        if let Grounds::Gate(seniority) | Grounds::Accepting(seniority) = grounds {
            sets.retain(|set| set.key.is_some());
            waiting = seniority.clone();
        }
        self.reader.scan(
            &sets,
            &Progress::default(),
            |_, _, batch| batch,
            |piece| {
                let is_in_run = self.sets.iter().any(|set| Arc::ptr_eq(set, &piece.set));
                for batch in &piece.batches {
                    let selected = Selection::new(batch, self.condition.as_ref());
                    for row in graded_rows(version, batch, &Selection::new(batch, None)) {
                        let is_selected = !selected.0.contains_key(&row);
                        let mut tier = || waiting.take(&version.name, &writer.content(batch, row));
                        let tier = match grounds {
                            Grounds::Selected => is_selected.then_some(Tier::New),
                            Grounds::Newcomer(_) => is_selected.then_some(Tier::Known),
                            Grounds::Gate(_) => Some(tier()),
                            Grounds::Accepting(_) => {
                                (is_in_run && is_selected || tier() == Tier::Accepted).then_some(Tier::New)
                            }
                        };
                        if let Some(tier) = tier {
                            clues.add(batch, row, tier, &matter);
                        }
                    }
                }
            },
        );
        if let Grounds::Newcomer(batch) = grounds {
            for row in graded_rows(version, batch, &Selection::new(batch, None)) {
                clues.add(batch, row, Tier::New, &matter);
            }
        }
        clues
    }
}
