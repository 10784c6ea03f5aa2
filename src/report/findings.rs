//! A report as a flat list of things to point at, for the formats that CI systems read.

use super::phrases;
use crate::base::problem::Place;
use crate::base::wording::{counted, joined};
use crate::check::{Report, VersionReport};
use crate::grade::Grade;
use crate::snapshot::{Change, ChangeKind};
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
    let each = |(list, level, title): (&crate::base::problem::Capped, Level, &str)| {
        list.listed
            .iter()
            .map(|problem| Finding::general(level, problem.0.place.clone(), title, problem.full_message()))
            .collect::<Vec<_>>()
    };
    lists.into_iter().flat_map(each).collect()
}

/// Sizes of errors, in a form that can be ordered.
fn size(distances: impl Iterator<Item = f64>) -> std::cmp::Reverse<u64> {
    std::cmp::Reverse(distances.map(f64::abs).fold(0.0, f64::max).to_bits())
}

fn of_change(report: &Report, result: &VersionReport, change: &Change) -> Finding {
    let values = change.values.iter().map(|value| {
        let sides = [("was", &value.old), ("now", &value.new)].into_iter().filter(|(_, side)| side.is_some());
        format!(
            "{}: seen {}, {}",
            value.name,
            value.observed.brief(),
            joined(sides.map(|(when, side)| format!("{when} {}", phrases::outcome(side))), ", ")
        )
    });
    let level = match change.kind {
        _ if result.change_fails(change, report.fail_on) => Level::Error,
        ChangeKind::Improved | ChangeKind::Shifted | ChangeKind::Moved => Level::Notice,
        ChangeKind::Added if !result.matters => Level::Notice,
        _ => Level::Warning,
    };
    let distances = change
        .values
        .iter()
        .filter_map(|value| Some(value.new.as_ref()?.distance(&value.observed)?.to_f64()));
    Finding {
        level,
        rank: (1 + change.kind as u8, std::cmp::Reverse(change.grade), size(distances)),
        place: Some(change.place.clone()),
        title: format!("{} under {}", change.kind.name(), result.label()),
        message: joined(
            values
                .chain(phrases::change_notes(change))
                .chain([phrases::identity(change.id.as_ref(), &change.inputs)]),
            "\n",
        ),
    }
}

/// A version's changes, and up to `limit` of its other misses.
pub(super) fn of_result(report: &Report, result: &VersionReport, limit: usize) -> io::Result<Vec<Finding>> {
    let level = if result.switch_fails(report.fail_on) { Level::Error } else { Level::Notice };
    let config = Place::file(crate::config::FILE_NAME);
    let switch = result.switch.iter().map(|switch| {
        Finding::general(
            level,
            Some(config.clone()),
            &format!("current changed: {}", result.label()),
            switch.clone(),
        )
    });
    let changes = result.changed.iter().filter(|change| result.matters || change.kind != ChangeKind::Added);
    let mut findings: Vec<Finding> =
        switch.chain(changes.map(|change| of_change(report, result, change))).collect();
    let failing: HashSet<&Place> = result
        .changed
        .iter()
        .filter(|change| result.change_fails(change, report.fail_on))
        .map(|change| &change.place)
        .collect();
    let changed: HashSet<&Place> = result.changed.iter().map(|change| &change.place).collect();
    let misses = if result.matters { result.listing.worst(limit)? } else { Vec::new() };
    for listed in misses.iter().filter(|listed| listed.grade.is_miss() && !failing.contains(&listed.place)) {
        let level = match listed.grade {
            _ if result.reading_fails(listed, report.fail_on) => Level::Error,
            _ if changed.contains(&listed.place) => continue,
            _ => {
                if listed.grade == Grade::Lenient {
                    Level::Notice
                } else {
                    Level::Warning
                }
            }
        };
        let values = phrases::shown_values(listed, false).map(phrases::value_sentence);
        let identity =
            phrases::identity(listed.remarks.id.as_ref(), &phrases::assignments(listed.telling_inputs()));
        findings.push(Finding {
            level,
            rank: (
                1 + ChangeKind::ALL.len() as u8,
                std::cmp::Reverse(listed.grade),
                size(listed.values.iter().filter_map(|value| Some(value.difference.as_ref()?.to_f64()))),
            ),
            place: Some(listed.place.clone()),
            title: format!("{} under {}", listed.grade.name(), result.label()),
            message: joined(values.chain([identity]).chain(listed.remarks.note.clone()), "\n"),
        });
    }
    // A red run shows red, even where `--limit` leaves nothing to list.
    if result.fails(report.fail_on) && findings.iter().all(|finding| finding.level != Level::Error) {
        let message = format!("{} did not pass", counted(result.failing_values(report.fail_on), "value"));
        findings.push(Finding::general(Level::Error, None, &result.label(), message));
    }
    Ok(findings)
}
