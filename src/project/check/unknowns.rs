//! Warnings about how a suite's unknowns were solved.

use super::results::{Report, VersionReport};
use crate::plan::Subject;
use engine::base::problem::Problem;
use engine::grade::Grade;
use gate::{Change, ChangeKind};

/// The scores and the gate solve unknowns from different readings, which is puzzling where they disagree.
pub(super) fn explain_unknowns(subject: &Subject, is_accepting: bool, report: &mut Report) {
    let fails_as_new = |change: &Change| change.kind == ChangeKind::Added && change.grade >= Grade::Failed;
    let disagrees = |result: &VersionReport| {
        result.counts.failures() == 0 && result.ruling.changed.iter().any(fails_as_new)
    };
    let warning = if is_accepting && (!subject.has_all_sets || subject.condition.is_some()) {
        Problem::new("the unknowns are shared, so accepting some readings may move others")
            .help("run `theorycheck check` to see")
    } else if !is_accepting && report.results.iter().any(disagrees) {
        Problem::new("a new reading contradicts what the accepted readings allow for the unknowns").help(
            "the scores show no failure, since they solve the unknowns from old and new readings together",
        )
    } else {
        return;
    };
    report.problems.push(warning.warning());
}
