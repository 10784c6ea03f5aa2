//! The report of `compare` for a spreadsheet: a row for each version, and with `--by` a row for each group too.

use super::differences::pair_with_first;
use super::ranking::{DIGITS_FOR_PROGRAMS, ErrorCells, rounded_cell};
use crate::formats::csv::{CsvWriter, count_cell, text_cell, text_or_blank};
use engine::grade::Counts;
use engine::schema::Cell;
use research::compare::{Comparison, Fate, Ranked};
use std::io::{self, Write};

const NAME_COLUMNS: [&str; 3] = ["suite", "rank", "version"];
const COUNT_COLUMNS: [&str; 6] = ["exact", "unchanged", "lenient", "failed", "error", "skipped"];
/// These are blank in the row of a group.
const OVERALL_COLUMNS: [&str; 8] = [
    "mean_error",
    "largest_error",
    "mean_percent",
    "largest_percent",
    "fixed",
    "broken",
    "still_missed",
    "surprise",
];

pub fn write(comparisons: &[Comparison], out: &mut dyn Write) -> io::Result<()> {
    let by_input = comparisons.iter().find_map(|comparison| comparison.by.as_deref());
    let headers = NAME_COLUMNS.into_iter().chain(by_input).chain(COUNT_COLUMNS).chain(OVERALL_COLUMNS);
    let mut csv = CsvWriter::new(out, headers)?;
    for comparison in comparisons {
        for version in comparison.ranked() {
            let mut write_row = |group: Cell, counts: &Counts, overall: Vec<Cell>| {
                let mut row = name_cells(comparison, version);
                if by_input.is_some() {
                    row.push(group);
                }
                let Counts { exact, unchanged, lenient, failed, error, skipped, .. } = *counts;
                row.extend([exact, unchanged, lenient, failed, error, skipped].map(count_cell));
                row.extend(overall);
                csv.row(row)
            };
            write_row(text_cell("(all)"), &version.score.counts, overall_cells(comparison, version))?;
            for (group, counts) in &version.score.groups {
                write_row(group.clone(), counts, vec![Cell::Blank; OVERALL_COLUMNS.len()])?;
            }
        }
    }
    csv.finish()
}

fn name_cells(comparison: &Comparison, version: &Ranked) -> Vec<Cell> {
    let rank = version.rank.map_or(Cell::Blank, |rank| count_cell(rank as u64));
    vec![text_or_blank(&comparison.suite), rank, text_cell(&version.name)]
}

fn overall_cells(comparison: &Comparison, version: &Ranked) -> Vec<Cell> {
    let errors = ErrorCells::new(&version.score.absolute_errors);
    let percents = ErrorCells::new(&version.score.percent_errors);
    let pair = pair_with_first(comparison, version);
    let count = |fate: Fate| pair.as_ref().map_or(Cell::Blank, |pair| count_cell(pair.count(fate)));
    vec![
        errors.mean,
        errors.largest,
        percents.mean,
        percents.largest,
        count(Fate::Fixed),
        count(Fate::Broken),
        count(Fate::StillMissed),
        rounded_cell(version.score.likelihood.surprise, DIGITS_FOR_PROGRAMS),
    ]
}
