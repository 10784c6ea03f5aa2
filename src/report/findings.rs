//! A report as a flat list of things to point at, for the formats that CI systems read.

use super::phrases;
use engine::base::problem::Place;
use engine::base::wording::{counted, joined};
use engine::grade::Grade;
use engine::odds::Verdict;
use gate::Threshold;
use gate::{Change, ChangeKind};
use project::check::Listed;
use project::check::{Report, VersionReport};
use std::collections::HashSet;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Turns the run red.
    Error,
    Warning,
    Notice,
}

pub(super) struct Finding {
    pub level: Level,
    /// Lower is worse.
    pub rank: (u8, std::cmp::Reverse<Grade>, std::cmp::Reverse<u64>),
    pub place: Option<Place>,
    pub title: String,
    pub message: String,
}

impl Finding {
    fn general(level: Level, place: Option<Place>, title: &str, message: String) -> Self {
        Self {
            level,
            rank: (0, std::cmp::Reverse(Grade::Error), std::cmp::Reverse(0)),
            place,
            title: title.to_owned(),
            message,
        }
    }
}

pub(super) fn of_problems(report: &Report) -> Vec<Finding> {
    let lists = [
        (&report.problems.errors, Level::Error, "problem"),
        (&report.problems.warnings, Level::Warning, "warning"),
    ];
    let each = |(list, level, title): (&engine::base::problem::Capped, Level, &str)| {
        list.listed
            .iter()
            .map(|problem| Finding::general(level, problem.0.place.clone(), title, problem.full_message()))
            .collect::<Vec<_>>()
    };
    let level = phrases::overruled_level(report).map(|sentence| {
        Finding::general(Level::Warning, Some(Place::file(project::config::FILE_NAME)), "fail-on", sentence)
    });
    lists.into_iter().flat_map(each).chain(level).collect()
}

/// Sizes of errors, in a form that can be ordered.
fn size(distances: impl Iterator<Item = f64>) -> std::cmp::Reverse<u64> {
    std::cmp::Reverse(distances.map(f64::abs).fold(0.0, f64::max).to_bits())
}

fn of_change(report: &Report, result: &VersionReport, change: &Change) -> Finding {
    let changed = change.values();
    let values = changed.iter().map(|value| {
        let sides = [("was", &value.old), ("now", &value.new)].into_iter().filter(|(_, side)| side.is_some());
        format!(
            "{}: seen {}, {}",
            value.name,
            value.observed.brief(),
            joined(sides.map(|(when, side)| format!("{when} {}", phrases::outcome(side))), ", ")
        )
    });
    let level = match change.kind {
        _ if result.threshold(report.fail_on).fails_change(change) => Level::Error,
        ChangeKind::Improved | ChangeKind::Shifted | ChangeKind::Moved => Level::Notice,
        ChangeKind::Added if !result.matters => Level::Notice,
        _ => Level::Warning,
    };
    let distances =
        changed.iter().filter_map(|value| Some(value.new.as_ref()?.distance(&value.observed)?.to_f64()));
    Finding {
        level,
        rank: (1 + change.kind as u8, std::cmp::Reverse(change.grade), size(distances)),
        place: Some(change.place()),
        title: format!("{} under {}", change.kind.name(), result.label()),
        message: joined(
            values.chain(phrases::change_notes(change)).chain([phrases::change_identity(change, usize::MAX)]),
            "\n",
        ),
    }
}

/// A warning only: the change was accepted, or the suite has no snapshots.
fn of_worsening(report: &Report, result: &VersionReport, change: &Change) -> Finding {
    let title = format!("worse than on the base branch under {}", result.label());
    Finding { level: Level::Warning, title, ..of_change(report, result, change) }
}

