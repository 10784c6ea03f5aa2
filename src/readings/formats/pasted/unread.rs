//! Finding readings in a pasted text that none of its tables holds, so that they are not lost in silence.

use super::html::TAG;
use crate::formats::grid::{GridRow, Table, most_known_names};
use crate::headers::{IsKnownName, count_known_names};
use crate::sets::Set;
use engine::base::pattern::pattern;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;
use engine::tables::{HEADER_SEARCH_ROWS, lines};
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// Reports whatever looks like readings and is under no header.
pub(super) fn unread_row_problems(
    set: &Set,
    text: &str,
    tables: &[Table],
    is_known: IsKnownName,
) -> Vec<Problem> {
    let mut lines_in_tables = HashSet::new();
    let mut header_widths = Vec::new();
    for table in tables {
        if has_header(table, is_known) {
            lines_in_tables.extend(table.iter().flat_map(|row| row.line..=row.line + row.further_lines));
        }
        for row in table.iter().take(HEADER_SEARCH_ROWS) {
            if count_known_names(&row.texts(), is_known) > 0 {
                header_widths.push(row.cells.len());
            }
        }
    }
    let stray_lines: Vec<(u64, &str)> = lines(text, 1)
        .filter(|(number, line)| looks_like_row(line) && !lines_in_tables.contains(number))
        .collect();
    let mut problems = Vec::new();
    for consecutive_lines in stray_lines.chunk_by(|(above, _), (below, _)| above + 1 == *below) {
        problems.push(stray_lines_problem(set, consecutive_lines, &header_widths));
    }
    problems.extend(template_problems(set, text, &lines_in_tables, is_known));
    problems
}

/// The rows of a table with a header are either read, or are about something other than the suite.
fn has_header(table: &[GridRow], is_known: IsKnownName) -> bool {
    if most_known_names(table, is_known) > 0 {
        return true;
    }
    // A row of one cell is a title.
    let Some(first_row) = table.iter().find(|row| row.cells.len() >= 2) else { return false };
    !are_mostly_numbers(&first_row.texts())
}

/// An error if some line is numbers and is as wide as a header of the suite, since it is then surely a reading.
/// Otherwise a warning.
fn stray_lines_problem(set: &Set, lines: &[(u64, &str)], header_widths: &[usize]) -> Problem {
    let fits_a_header = |cells: &[&str]| header_widths.contains(&cells.len()) && are_mostly_numbers(cells);
    let has_reading =
        lines.iter().any(|(_, line)| fits_a_header(&cells_between_bars(line)) || fits_a_header(&words(line)));
    let (first_line, _) = lines[0];
    let count = counted(lines.len(), "line");
    let problem = Problem::new(format!(
        "{count} of numbers, starting here, will not be read, because there is no header row above"
    ))
    .at(set.place().at(first_line))
    .help("join them to the table above, or put them in a separate code block (between lines of ```) with a header row");
    if has_reading { problem } else { problem.into_warning() }
}

/// An error for each wiki template that sets two or more of the suite's columns. An infobox gets only a warning, since
/// it describes the page's subject.
fn template_problems(
    set: &Set,
    text: &str,
    lines_in_tables: &HashSet<u64>,
    is_known: IsKnownName,
) -> Vec<Problem> {
    static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{(?:[^{}]|\{\{[^{}]*\}\})*\}\}"));
    let source = Source::new(&set.name, text);
    let mut problems = Vec::new();
    for template in TEMPLATE.find_iter(text) {
        let parameters = template.as_str().split('|').filter_map(|part| part.split_once('='));
        if parameters.filter(|(name, _)| is_known(name.trim())).count() < 2 {
            continue;
        }
        let place = source.place(template.start());
        if place.line.is_some_and(|line| lines_in_tables.contains(&line)) {
            continue;
        }
        let problem = Problem::new(
            "this wiki template names the suite's columns, but theorycheck cannot read templates",
        )
        .at(place)
        .help("if it is a reading, write it as a row of a table");
        let is_infobox = template.as_str().to_lowercase().starts_with("{{infobox");
        problems.push(if is_infobox { problem.into_warning() } else { problem });
    }
    problems
}

/// An error for each table in HTML that names one of the suite's columns, and a warning for any other that has numbers.
pub(super) fn html_table_problems(set: &Set, text: &str, is_known: IsKnownName) -> Vec<Problem> {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<table\b.*?(?:</table|\z)"));
    let source = Source::new(&set.name, text);
    let mut problems = Vec::new();
    for table in TABLE.find_iter(text) {
        let problem = Problem::new("this table is written in HTML, which theorycheck cannot read")
            .at(source.place(table.start()))
            .help("open it in a browser, copy it into a spreadsheet, and save that");
        let cells = || TAG.split(table.as_str()).map(str::trim);
        if cells().any(is_known) {
            problems.push(problem);
        } else if cells().filter(|cell| is_number(cell)).count() >= 2 {
            problems.push(problem.into_warning());
        }
    }
    problems
}

fn looks_like_row(line: &str) -> bool {
    let cells = cells_between_bars(line);
    are_mostly_numbers(&words(line)) || (cells.len() >= 2 && cells.iter().any(|cell| is_number(cell)))
}

/// Whether at least two of the cells are numbers, and at least half.
fn are_mostly_numbers(cells: &[impl AsRef<str>]) -> bool {
    let number_count = cells.iter().filter(|cell| is_number(cell.as_ref())).count();
    number_count >= 2 && 2 * number_count >= cells.len()
}

/// Whether the text is a number, however its digits are grouped.
fn is_number(text: &str) -> bool {
    let text = text.trim();
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || ".,%+-−".contains(c))
}

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| c.is_whitespace() || "|;,`*│{}=".contains(c))
        .filter(|word| !word.is_empty())
        .collect()
}

fn cells_between_bars(line: &str) -> Vec<&str> {
    let line = line.trim().trim_start_matches("|- ").trim_start_matches(['|', ' ']);
    let cells = line.trim_end_matches(['|', '}']).split('|').filter(|cell| !cell.is_empty());
    // A template starts with its own name, which is not a cell.
    if line.starts_with("{{") { cells.skip(1).collect() } else { cells.collect() }
}
