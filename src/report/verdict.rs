//! A report's last words: whether it passed, why, and what to do next.

use super::phrases::{changed_results, worsened_results};
use super::view::View;
use engine::base::wording::{counted, grouped, joined, listed, shell_word};
use engine::grade::Counts;
use engine::odds::{self, Odds};
use gate::{ChangeKind, FailOn};
use indexmap::IndexSet;
use project::check::{Report, VersionReport};

pub struct Verdict {
    pub headline: String,
    /// Each a sentence, and perhaps a command to follow it.
    pub advice: Vec<(String, Option<String>)>,
}

/// The outputs whose odds are like this under some version that matters, in words.
fn outputs_with(report: &Report, is_wanted: impl Fn(&VersionReport, &Odds) -> bool) -> Option<String> {
    let mut outputs = IndexSet::new();
    for result in report.results.iter().filter(|result| result.matters) {
        outputs.extend(result.odds.iter().filter(|odds| is_wanted(result, odds)).map(|odds| &odds.output));
    }
    (!outputs.is_empty()).then(|| listed(outputs, "and"))
}

fn reasons(report: &Report) -> Vec<String> {
    let fail_on = report.fail_on;
    let mut reasons = Vec::new();
    for kind in ChangeKind::ALL {
        // A reading counts once, under however many versions it changed.
        let mut by_suite = std::collections::BTreeMap::new();
        for result in &report.results {
            let count = result
                .ruling
                .changed
                .iter()
                .filter(|change| change.kind == kind && result.threshold(fail_on).fails_change(change))
                .count();
            let most = by_suite.entry(&result.suite).or_insert(0);
            *most = count.max(*most);
        }
        let count: usize = by_suite.values().sum();
        let phrase = if kind == ChangeKind::Added {
            format!("{} failed", counted(count, "new reading"))
        } else {
            format!("{} {}", counted(count, "reading"), kind.name())
        };
        reasons.extend((count > 0).then_some(phrase));
    }
    let values: u64 = report.results.iter().map(|result| result.failing_values(fail_on)).sum();
    let has_errors = report.results.iter().any(|result| result.matters && result.counts.error > 0);
    let how = if fail_on == FailOn::Lenient {
        "missed"
    } else if has_errors {
        "failed or had no answer"
    } else {
        "failed"
    };
    reasons.extend((values > 0).then(|| format!("{} {how}", counted(values, "value"))));
    reasons.extend(
        report
            .results
            .iter()
            .any(|result| result.threshold(fail_on).fails_switch(&result.ruling))
            .then(|| "`current` changed".to_owned()),
    );
    if report.results.iter().any(|result| result.threshold(fail_on).fails_surprise(&result.ruling)) {
        reasons.push("the readings became more surprising".to_owned());
    }
    let rejected =
        outputs_with(report, |result, odds| result.threshold(fail_on).fails_odds(odds, &result.ruling));
    reasons.extend(rejected.map(|outputs| format!("the odds of {outputs} are rejected")));
    reasons
}

fn headline(report: &Report) -> String {
    let (mut reasons, problems) = (reasons(report), report.problems.errors.total());
    if problems > 0 {
        reasons.insert(0, format!("{} to mend", counted(problems, "problem")));
    }
    if !reasons.is_empty() {
        return format!("FAILED: {}.", listed(reasons, "and"));
    }
    let mut total = Counts::default();
    for result in report.results.iter().filter(|result| result.matters) {
        total.add(result.counts);
    }
    if total.misses() == 0 {
        return format!("PASSED: {} exact.", counted(total.exact, "value"));
    }
    let misses = [(total.lenient, "lenient"), (total.failed, "failed"), (total.error, "with no answer")];
    let misses = misses
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, grade)| format!("{} {grade}", grouped(count)));
    format!(
        "PASSED: {} of {} exact, {}.",
        grouped(total.exact),
        counted(total.graded(), "value"),
        joined(misses, ", ")
    )
}

/// Whether the result's suite has just had its snapshots turned off, and is held against the base alone.
fn is_turned_off(report: &Report, result: &VersionReport) -> bool {
    result.ruling.changed.iter().any(|change| change.is_against_base())
        && report.suites.iter().any(|suite| suite.name == result.suite && !suite.has_snapshots)
}

