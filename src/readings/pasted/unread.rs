//! Readings in a pasted text that none of its tables holds.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::markup::TAG;
use crate::grid::{GridRow, best_score};
use crate::header::{IsKnown, score};
use crate::set::Set;
use engine::base::pattern::pattern;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;
use engine::tables::{HEADER_SEARCH_ROWS, lines};

/// However its digits are grouped.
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

/// Those between its bars. A template's name is no cell.
fn barred_cells(line: &str) -> Vec<&str> {
    let line = line.trim().trim_start_matches("|- ").trim_start_matches(['|', ' ']);
    let cells = line.trim_end_matches(['|', '}']).split('|').filter(|cell| !cell.is_empty());
    cells.skip(usize::from(line.starts_with("{{"))).collect()
}

fn are_mostly_numbers(parts: &[&str]) -> bool {
    let numbers = parts.iter().filter(|part| is_number(part)).count();
    numbers >= 2 && 2 * numbers >= parts.len()
}

fn looks_like_row(line: &str) -> bool {
    let cells = barred_cells(line);
    are_mostly_numbers(&words(line)) || (cells.len() >= 2 && cells.iter().any(|cell| is_number(cell)))
}

/// Its rows are then read, or else belong to something other than the suite.
fn has_header(table: &[GridRow], is_known: IsKnown) -> bool {
    let first_below_titles = table.iter().find(|row| row.cells.len() >= 2).map(GridRow::texts);
    best_score(table, is_known) > 0
        || first_below_titles
            .is_some_and(|texts| !are_mostly_numbers(&texts.iter().map(String::as_str).collect::<Vec<_>>()))
}

/// What to say of whatever looks like readings, and is under no header.
pub(super) fn unread_rows(set: &Set, text: &str, tables: &[Vec<GridRow>], is_known: IsKnown) -> Vec<Problem> {
    let rows = tables.iter().filter(|table| has_header(table, is_known)).flatten();
    let table_lines: HashSet<u64> = rows.flat_map(|row| row.line..=row.line + row.further_lines).collect();
    let first_rows = tables.iter().flat_map(|table| table.iter().take(HEADER_SEARCH_ROWS));
    let widths: Vec<usize> =
        first_rows.filter(|row| score(&row.texts(), is_known) > 0).map(|row| row.cells.len()).collect();
    let strays: Vec<(u64, &str)> = lines(text, 1)
        .filter(|(number, line)| looks_like_row(line) && !table_lines.contains(number))
        .collect();
    let runs = strays.chunk_by(|above, below| above.0 + 1 == below.0);
    let mut problems: Vec<Problem> = runs.map(|run| stray_run(set, run, &widths)).collect();
    problems.extend(filled_templates(set, text, &table_lines, is_known));
    problems
}

/// A problem if the lines are numbers as wide as a table of the suite, and so are surely its readings. Otherwise a warning.
fn stray_run(set: &Set, run: &[(u64, &str)], widths: &[usize]) -> Problem {
    let fits_a_table = |(_, line): &(u64, &str)| {
        [barred_cells(line), words(line)]
            .iter()
            .any(|parts| widths.contains(&parts.len()) && are_mostly_numbers(parts))
    };
    let lines = counted(run.len(), "line");
    let problem = Problem::new(format!(
        "{lines} of numbers from here on will not be read, as there is no header above"
    ))
    .at(set.place().at(run[0].0))
    .help("join them to the table above, or give them a header and a code fence of their own");
    if run.iter().any(fits_a_table) { problem } else { problem.warning() }
}

/// A problem for each template that sets two or more of the suite's columns. An infobox gets only a warning, since
/// it describes the page's subject.
fn filled_templates(set: &Set, text: &str, table_lines: &HashSet<u64>, is_known: IsKnown) -> Vec<Problem> {
    static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{(?:[^{}]|\{\{[^{}]*\}\})*\}\}"));
    let source = Source::new(&set.name, text);
    let complaint = |template: regex::Match| {
        let names = template.as_str().split('|').filter_map(|part| Some(part.split_once('=')?.0.trim()));
        names.filter(|name| is_known(name)).nth(1)?;
        let place = source.place(template.start());
        if place.line.is_some_and(|line| table_lines.contains(&line)) {
            return None;
        }
        let problem = Problem::new("this template has the suite's columns, but a template cannot be read")
            .at(place)
            .help("if it is a reading, write it as a row of a table");
        Some(if template.as_str().to_lowercase().starts_with("{{infobox") {
            problem.warning()
        } else {
            problem
        })
    };
    TEMPLATE.find_iter(text).filter_map(complaint).collect()
}

/// A problem for each table in HTML that names one of the suite's columns, and a warning for any other with numbers.
pub(super) fn html_tables(set: &Set, text: &str, is_known: IsKnown) -> Vec<Problem> {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<table\b.*?(?:</table|\z)"));
    let source = Source::new(&set.name, text);
    let complaint = |table: regex::Match| {
        let problem = Problem::new("this table is written in HTML, which cannot be read")
            .at(source.place(table.start()))
            .help("open it in a browser, copy it into a spreadsheet, and save that");
        let cells = || TAG.split(table.as_str()).map(str::trim);
        if cells().any(is_known) {
            return Some(problem);
        }
        (cells().filter(|cell| is_number(cell)).count() >= 2).then(|| problem.warning())
    };
    TABLE.find_iter(text).filter_map(complaint).collect()
}
