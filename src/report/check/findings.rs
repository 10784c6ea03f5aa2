//! A report as a flat list of things to point at, for JUnit and for GitHub's annotations.

use super::caveats;
use crate::phrases::readings::{self, ValuesShown};
use crate::phrases::{change_notes, changes, odds};
use engine::base::problem::Place;
use engine::base::wording::counted;
use engine::grade::Grade;
use engine::number::Number;
use engine::odds::Verdict;
use gate::{Change, ChangeKind, Threshold, ValueChange};
use project::check::{ListedReading, Report, VersionReport};
use project::config;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It fails the check.
    Error,
    Warning,
    Notice,
}

pub struct Finding {
    pub level: Level,
    pub rank: Rank,
    pub place: Option<Place>,
    pub title: String,
    pub message: String,
}

/// Sorts the findings of one level, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A finding that is about no single reading.
    General,
    Change(ChangeKind, Reverse<Badness>),
    Miss(Reverse<Badness>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Badness {
    grade: Grade,
    /// The bits of a float that is not negative, which sort as the float does.
    largest_error: u64,
}

impl Badness {
    fn new(grade: Grade, errors: impl Iterator<Item = f64>) -> Self {
        Self { grade, largest_error: errors.map(f64::abs).fold(0.0, f64::max).to_bits() }
    }
}

impl Finding {
    fn general(level: Level, title: impl Into<String>, message: String) -> Self {
        Self { level, rank: Rank::General, place: None, title: title.into(), message }
    }

    fn in_config(self) -> Self {
        Self { place: Some(Place::file(config::FILE_NAME)), ..self }
    }
}

pub fn of_problems(report: &Report) -> Vec<Finding> {
    let lists = [
        (&report.problems.errors, Level::Error, "problem"),
        (&report.problems.warnings, Level::Warning, "warning"),
    ];
    let mut findings = Vec::new();
    for (list, level, title) in lists {
        for problem in &list.listed {
            let finding = Finding::general(level, title, problem.full_message());
            findings.push(Finding { place: problem.0.place.clone(), ..finding });
        }
    }
    if let Some(sentence) = caveats::overruled_fail_on(report) {
        findings.push(Finding::general(Level::Warning, "fail-on", sentence).in_config());
    }
    findings
}

/// A version's changes and odds, and up to `limit` of its other misses.
pub fn of_version(report: &Report, result: &VersionReport, limit: usize) -> io::Result<Vec<Finding>> {
    let mut findings = of_changes_and_odds(report, result);
    let miss_finder = MissFinder::new(report, result);
    findings.extend(result.listing.worst(limit)?.iter().filter_map(|listed| miss_finder.finding(listed)));
    // A check that failed must show an error, even where `--limit` leaves nothing to list.
    if result.fails(report.fail_on) && findings.iter().all(|finding| finding.level != Level::Error) {
        let message = format!("{} did not pass", counted(result.failing_values(report.fail_on), "value"));
        findings.push(Finding::general(Level::Error, result.label(), message));
    }
    Ok(findings)
}

pub fn of_changes_and_odds(report: &Report, result: &VersionReport) -> Vec<Finding> {
    let threshold = result.threshold(report.fail_on);
    let mut findings = Vec::new();
    if let Some(sentence) = changes::switch(result) {
        let level = if threshold.fails_switch(&result.diff) { Level::Error } else { Level::Notice };
        let title = format!("current version changed: {}", result.label());
        findings.push(Finding::general(level, title, sentence).in_config());
    }
    findings.extend(of_odds(result, threshold));
    for change in &result.diff.changed {
        if result.can_fail_run || change.kind != ChangeKind::Added {
            let title = format!("{} under {}", change.kind.name(), result.label());
            findings.push(of_change(change, level_of_change(change, result, threshold), title));
        }
    }
    // These only warn, since the change was accepted or the suite has no snapshots.
    for change in &result.diff.worse_than_base {
        let title = format!("worse than on the base branch under {}", result.label());
        findings.push(of_change(change, Level::Warning, title));
    }
    findings
}

/// Odds that are rejected or doubtful, and readings that have become more surprising.
fn of_odds(result: &VersionReport, threshold: Threshold) -> Vec<Finding> {
    let mut findings = Vec::new();
    for odds in &result.odds {
        if result.can_fail_run && matches!(odds.verdict, Verdict::Rejected | Verdict::Doubtful) {
            let level = if threshold.fails_odds(odds, &result.diff) { Level::Error } else { Level::Warning };
            let title = format!("odds of {} {} under {}", odds.output, odds.verdict.name(), result.label());
            findings.push(Finding::general(level, title, odds::details_in_check(result, odds)));
        }
    }
    if let Some(sentence) = changes::added_surprise(result) {
        let level = if threshold.fails_surprise(&result.diff) { Level::Error } else { Level::Warning };
        findings.push(Finding::general(
            level,
            format!("readings less likely under {}", result.label()),
            sentence,
        ));
    }
    findings
}

fn level_of_change(change: &Change, result: &VersionReport, threshold: Threshold) -> Level {
    if threshold.fails_change(change) {
        return Level::Error;
    }
    match change.kind {
        ChangeKind::Improved | ChangeKind::Shifted | ChangeKind::Moved => Level::Notice,
        ChangeKind::Added if !result.can_fail_run => Level::Notice,
        _ => Level::Warning,
    }
}

fn of_change(change: &Change, level: Level, title: String) -> Finding {
    let values = change.values();
    let mut lines: Vec<String> = values.iter().map(value_change_sentence).collect();
    lines.extend(change_notes::with_edits(change));
    lines.push(changes::id_and_inputs(change, usize::MAX));
    let errors =
        values.iter().filter_map(|value| Some(value.new.as_ref()?.distance(&value.observed)?.to_f64()));
    Finding {
        level,
        rank: Rank::Change(change.kind, Reverse(Badness::new(change.grade, errors))),
        place: Some(change.place()),
        title,
        message: lines.join("\n"),
    }
}

/// `damage: seen 455, was 455 exact, now 454 lenient`
fn value_change_sentence(value: &ValueChange) -> String {
    let mut outcomes = Vec::new();
    if let Some(old) = &value.old {
        outcomes.push(format!("was {}", changes::outcome(old)));
    }
    if let Some(new) = &value.new {
        outcomes.push(format!("now {}", changes::outcome(new)));
    }
    format!("{}: seen {}, {}", value.name, value.observed.brief(), outcomes.join(", "))
}

/// Makes findings of a version's misses, leaving out those that the finding of a change already covers.
pub struct MissFinder<'a> {
    result: &'a VersionReport,
    threshold: Threshold,
    changed: HashSet<Place>,
    /// The places of the changes that fail the check.
    failing: HashSet<Place>,
}

