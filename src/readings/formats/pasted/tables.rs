//! Finding the tables in a text. All those that have the suite's columns make one set.

use super::unread::{html_table_problems, unread_row_problems};
use super::wiki_source::without_comments;
use super::{markdown, plain_text, wiki};
use crate::formats::grid::{
    self, GridRow, Table, VisitGrid, most_known_names, no_grid_errors, skipped_grid_warnings,
};
use crate::formats::shared::{Piece, read_whole_text};
use crate::headers::{IsKnownName, count_known_names};
use crate::rows::RowReader;
use crate::sets::Set;
use engine::base::problem::{Problem, Problems};
use engine::tables::{TableHeader, count_lines};
use std::sync::Arc;

const CODE_FENCE: &str = "```";

/// Whether a file that would be read as delimited is better read as pasted. `head` is the start of the file.
pub(crate) fn is_pasted(head: &str, is_known: IsKnownName) -> bool {
    let Ok(heading) = TableHeader::find(head, is_known, "") else { return false };
    let names_if_delimited = count_known_names(&heading.names, is_known);
    let is_fenced = head[..heading.end].contains(CODE_FENCE);
    let has_markup = || is_fenced || head.contains("{|") || head.lines().any(plain_text::is_rule);
    let may_be_drawn_table = heading.separator == b'|' && has_markup();
    if names_if_delimited >= 2 && !is_fenced && !may_be_drawn_table {
        return false;
    }
    let names_if_pasted = most_known_names_in(head, is_known);
    if names_if_pasted == names_if_delimited {
        names_if_pasted > 0 && has_markup()
    } else {
        names_if_pasted > names_if_delimited
    }
}

pub(crate) fn has_marked_up_table(text: &str) -> bool {
    let text = cleaned(text);
    !wiki::tables(&text).is_empty() || !markdown::tables(&text).is_empty()
}

/// How many known names the best header among the text's tables has.
pub(crate) fn most_known_names_in(text: &str, is_known: IsKnownName) -> usize {
    find_tables(&cleaned(text), is_known)
        .iter()
        .map(|table| most_known_names(table, is_known))
        .max()
        .unwrap_or(0)
}

pub(crate) fn read(set: &Arc<Set>, reader: &RowReader) -> Result<Piece, Problems> {
    let is_known = |name: &str| reader.is_heading(name);
    let text = cleaned(&read_whole_text(set)?.text);
    let tables = find_tables(&text, &is_known);
    let (unread_rows, html_tables) = match set.facts.range {
        Some(_) => Default::default(),
        None => {
            (unread_row_problems(set, &text, &tables, &is_known), html_table_problems(set, &text, &is_known))
        }
    };
    let tables = within_range(set, tables);

    let mut reader = reader.clone();
    reader.style.separator_is_not_comma = true;
    let tables_of_suite = tables.iter().filter(|table| most_known_names(table, &is_known) > 0);
    reader.style.has_decimal_comma = tables_of_suite.flatten().any(GridRow::has_decimal_comma);

    let mut whole_set = Piece { bytes: set.bytes, ..Piece::new(set) };
    let mut reasons_for_skipping = Problems::default();
    let mut has_read_table = false;
    for table in tables {
        if let Some(part) = reasons_for_skipping.ok_or_record(grid::read(set, &reader, table)) {
            whole_set.append(part);
            has_read_table = true;
        }
    }
    if has_read_table {
        whole_set.problems.extend(unread_rows);
        whole_set.problems.absorb(skipped_grid_warnings("table", reasons_for_skipping));
    } else if html_tables.iter().all(|problem| problem.0.is_warning) {
        // An error about a table in HTML would be reason enough, and there is none.
        whole_set.problems.absorb(no_grid_errors(set, &reader, "table", reasons_for_skipping));
    }
    whole_set.problems.extend(html_tables);
    Ok(whole_set)
}

/// Visits each table as a grid.
pub(crate) fn visit_grids(set: &Set, is_known: IsKnownName, visit: VisitGrid) -> Result<(), Problem> {
    let text = cleaned(&read_whole_text(set)?.text);
    let tables = find_tables(&text, is_known);
    if tables.is_empty()
        && let Some(error) =
            html_table_problems(set, &text, is_known).into_iter().find(|problem| !problem.0.is_warning)
    {
        return Err(error);
    }
    for table in within_range(set, tables) {
        visit(set, &mut table.into_iter());
    }
    Ok(())
}

/// A range's rows are the file's lines. One with no bottom ends with the first table that it reaches.
fn within_range(set: &Set, mut tables: Vec<Table>) -> Vec<Table> {
    if let Some(range) = set.facts.range {
        let is_within =
            |row: &GridRow| row.line >= range.top && range.bottom.is_none_or(|bottom| row.line <= bottom);
        tables.retain(|table| table.iter().any(is_within));
        if range.bottom.is_none() {
            tables.truncate(1);
        }
    }
    tables
}

/// The text with one kind of line end, and without comments.
fn cleaned(text: &str) -> String {
    without_comments(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The rows' lines count from the top of the whole text.
pub(crate) fn find_tables(text: &str, is_known: IsKnownName) -> Vec<Table> {
    let mut tables = Vec::new();
    let mut lines_before = 0;
    // The text is cut at its fences by hand. Chat programs let a fence share a line with a table, and Markdown does not.
    for (index, section) in text.split(CODE_FENCE).enumerate() {
        let section = section.trim_start_matches('`');
        let mut found = wiki::tables(section);
        found.extend(markdown::tables(section));
        // Once a table has been found, plain text outside the fences is taken for talk about it.
        let is_inside_fence = index % 2 == 1;
        if found.is_empty() && (is_inside_fence || tables.is_empty()) {
            found.extend(plain_text::table(section, is_known));
        }
        for row in found.iter_mut().flatten() {
            row.line += lines_before;
            row.number = row.line;
        }
        tables.extend(found);
        lines_before += count_lines(section.as_bytes());
    }
    tables
}
