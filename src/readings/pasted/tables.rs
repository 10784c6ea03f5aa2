//! Finding the tables in a text. All those with the suite's columns make one set.

use std::io::Read;
use std::sync::Arc;

use super::unread::{html_tables, unread_rows};
use super::wiki_source::without_comments;
use super::{aligned, markdown, wiki};
use crate::grid::{self, GridRow, Top, best_score};
use crate::header::{IsKnown, score};
use crate::piece::Piece;
use crate::preview::Preview;
use crate::rows::RowReader;
use crate::set::Set;
use engine::base::limits::TABLE_BYTES;
use engine::base::problem::{Problem, Problems};
use engine::base::source::{BAD_TEXT, Source, find_bad_text};
use engine::files::{cannot, check_size};
use engine::tables::{ENCODING_HELP, Heading, count_lines};

const FENCE: &str = "```";

type Table = Vec<GridRow<'static>>;

/// With one kind of line end, and without comments.
fn plain(text: &str) -> String {
    without_comments(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Each with lines that count from the top of the text.
fn tables(text: &str, is_known: IsKnown) -> Vec<Table> {
    // Chat programs let a fence share its line with the table, which Markdown does not.
    let (mut all, mut lines_before, has_fence) = (Vec::new(), 0, text.contains(FENCE));
    for (index, part) in text.split(FENCE).enumerate() {
        let part = part.trim_start_matches('`');
        let mut found = wiki::tables(part);
        found.extend(markdown::tables(part));
        if found.is_empty() && (index % 2 == 1 || !has_fence || all.is_empty()) {
            found.extend(aligned::table(part, is_known));
        }
        for row in found.iter_mut().flatten() {
            row.line += lines_before;
        }
        all.extend(found);
        lines_before += count_lines(part.as_bytes());
    }
    all
}

/// Whether text that would be taken as delimited is better read as pasted.
pub fn is_pasted(head: &str, is_known: IsKnown) -> bool {
    let Ok(heading) = Heading::find(head, is_known, "") else { return false };
    let (as_delimited, is_fenced) = (score(&heading.names, is_known), head[..heading.end].contains(FENCE));
    let has_marks = is_fenced || head.contains("{|") || head.lines().any(aligned::is_rule);
    if as_delimited >= 2 && !is_fenced && (heading.separator != b'|' || !has_marks) {
        return false;
    }
    let as_pasted =
        tables(&plain(head), is_known).iter().map(|table| best_score(table, is_known)).max().unwrap_or(0);
    as_pasted > as_delimited || (as_pasted == as_delimited && as_pasted > 0 && has_marks)
}

fn text_of(set: &Set) -> Result<String, Problem> {
    check_size(&*set.files, &set.path, &set.name, TABLE_BYTES)?;
    let mut bytes = Vec::new();
    let read = set.open_text().and_then(|mut reader| reader.read_to_end(&mut bytes));
    read.map_err(|error| cannot("read", &set.name, &error))?;
    let source = Source::new(&set.name, String::from_utf8_lossy(&bytes));
    match find_bad_text(&source.text) {
        Some(at) => Err(source.problem(at..at + 3, BAD_TEXT).help(ENCODING_HELP)),
        None => Ok(plain(&source.text)),
    }
}

pub fn read(set: &Arc<Set>, reader: &RowReader) -> Result<Piece, Problems> {
    let mut reader = reader.clone();
    reader.style.commas_are_no_separator = true;
    let (mut whole, mut reasons, mut has_table) =
        (Piece { bytes: set.bytes, ..Piece::new(set) }, Problems::default(), false);
    let text = text_of(set)?;
    let tables = tables(&text, &|name| reader.is_heading(name));
    let unread = unread_rows(set, &text, &tables, &|name| reader.is_heading(name));
    let of_the_suite = tables.iter().filter(|table| best_score(table, &|name| reader.is_heading(name)) > 0);
    let has_decimal_comma = of_the_suite.flatten().any(GridRow::has_decimal_comma);
    reader.style.has_decimal_comma = has_decimal_comma;
    for table in tables {
        if let Some(piece) = reasons.keep(grid::read(set, &reader, &mut table.into_iter())) {
            whole.append(piece);
            has_table = true;
        }
    }
    if has_table {
        whole.problems.extend(unread);
    }
    let in_html = html_tables(set, &text, &|name| reader.is_heading(name));
    if has_table || in_html.iter().all(|problem| problem.0.is_warning) {
        whole.problems.absorb(grid::passed_over(set, &reader, "table", reasons, has_table));
    }
    whole.problems.extend(in_html);
    Ok(whole)
}

/// The first of the tables with the most known names.
pub fn preview(set: &Set, is_known: IsKnown) -> Result<Preview, Problem> {
    let text = text_of(set)?;
    let best = tables(&text, is_known).into_iter().rev().max_by_key(|table| best_score(table, is_known));
    if best.is_none()
        && let Some(problem) =
            html_tables(set, &text, is_known).into_iter().find(|problem| !problem.0.is_warning)
    {
        return Err(problem);
    }
    let rows = &mut best.unwrap_or_default().into_iter();
    Top::find(set, rows, is_known).map_or(Ok(Preview::default()), |top| top.preview(rows))
}
