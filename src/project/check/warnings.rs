//! Warnings that explain what the gate found, where that would be puzzling.

use super::results::{Report, VersionReport};
use super::settings::CheckSettings;
use crate::plan::ReadySuite;
use engine::base::limits::MAX_PROBLEMS_LISTED;
use engine::base::problem::Problem;
use engine::grade::Grade;
use gate::{Change, ChangeKind};

/// `report` is that of this suite alone.
pub(super) fn add_gate_warnings(suite: &ReadySuite, settings: &CheckSettings, report: &mut Report) {
    let changes = || report.results.iter().flat_map(|result| &result.diff.changed);
    report.problems.extend(changes().filter_map(excused_error).take(MAX_PROBLEMS_LISTED));
    if changes().any(|change| change.is_excused_later_try) {
        let problem = Problem::new("older snapshots hold only the first try of each row")
            .help("run `theorycheck accept`, so that changes in the other tries are noticed too");
        report.problems.push(problem.into_warning());
    }
    if suite.has_unknowns() {
        let warning = if settings.is_accepting {
            partial_accept(suite)
        } else {
            contradicted_unknowns(&report.results)
        };
        report.problems.extend(warning);
    }
}

/// A new reading that neither today's formula nor the base's can answer passes, but is most likely a typing mistake.
fn excused_error(change: &Change) -> Option<Problem> {
    if !change.is_excused {
        return None;
    }
    let message = format!("this new reading cannot be graded: {}", change.cause()?);
    Some(Problem::new(message).at(change.place()).into_warning())
}

fn partial_accept(suite: &ReadySuite) -> Option<Problem> {
    if suite.has_all_sets && suite.condition.is_none() {
        return None;
    }
    let problem = Problem::new(
        "readings share their unknowns, so accepting only some of them may change the predictions for the others",
    );
    Some(problem.help("run `theorycheck check` to see whether any changed").into_warning())
}

/// The scores and the gate solve the unknowns differently, so a new reading can fail at the gate but not in the scores.
fn contradicted_unknowns(results: &[VersionReport]) -> Option<Problem> {
    let is_new_failure = |change: &Change| change.kind == ChangeKind::Added && change.grade >= Grade::Failed;
    let fails_only_at_gate = |result: &VersionReport| {
        result.counts.failures() == 0 && result.diff.changed.iter().any(is_new_failure)
    };
    if !results.iter().any(fails_only_at_gate) {
        return None;
    }
    let problem = Problem::new(
        "a new reading does not fit the values that the accepted readings allow for the unknowns",
    );
    let help = "the scores show no failure, since they use unknowns that are solved from the old and the new readings together";
    Some(problem.help(help).into_warning())
}
