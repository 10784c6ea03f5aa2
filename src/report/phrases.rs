//! The words that every format for people shares.

use super::View;
use crate::base::wording::{counted, grouped, joined, listed, shell_word, shortened};
use crate::check::{Listed, ListedValue, Report, SuiteReport, VersionReport};
use crate::config::{Evidence, FailOn};
use crate::grade::{Counts, Grade};
use crate::number::Number;
use crate::schema::Cell;
use crate::snapshot::{Change, ChangeKind, Outcome};

pub(crate) fn marked(grade: Grade) -> &'static str {
    match grade {
        Grade::Exact => "✅ exact",
        Grade::Unchanged => "➖ exact, unchanged",
        Grade::Lenient => "☑️ lenient",
        Grade::Failed => "❌ failed",
        Grade::Error => "💥 error",
        Grade::Skipped | Grade::Unseen => "⏭️ skipped",
    }
}

pub(crate) fn signed(number: &Number) -> String {
    format!("{}{}", if number.is_negative() { "" } else { "+" }, number.brief())
}

/// `-1 (-0.22%)`
pub(crate) fn off_by(value: &ListedValue) -> String {
    let Some(difference) = value.difference.as_ref().filter(|difference| !difference.is_zero()) else {
        return String::new();
    };
    let digits = |percent: &Number| {
        if percent.abs() < Number::ONE {
            percent.significant(2)
        } else {
            percent.rounded_to(crate::number::Rounding::HalfAway, 1)
        }
    };
    let percent = value.percent.as_ref().map(|percent| format!(" ({}%)", signed(&digits(percent))));
    signed(difference) + &percent.unwrap_or_default()
}

pub(crate) fn predicted(value: &ListedValue) -> String {
    value.predicted.as_ref().map(Number::brief).unwrap_or_default()
}

pub(crate) fn assignments<'a>(cells: impl IntoIterator<Item = &'a (String, Cell)>) -> String {
    joined(
        cells.into_iter().map(|(name, cell)| {
            if *cell == Cell::Bool(true) { name.clone() } else { format!("{name}={}", cell.brief()) }
        }),
        " ",
    )
}

/// The id, then the inputs.
pub(crate) fn identity(id: Option<&String>, inputs: &str) -> String {
    id.map_or(inputs.to_owned(), |id| format!("\"{id}\"  {inputs}"))
}

/// The place, then the id.
pub(crate) fn titled(listed: &Listed) -> String {
    format!("{}  {}", listed.place, identity(listed.remarks.id.as_ref(), ""))
}

/// The values of a reading that are worth a row.
pub(crate) fn shown_values(listed: &Listed, all: bool) -> impl Iterator<Item = &ListedValue> {
    listed.values.iter().filter(move |value| all || !value.grade.is_exact())
}

/// Errors, hidden values and remarks, a line each.
pub(crate) fn notes(listed: &Listed, all: bool) -> Vec<String> {
    let mut notes: Vec<String> = listed.values.iter().filter_map(|value| value.error.clone()).collect();
    notes.dedup();
    let spreads = shown_values(listed, all).filter_map(|value| Some((value, value.spread.as_ref()?)));
    let spreads = spreads.map(|(value, spread)| match spread.count {
        1 => format!("1 possible {}", value.name),
        count => format!(
            "{} possible for {}, {} to {}",
            grouped(count),
            value.name,
            spread.least.brief(),
            spread.most.brief()
        ),
    });
    let how = if listed.grade.is_exact() { "matched" } else { "nearest" };
    let hidden = (!listed.hidden.is_empty()).then(|| {
        format!(
            "{how} with {}",
            shortened(
                &joined(listed.hidden.iter().map(|(name, cell)| format!("{name}={}", cell.brief())), " "),
                120
            )
        )
    });
    notes.extend(Some(joined(hidden.into_iter().chain(spreads), "; ")).filter(|note| !note.is_empty()));
    let remarks = &listed.remarks;
    let remarks = [
        ("disputed", &remarks.disputed),
        ("note", &remarks.note),
        ("by", &remarks.by),
        ("link", &remarks.link),
    ];
    notes.extend(
        remarks
            .into_iter()
            .filter_map(|(name, text)| Some(format!("{name}: {}", shortened(text.as_ref()?, 300)))),
    );
    notes
}

pub(crate) fn value_sentence(value: &ListedValue) -> String {
    let seen = format!("{}: seen {}", value.name, value.observed.brief());
    match (&value.error, &value.predicted) {
        (Some(error), _) => format!("{seen}, error: {error}"),
        (None, Some(_)) if value.grade.is_miss() => format!(
            "{seen}, predicted {}, off by {}, {}",
            predicted(value),
            off_by(value),
            value.grade.name()
        ),
        _ => format!("{seen}, {}", value.grade.name()),
    }
}

