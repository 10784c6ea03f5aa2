//! Finding headers that are not one plain row: those of two rows, and those that run down a column.

use crate::sets::Set;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::tables::{HEADER_SEARCH_ROWS, Records, TableHeader, header_score};
use std::collections::HashMap;

/// Says whether a name is one that the header is expected to hold.
pub(crate) type IsKnownName<'a> = &'a dyn Fn(&str) -> bool;

/// How many different known names a row holds. The row with the most is the header.
pub(crate) fn count_known_names(row: &[String], is_known: IsKnownName) -> usize {
    header_score(row.iter().map(String::as_str), is_known)
}

/// A header of one row or two.
pub(crate) struct FullHeader {
    /// The index of its last row.
    pub last_row: usize,
    pub names: Vec<String>,
}

impl FullHeader {
    /// Joins the best single row with the row above or below it, if the two together give more known names.
    pub fn around(rows: &[Vec<String>], best_row: usize, is_known: IsKnownName) -> Self {
        let mut header = Self { last_row: best_row, names: rows[best_row].clone() };
        for lower in [best_row, best_row + 1] {
            if lower == 0 || lower >= rows.len() || !may_be_lower_half(&rows[lower - 1], &rows[lower]) {
                continue;
            }
            let names = join_rows(&rows[lower - 1], &rows[lower], is_known);
            if count_known_names(&names, is_known) > count_known_names(&header.names, is_known) {
                header = Self { last_row: lower, names };
            }
        }
        header
    }
}

/// The lower half of a header has no numbers, unless they count two or more tries of one name: 1, 2, 3.
fn may_be_lower_half(upper: &[String], lower: &[String]) -> bool {
    let number_in = |column: usize| trimmed_cell(lower, column).parse::<f64>().ok();
    let columns: Vec<usize> = (0..lower.len()).filter(|column| number_in(*column).is_some()).collect();
    let Some((first, later)) = columns.split_first() else { return true };

    let counts_from_one =
        columns.iter().zip(1_u32..).all(|(column, count)| number_in(*column) == Some(count.into()));
    let name = trimmed_cell(upper, *first);
    let has_one_name = later.iter().all(|column| ["", name].contains(&trimmed_cell(upper, *column)));
    !later.is_empty() && counts_from_one && has_one_name
}

/// The names that two rows give together. The upper row names groups of columns, each over its first column only.
fn join_rows(upper: &[String], lower: &[String], is_known: IsKnownName) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for name in lower {
        *counts.entry(trim(name)).or_default() += 1;
    }
    let mut group = "";
    let mut names = Vec::new();
    for column in 0..upper.len().max(lower.len()) {
        let above = trimmed_cell(upper, column);
        let below = trimmed_cell(lower, column);
        if !above.is_empty() {
            group = above;
        }
        let with_group = format!("{group} {below}");
        let is_repeated = counts.get(below).is_some_and(|count| *count > 1);
        let candidates = if below.is_empty() {
            vec![above]
        } else if is_repeated {
            vec![trim(&with_group), below, above]
        } else {
            vec![below, &with_group, above]
        };
        let known_name = candidates.iter().find(|name| !name.is_empty() && is_known(name));
        names.push(known_name.unwrap_or(&candidates[0]).to_string());
    }
    names
}

fn trimmed_cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", |cell| trim(cell))
}

/// Refuses a table whose names run down its first column. `rows` start with the row that was taken for the header.
pub(crate) fn refuse_sideways(
    rows: &[Vec<String>],
    is_known: IsKnownName,
    set: &Set,
    line: u64,
) -> Result<(), Problem> {
    let Some((header, rows_below)) = rows.split_first() else { return Ok(()) };
    let Some(first_column) = header.iter().position(|name| !trim(name).is_empty()) else { return Ok(()) };
    let is_name_and_numbers = |row: &Vec<String>| {
        let has_number = row.iter().any(|cell| trim(cell).parse::<f64>().is_ok());
        has_number && is_known(trimmed_cell(row, first_column))
    };
    let is_sideways = count_known_names(header, is_known) == 1
        && is_known(&header[first_column])
        && header.len() > first_column + 1
        && rows_below.iter().any(is_name_and_numbers);
    if !is_sideways {
        return Ok(());
    }
    let problem = Problem::new(
        "this table is sideways: the names run down a column instead of across the top",
    )
    .at(set.place().at(line))
    .help("in a spreadsheet, copy it and use Paste Special with Transpose, so that each reading is a row");
    Err(set.pointing_to_inspect(problem))
}

/// Finds the whole header of delimited text, from its `best` row. A header of two rows is given the place of the lower.
pub(crate) fn find_heading(
    text: &str,
    best: TableHeader,
    is_known: IsKnownName,
    set: &Set,
) -> Result<TableHeader, Problem> {
    // A header with just one known name may belong to a sideways table, which takes more rows to tell.
    let may_be_sideways = count_known_names(&best.names, is_known) == 1;
    let last_line = best.next_line + if may_be_sideways { HEADER_SEARCH_ROWS as u64 } else { 0 };

    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut row_places = Vec::new();
    let mut records = Records::new(text, 0, 1, best.separator);
    while let Some(record) = records.next_record()
        && record.line <= last_line
    {
        let Ok(cells) = record.cells else { continue };
        rows.push(cells.into_iter().map(String::from).collect());
        row_places.push(TableHeader {
            separator: best.separator,
            names: Vec::new(),
            line: record.line,
            next_line: records.line,
            start: record.start,
            end: records.position,
        });
    }

    let Some(best_row) = row_places.iter().position(|row| row.start == best.start) else { return Ok(best) };
    let header = FullHeader::around(&rows, best_row, is_known);
    if header.names == best.names {
        refuse_sideways(&rows[best_row..], is_known, set, best.line)?;
    }
    Ok(TableHeader { names: header.names, ..row_places.swap_remove(header.last_row) })
}