fn advice_on_changes(report: &Report, accept: &str) -> Vec<(String, Option<String>)> {
    let (turned_off, guarded): (Vec<_>, Vec<_>) =
        changed_results(report).into_iter().partition(|result| is_turned_off(report, result));
    let mut advice = Vec::new();
    if !turned_off.is_empty() {
        advice.push(("The base branch guards a suite that has `snapshots = false` here. Turn its snapshots off in a change of its own.".to_owned(), None));
    }
    if guarded.iter().any(|result| result.ruling.beyond_accepting > 0) {
        advice.push(("A reading that was never accepted has no snapshot line to remove. Put it back and give it a `disputed` remark, or accept it on the base branch first and remove it afterwards.".to_owned(), None));
    }
    if guarded.iter().any(|result| {
        result.ruling.switch.is_some() || result.ruling.changed.len() > result.ruling.beyond_accepting
    }) {
        advice.push((
            "If these changes are right, accept them and commit the snapshots:".to_owned(),
            Some(accept.to_owned()),
        ));
    }
    advice
}

pub fn verdict(report: &Report, view: &View) -> std::io::Result<Verdict> {
    let mut advice = Vec::new();
    if let Some(result) = report.results.iter().find(|result| result.failing_values(report.fail_on) > 0) {
        for listed in result.listing.worst(1)? {
            let command =
                format!("theorycheck explain {}{}", shell_word(&listed.place.to_string()), view.formulas);
            advice.push(("To see every step of one:".to_owned(), Some(command)));
        }
    }
    let accept = format!("theorycheck accept{}", view.scope);
    for verdict in [odds::Verdict::Rejected, odds::Verdict::Doubtful] {
        let outputs = outputs_with(report, |result, odds| {
            odds.verdict == verdict && !result.threshold(report.fail_on).fails_odds(odds, &result.ruling)
        });
        advice.extend(
            outputs.map(|outputs| (format!("Warning: the odds of {outputs} are {}.", verdict.name()), None)),
        );
    }
    let can_be_accepted = |result: &VersionReport| {
        result.failing_odds(report.fail_on).next().is_some()
            && result.current
            && report.suites.iter().any(|suite| suite.name == result.suite && suite.has_snapshots)
    };
    if matches!(report.fail_on, FailOn::Change | FailOn::Regression)
        && report.results.iter().any(can_be_accepted)
    {
        advice.push((
            "To let rejected odds stand until the formula is mended, accept the whole suite:".to_owned(),
            Some(format!("theorycheck accept{}", view.formulas)),
        ));
    }
    for result in worsened_results(report) {
        let count = result.ruling.worse_than_base.len();
        let is = if count == 1 { "is" } else { "are" };
        let sentence = format!(
            "Warning: under {}, {} {is} worse than on the base branch.",
            result.label(),
            counted(count, "reading")
        );
        advice.push((sentence, None));
    }
    // Accepting any changes brings the snapshots up to date too.
    let is_only_outdated =
        |result: &&VersionReport| result.ruling.is_outdated && result.ruling.changed.is_empty();
    let outdated = listed(report.results.iter().filter(is_only_outdated).map(VersionReport::label), "and");
    if !outdated.is_empty() {
        let sentence = format!(
            "The snapshots of {outdated} do not record all of today's draws and unknowns, so only --base can see every change in those. To bring them up to date:"
        );
        advice.push((sentence, Some(accept.clone())));
    }
    let unguarded: u64 = report.suites.iter().map(|suite| report.unguarded(suite)).sum();
    if unguarded > 0 {
        let guard = if report.suites.iter().any(|suite| suite.has_base) {
            "guarded only by --base"
        } else {
            "unguarded"
        };
        let is = if unguarded == 1 { "is" } else { "are" };
        let is_all_there_is = changed_results(report).is_empty() && !report.problems.any();
        advice.push((
            format!("{} {is} not accepted yet, and so {guard}.", counted(unguarded, "reading")),
            is_all_there_is.then(|| accept.clone()),
        ));
    }
    if !report.problems.any() {
        advice.extend(advice_on_changes(report, &accept));
    }
    Ok(Verdict { headline: headline(report), advice })
}