pub(crate) fn outcome(outcome: &Option<Outcome>) -> String {
    match outcome {
        Some(Outcome::Predicted(number, grade)) => format!("{} {}", number.brief(), grade.name()),
        Some(Outcome::Disputed) => "disputed".to_owned(),
        Some(other) => other.grade().name().to_owned(),
        None => String::new(),
    }
}

pub(crate) fn change_notes(change: &Change) -> Vec<String> {
    let excuse = "warning: the base branch's formula fails this new reading just as badly, so it is evidence and no fault";
    change.notes.iter().cloned().chain(change.excused.then(|| excuse.to_owned())).collect()
}

pub(crate) fn change_summary(result: &VersionReport) -> String {
    joined(
        result
            .changes
            .present()
            .into_iter()
            .map(|(kind, count)| format!("{} {}", grouped(count), kind.name())),
        ", ",
    )
}

/// The results with something to show, those with regressions first.
pub(crate) fn changed_results(report: &Report) -> Vec<&VersionReport> {
    let mut changed: Vec<&VersionReport> = report
        .results
        .iter()
        .filter(|result| !result.changed.is_empty() || result.switch.is_some())
        .collect();
    changed.sort_by_key(|result| (result.changes.regressed == 0, !result.matters));
    changed
}

/// Every reading that a formula moved; but of those that only came, went or moved house, a few.
pub(crate) fn shown_changes<'a>(result: &'a VersionReport, view: &View) -> Vec<&'a Change> {
    let mut seen = [0; ChangeKind::ALL.len()];
    let is_shown = |change: &&Change| {
        seen[change.kind as usize] += 1;
        let is_bulk = matches!(change.kind, ChangeKind::Added | ChangeKind::Removed | ChangeKind::Moved);
        view.all || view.limit.is_some() || !is_bulk || seen[change.kind as usize] <= super::SCREENFUL
    };
    result.changed.iter().filter(is_shown).take(view.limit.unwrap_or(usize::MAX)).collect()
}

