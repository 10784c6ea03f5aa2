//! One batch of readings, with its grades under every version.

use super::ready_suite::ReadySuite;
use engine::base::problem::{Place, Problem, Problems};
use engine::columns::Batch;
use engine::grade::{Aside, GradedBatch, SetAsideRows};
use readings::Set;
use std::sync::Arc;

pub struct BatchResults<'a> {
    pub suite: &'a ReadySuite,
    pub set: &'a Arc<Set>,
    pub batch: &'a Batch,
    /// The rows that no version predicts, such as those that are disputed or that `--where` leaves out.
    pub selection: &'a SetAsideRows,
    /// For each of the suite's versions, its grades, or `None` if it did not run.
    pub by_version: &'a [Option<GradedBatch>],
}

impl BatchResults<'_> {
    /// How many of the rows `--where` keeps.
    pub(crate) fn reading_count(&self) -> u64 {
        let left_out = self.selection.0.values().filter(|reason| **reason == Aside::LeftOut).count();
        (self.batch.len() - left_out) as u64
    }

    /// The index and the grades of each version that ran.
    pub fn ran(&self) -> impl Iterator<Item = (usize, &GradedBatch)> {
        self.by_version.iter().enumerate().filter_map(|(version, graded)| Some((version, graded.as_ref()?)))
    }

    /// The same, but only for the versions whose grades can fail the run.
    pub(crate) fn versions_that_matter(&self) -> impl Iterator<Item = (usize, &GradedBatch)> {
        self.ran().filter(|(version, _)| self.suite.versions[*version].can_fail_run())
    }

    fn place(&self, row: usize) -> Place {
        self.set.place().at(self.batch.lines[row])
    }

    pub(super) fn problems(&self) -> Problems {
        let mut problems = self.readings_over_a_limit();
        self.report_readings_with_no_version(&mut problems);
        problems
    }

    pub(super) fn readings_over_a_limit(&self) -> Problems {
        let mut problems = Problems::default();
        for (version, graded) in self.ran() {
            let name = &self.suite.versions[version].name;
            for (row, reason) in &graded.set_aside.0 {
                if let Aside::Refused(limit) = reason {
                    let message = format!("under `{name}`, this reading is {limit}");
                    problems.push(Problem::new(message).at(self.place(*row)));
                }
            }
        }
        problems
    }

    /// Reports each reading that every current version skips. That can be told only if all of them ran.
    fn report_readings_with_no_version(&self, problems: &mut Problems) {
        let current: Vec<&GradedBatch> = self
            .ran()
            .filter(|(version, _)| self.suite.versions[*version].is_current)
            .map(|(_, graded)| graded)
            .collect();
        if current.is_empty() || current.len() != self.suite.config.current_versions().count() {
            return;
        }
        for row in current[0].set_aside.0.keys() {
            if current.iter().all(|graded| graded.set_aside.0.get(row) == Some(&Aside::NotApplicable)) {
                let problem =
                    Problem::new("no current version applies to this reading, so it would never be checked");
                let help = "check the reading's inputs, change a version's `applies` to include it, or add a version to `current`";
                problems.push(problem.help(help).at(self.place(*row)));
            }
        }
    }
}