impl<'a> MissFinder<'a> {
    pub fn new(report: &Report, result: &'a VersionReport) -> Self {
        let threshold = result.threshold(report.fail_on);
        let changes = &result.diff.changed;
        let failing =
            changes.iter().filter(|change| threshold.fails_change(change)).map(Change::place).collect();
        let changed = changes.iter().chain(&result.diff.worse_than_base).map(Change::place).collect();
        Self { result, threshold, changed, failing }
    }

    pub fn finding(&self, listed: &ListedReading) -> Option<Finding> {
        let level = self.level(listed)?;
        let mut lines: Vec<String> =
            readings::shown_values(listed, ValuesShown::NotExact).map(readings::value_sentence).collect();
        lines.push(readings::id_and_inputs(listed));
        lines.extend(listed.remarks.note.clone());
        let errors = listed.values.iter().filter_map(|value| value.difference.as_ref()).map(Number::to_f64);
        Some(Finding {
            level,
            rank: Rank::Miss(Reverse(Badness::new(listed.grade, errors))),
            place: Some(listed.place.clone()),
            title: format!("{} under {}", listed.grade.name(), self.result.label()),
            message: lines.join("\n"),
        })
    }

    /// Gives no level for a reading that needs no finding of its own.
    fn level(&self, listed: &ListedReading) -> Option<Level> {
        if !self.result.can_fail_run || !listed.grade.is_miss() || self.failing.contains(&listed.place) {
            None
        } else if self.threshold.fails_grade(listed.grade, listed.is_tracked) {
            Some(Level::Error)
        } else if self.changed.contains(&listed.place) {
            None
        } else if listed.grade == Grade::Lenient {
            Some(Level::Notice)
        } else {
            Some(Level::Warning)
        }
    }
}