/// The header and rows of the table of scores, without the columns that would say nothing.
pub(crate) fn scores(report: &Report) -> (Vec<&'static str>, Vec<Vec<String>>) {
    type Column = (&'static str, fn(&Counts) -> u64);
    let columns: [Column; 5] = [
        (">exact", |c| c.exact),
        (">lenient", |c| c.lenient),
        (">failed", |c| c.failed),
        (">error", |c| c.error),
        (">skipped", |c| c.skipped),
    ];
    let is_used = |(index, (_, count)): &(usize, Column)| {
        *index < 3 || report.results.iter().any(|result| count(&result.counts) > 0)
    };
    let columns: Vec<Column> =
        columns.into_iter().enumerate().filter(is_used).map(|(_, column)| column).collect();
    let has_suites = report.results.iter().any(|result| result.suite.is_some());
    let mut rows = Vec::new();
    let mut last_suite = None;
    for result in report.results.iter().filter(|result| !result.is_gone) {
        let kinds = Evidence::ALL
            .into_iter()
            .zip(&result.by_evidence)
            .filter(|(_, counts)| **counts != Counts::default());
        let mut kinds: Vec<(&str, Option<&Counts>)> =
            kinds.map(|(evidence, counts)| (evidence.name(), Some(counts))).collect();
        if kinds.is_empty() {
            kinds.push((if result.not_run.is_some() { "not run" } else { "none" }, None));
        }
        for (index, (evidence, counts)) in kinds.into_iter().enumerate() {
            let suite =
                result.suite.clone().filter(|_| last_suite.replace(&result.suite) != Some(&result.suite));
            let version = if index > 0 {
                String::new()
            } else {
                format!("{}{}", result.version, if result.current { " *" } else { "" })
            };
            let names = if has_suites {
                vec![suite.unwrap_or_default(), version, evidence.to_owned()]
            } else {
                vec![version]
            };
            rows.push(
                names
                    .into_iter()
                    .chain(
                        columns
                            .iter()
                            .map(|(_, count)| counts.map_or("-".to_owned(), |counts| grouped(count(counts)))),
                    )
                    .collect(),
            );
        }
    }
    let names: &[&str] = if has_suites { &["suite", "version", "evidence"] } else { &["version"] };
    (names.iter().copied().chain(columns.iter().map(|(header, _)| *header)).collect(), rows)
}

/// What the counts alone would hide.
pub(crate) fn caveats(report: &Report) -> Vec<String> {
    let mut caveats = Vec::new();
    for result in &report.results {
        let (label, spreads) = (result.label(), result.spreads);
        caveats.extend(result.not_run.as_ref().map(|reason| format!("{label} was not run: {reason}.")));
        if result.matters && result.counts.unchanged > 0 {
            caveats.push(format!(
                "{label}: {} of the exact values are unchanged, which proves little.",
                grouped(result.counts.unchanged)
            ));
        }
        if result.matters && spreads.values > 0 {
            let (mean, most) = (grouped(spreads.outcomes.div_ceil(spreads.values)), grouped(spreads.most));
            let each = if mean == most { most } else { format!("about {mean} and at most {most}") };
            caveats
                .push(format!("{label}: {} had {each} possible outcomes.", counted(spreads.values, "value")));
        }
    }
    report.suites.iter().for_each(|suite| caveats.extend(suite_caveats(suite)));
    caveats
}

fn suite_caveats(suite: &SuiteReport) -> Vec<String> {
    let logs =
        suite.tally.sets.iter().filter_map(|summary| Some((summary, summary.log?))).map(|(summary, log)| {
            let doubtful = if log.doubtful > 0 {
                format!("; {} of the others look like readings", grouped(log.doubtful))
            } else {
                String::new()
            };
            format!(
                "{}: {} of {} matched, {} as context{doubtful}.",
                summary.set.name,
                grouped(log.readings + log.context),
                counted(log.lines, "line"),
                grouped(log.context)
            )
        });
    let left_out = (suite.tally.left_out > 0)
        .then(|| format!("--where left out {}.", counted(suite.tally.left_out, "reading")));
    logs.chain(left_out).collect()
}

pub(crate) struct Verdict {
    pub headline: String,
    /// Each a sentence, and perhaps a command to follow it.
    pub advice: Vec<(String, Option<String>)>,
}

fn reasons(report: &Report) -> Vec<String> {
    let fail_on = report.fail_on;
    let mut reasons = Vec::new();
    for kind in ChangeKind::ALL {
        // A reading counts once, under however many versions it changed.
        let mut by_suite = std::collections::BTreeMap::new();
        for result in &report.results {
            let count = result
                .changed
                .iter()
                .filter(|change| change.kind == kind && result.change_fails(change, fail_on))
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
            .any(|result| result.switch_fails(fail_on))
            .then(|| "`current` changed".to_owned()),
    );
    reasons
}

pub(crate) fn verdict(report: &Report, view: &View) -> std::io::Result<Verdict> {
    let (reasons, problems) = (reasons(report), report.problems.errors.total());
    let mut total = Counts::default();
    report.results.iter().filter(|result| result.matters).for_each(|result| total.add(result.counts));
    let headline = match () {
        () if problems > 0 => format!(
            "FAILED: {}.",
            listed([format!("{} to mend", counted(problems, "problem"))].into_iter().chain(reasons), "and")
        ),
        () if !reasons.is_empty() => format!("FAILED: {}.", listed(reasons, "and")),
        () if total.misses() == 0 => format!("PASSED: {} exact.", counted(total.exact, "value")),
        () => {
            let misses =
                [(total.lenient, "lenient"), (total.failed, "failed"), (total.error, "with no answer")];
            let misses = joined(
                misses
                    .into_iter()
                    .filter(|(count, _)| *count > 0)
                    .map(|(count, grade)| format!("{} {grade}", grouped(count))),
                ", ",
            );
            format!(
                "PASSED: {} of {} exact, {misses}.",
                grouped(total.exact),
                counted(total.graded(), "value")
            )
        }
    };
    let mut advice = Vec::new();
    if let Some(result) = report.results.iter().find(|result| result.failing_values(report.fail_on) > 0) {
        for listed in result.listing.worst(1)? {
            let command =
                format!("theorycheck explain {}{}", shell_word(&listed.place.to_string()), view.formulas);
            advice.push(("To see every step of one:".to_owned(), Some(command)));
        }
    }
    let accept = Some(format!("theorycheck accept{}", view.scope));
    let unguarded: u64 = report.suites.iter().map(|suite| report.unguarded(suite)).sum();
    let has_changes = !changed_results(report).is_empty();
    if unguarded > 0 {
        let guard = if report.suites.iter().any(|suite| suite.has_base) {
            "guarded only by --base"
        } else {
            "unguarded"
        };
        let is = if unguarded == 1 { "is" } else { "are" };
        advice.push((
            format!("{} {is} not accepted yet, and so {guard}.", counted(unguarded, "reading")),
            accept.clone().filter(|_| !has_changes && problems == 0),
        ));
    }
    if has_changes && problems == 0 {
        advice.push(("If these changes are right, accept them and commit the snapshots:".to_owned(), accept));
    }
    Ok(Verdict { headline, advice })
}