/// Odds that are rejected or doubtful, and readings that have become more surprising.
fn of_odds(report: &Report, result: &VersionReport) -> Vec<Finding> {
    let threshold = result.threshold(report.fail_on);
    let level = |fails| if fails { Level::Error } else { Level::Warning };
    let mut findings = Vec::new();
    for odds in result
        .odds
        .iter()
        .filter(|odds| result.matters && matches!(odds.verdict, Verdict::Rejected | Verdict::Doubtful))
    {
        let title = format!("odds of {} {} under {}", odds.output, odds.verdict.name(), result.label());
        findings.push(Finding::general(
            level(threshold.fails_odds(odds, &result.ruling)),
            None,
            &title,
            phrases::odds_sentence(result, odds),
        ));
    }
    if let Some(sentence) = phrases::added_surprise(result) {
        let title = format!("more surprising under {}", result.label());
        findings.push(Finding::general(
            level(threshold.fails_surprise(&result.ruling)),
            None,
            &title,
            sentence,
        ));
    }
    findings
}

/// What a version's changes and odds give.
pub(super) fn of_changes(report: &Report, result: &VersionReport) -> Vec<Finding> {
    let level = if result.threshold(report.fail_on).fails_switch(&result.ruling) {
        Level::Error
    } else {
        Level::Notice
    };
    let config = Place::file(project::config::FILE_NAME);
    let switch = phrases::switch(result).into_iter().map(|switch| {
        Finding::general(level, Some(config.clone()), &format!("current changed: {}", result.label()), switch)
    });
    let changes =
        result.ruling.changed.iter().filter(|change| result.matters || change.kind != ChangeKind::Added);
    switch
        .chain(of_odds(report, result))
        .chain(changes.map(|change| of_change(report, result, change)))
        .chain(result.ruling.worse_than_base.iter().map(|change| of_worsening(report, result, change)))
        .collect()
}

/// Makes findings of a version's misses, but for those that a change speaks for.
pub(super) struct Misses<'a> {
    result: &'a VersionReport,
    threshold: Threshold,
    changed: HashSet<Place>,
    /// The changes that turn the run red.
    failing: HashSet<Place>,
}

impl<'a> Misses<'a> {
    pub fn new(report: &Report, result: &'a VersionReport) -> Self {
        let (threshold, changes) = (result.threshold(report.fail_on), &result.ruling.changed);
        let failing =
            changes.iter().filter(|change| threshold.fails_change(change)).map(Change::place).collect();
        let changed = changes.iter().chain(&result.ruling.worse_than_base).map(Change::place).collect();
        Self { result, threshold, changed, failing }
    }

    pub fn finding(&self, listed: &Listed) -> Option<Finding> {
        let level = match listed.grade {
            _ if !self.result.matters || !listed.grade.is_miss() || self.failing.contains(&listed.place) => {
                return None;
            }
            _ if self.threshold.fails_grade(listed.grade, listed.is_tracked) => Level::Error,
            _ if self.changed.contains(&listed.place) => return None,
            Grade::Lenient => Level::Notice,
            _ => Level::Warning,
        };
        let values = phrases::shown_values(listed, false).map(phrases::value_sentence);
        let identity =
            phrases::identity(listed.remarks.id.as_ref(), &phrases::assignments(listed.telling_inputs()));
        Some(Finding {
            level,
            rank: (
                1 + ChangeKind::ALL.len() as u8,
                std::cmp::Reverse(listed.grade),
                size(listed.values.iter().filter_map(|value| Some(value.difference.as_ref()?.to_f64()))),
            ),
            place: Some(listed.place.clone()),
            title: format!("{} under {}", listed.grade.name(), self.result.label()),
            message: joined(values.chain([identity]).chain(listed.remarks.note.clone()), "\n"),
        })
    }
}

/// A version's changes, and up to `limit` of its other misses.
pub(super) fn of_result(report: &Report, result: &VersionReport, limit: usize) -> io::Result<Vec<Finding>> {
    let (mut findings, misses) = (of_changes(report, result), Misses::new(report, result));
    findings.extend(result.listing.worst(limit)?.iter().filter_map(|listed| misses.finding(listed)));
    // A red run shows red, even where `--limit` leaves nothing to list.
    if result.fails(report.fail_on) && findings.iter().all(|finding| finding.level != Level::Error) {
        let message = format!("{} did not pass", counted(result.failing_values(report.fail_on), "value"));
        findings.push(Finding::general(Level::Error, None, &result.label(), message));
    }
    Ok(findings)
}
