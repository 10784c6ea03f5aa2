//! The versions from best to worst, and what there is to say about that order.

use crate::check::scores::grade_columns;
use crate::formats::table::{Column, Table};
use crate::phrases::odds;
use crate::phrases::readings::rounded_percent;
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, joined, listed};
use engine::grade::Counts;
use engine::number::Number;
use engine::schema::Cell;
use readings::Evidence;
use research::compare::{Comparison, Errors, Ranked};
use std::collections::BTreeSet;

/// The significant digits of errors in the table.
const MEAN_DIGITS: i64 = 3;
const LARGEST_DIGITS: i64 = 6;
/// The significant digits of errors and surprise in CSV and JSON.
pub const DIGITS_FOR_PROGRAMS: i64 = 12;

/// A float with this many significant digits, or a blank if it is not finite.
pub fn rounded_cell(value: f64, digits: i64) -> Cell {
    Number::from_f64_exactly(value).map_or(Cell::Blank, |number| Cell::Number(number.significant(digits)))
}

/// The sizes of a version's errors for CSV and JSON. Both are blank if it predicted no number.
pub struct ErrorCells {
    pub mean: Cell,
    pub largest: Cell,
}

impl ErrorCells {
    pub fn new(errors: &Errors) -> Self {
        match errors.mean_and_largest() {
            Some((mean, largest)) => Self {
                mean: rounded_cell(mean, DIGITS_FOR_PROGRAMS),
                largest: rounded_cell(largest, DIGITS_FOR_PROGRAMS),
            },
            None => Self { mean: Cell::Blank, largest: Cell::Blank },
        }
    }
}

/// `hits: 40 readings (observed, documented)`
pub fn title(comparison: &Comparison) -> String {
    let readings = counted(comparison.tally.readings, "reading");
    let Some(suite) = &comparison.suite else {
        return readings;
    };
    let sets = comparison.tally.sets.iter().filter(|summary| summary.readings > 0);
    let kinds: BTreeSet<Evidence> =
        sets.map(|summary| summary.set.facts.evidence.unwrap_or_default()).collect();
    format!("{suite}: {readings} ({})", joined(kinds.iter().map(|kind| kind.name()), ", "))
}

pub fn table(comparison: &Comparison, current_mark: &str) -> Table<'static> {
    let totals: Vec<Counts> = comparison.versions.iter().map(|version| version.score.counts).collect();
    let grades = grade_columns(&totals);
    let mut table = Table::new([Column::numeric("rank"), Column::text("version")]);
    table.columns.extend(grades.iter().map(|grade| Column::numeric(grade.title)));
    table.columns.push(Column::numeric("mean error"));
    table.columns.push(Column::numeric(if comparison.is_by_surprise { "surprise" } else { "largest" }));

    for version in comparison.ranked() {
        let score = &version.score;
        let mut row = vec![
            version.rank.map_or("-".to_owned(), |rank| rank.to_string()),
            format!("{}{}", version.name, if version.current { current_mark } else { "" }),
        ];
        row.extend(grades.iter().map(|grade| grade.cell(&score.counts)));
        row.push(error_size(version, |(mean, _)| mean, MEAN_DIGITS));
        row.push(if comparison.is_by_surprise {
            odds::bits(score.likelihood.surprise)
        } else {
            error_size(version, |(_, largest)| largest, LARGEST_DIGITS)
        });
        table.rows.push(row);
    }
    table
}

/// `1.5 (0.33%)`. `pick` chooses the mean or the largest.
fn error_size(version: &Ranked, pick: fn((f64, f64)) -> f64, digits: i64) -> String {
    let Some(size) = version.score.absolute_errors.mean_and_largest().map(pick) else {
        return "-".to_owned();
    };
    let size = rounded_cell(size, digits).brief();
    match version.score.percent_errors.mean_and_largest().map(pick).and_then(Number::from_f64_exactly) {
        Some(percent) => format!("{size} ({}%)", rounded_percent(&percent).brief()),
        None => size,
    }
}

pub fn remarks(comparison: &Comparison) -> Vec<String> {
    let mut remarks = Vec::new();
    if comparison.is_by_surprise {
        remarks.push(
            "Ranked by surprise, which says how unlikely the values seen are under each version. Lower is better."
                .to_owned(),
        );
        if let Some(leader) = leader_with_more_misses(comparison) {
            remarks.push(format!(
                "{} is the best only if its misses are recording mistakes. If those readings are real, it cannot be right.",
                leader.name
            ));
        }
    }
    for (names, selectors) in comparison.agreeing.iter().zip(&comparison.agreeing_selectors) {
        let command = match selectors {
            Some(selectors) => format!("`theorycheck suggest {selectors}`"),
            None => "`theorycheck suggest` with these versions".to_owned(),
        };
        let hint = format!(" To look for a new reading that would tell them apart, run {command}.");
        remarks.push(format!("{} agree on every reading.{}", listed(names, "and"), flag_hint(&hint)));
    }
    for name in &comparison.not_run {
        remarks.push(format!("{name} was not run."));
    }
    if comparison.versions.len() == 1 {
        remarks.push(format!(
            "There is only one version to compare.{}",
            flag_hint(" Add others with -f FILE or -e FORMULA.")
        ));
    }
    remarks
}

/// The version in first place, if some other version has fewer misses.
fn leader_with_more_misses(comparison: &Comparison) -> Option<&Ranked> {
    let leader = *comparison.ranked().first()?;
    let misses = leader.score.counts.misses();
    comparison.versions.iter().any(|version| version.score.counts.misses() < misses).then_some(leader)
}
