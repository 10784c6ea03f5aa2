//! Tables of plain text: lined up with spaces, drawn with bars, or delimited inside a code fence.

use crate::formats::grid::{GridRow, Table};
use crate::headers::{IsKnownName, count_known_names};
use engine::base::json::span_in;
use engine::base::problem::Problem;
use engine::tables::{HEADER_SEARCH_ROWS, Records, TableHeader};
use std::cmp::Reverse;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

const FEWEST_STROKES_IN_RULE: usize = 3;
/// A line with more words than this is prose, and lining rows up with it would be slow.
const MOST_COLUMNS: usize = 300;
/// A header must have a row of readings within this many lines below it.
const MOST_LINES_TO_FIRST_ROW: usize = 3;

/// One way to read a text as a table.
struct Candidate {
    known_name_count: usize,
    rows: Table,
}

/// Reads the text both as lined up and as delimited, and takes the way whose header has more known names.
pub(super) fn table(text: &str, is_known: IsKnownName) -> Option<Table> {
    let text = without_drawing(text);
    let candidates = [lined_up_table(&text, is_known), delimited_table(&text, is_known)];
    let best = candidates.into_iter().flatten().max_by_key(|candidate| candidate.known_name_count)?;
    (best.known_name_count > 0).then_some(best.rows)
}

/// Whether the line is a horizontal rule, such as `-----+-----`.
pub(super) fn is_rule(line: &str) -> bool {
    // The range is Unicode's box-drawing characters.
    let is_stroke = |c: char| matches!(c, '-' | '=' | '\u{2500}'..='\u{257f}');
    line.chars().filter(|c| is_stroke(*c)).count() >= FEWEST_STROKES_IN_RULE
        && line.chars().all(|c| is_stroke(c) || c.is_whitespace() || "+|:".contains(c))
}

/// Empties the rules, and makes bars and spaces plain. Every line keeps its number.
fn without_drawing(text: &str) -> String {
    let mut plain = String::new();
    for line in text.lines() {
        if !is_rule(line) {
            plain += &line.replace(['│', '┃', '║'], "|").replace('\u{a0}', " ");
        }
        plain.push('\n');
    }
    plain
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn delimited_table(text: &str, is_known: IsKnownName) -> Option<Candidate> {
    let heading = TableHeader::find(text, is_known, "").ok()?;
    let mut rows = Vec::new();
    let mut records = Records::new(text, heading.start, heading.line, heading.separator);
    while let Some(record) = records.next_record() {
        match record.cells {
            Ok(cells) if heading.fits(&cells, &|_| false) => {
                rows.push(GridRow::of_texts(record.line, cells.into_iter().map(String::from)));
            }
            // A line that does not fit and has no number is prose around the table.
            _ if !has_digit(record.text) => {}
            Ok(_) => {
                let message =
                    format!("this row does not have {} cells, as the header does", heading.names.len());
                rows.push(GridRow::unreadable(record.line, Problem::new(message)));
            }
            Err((problem, _)) => rows.push(GridRow::unreadable(record.line, problem)),
        }
    }
    Some(Candidate { known_name_count: count_known_names(&heading.names, is_known), rows })
}

fn lined_up_table(text: &str, is_known: IsKnownName) -> Option<Candidate> {
    let lines: Vec<(u64, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let (header_index, names) = find_lined_up_header(&lines, is_known)?;
    let (header_number, header) = lines[header_index];
    let mut columns: Vec<Range<usize>> = names.iter().map(|name| screen_columns(header, name)).collect();
    let mut rows = vec![GridRow::of_texts(header_number, to_strings(&names))];
    for &(number, line) in &lines[header_index + 1..] {
        // A console prints the header again for each part, and may make the columns wider.
        if let Some(repeated) = [phrases(line), words(line)].into_iter().find(|repeated| *repeated == names) {
            columns = repeated.iter().map(|name| screen_columns(line, name)).collect();
            continue;
        }
        let is_prose = !has_digit(line) && phrases(line).len() != columns.len();
        if is_prose || is_prompt(line) {
            continue;
        }
        rows.push(match cut_into_cells(line, &columns) {
            Some(cells) => GridRow::of_texts(number, cells),
            None => {
                let problem = Problem::new("this row's cells do not line up with the header").help(
                    "put one cell under each column's name, with at least two spaces between the cells",
                );
                GridRow::unreadable(number, problem)
            }
        });
    }
    Some(Candidate { known_name_count: count_known_names(&to_strings(&names), is_known), rows })
}

/// Returns the header's index among the lines, and its names. Each line is tried both as phrases and as words.
fn find_lined_up_header<'a>(
    lines: &[(u64, &'a str)],
    is_known: IsKnownName,
) -> Option<(usize, Vec<&'a str>)> {
    let mut candidates = Vec::new();
    for (index, (_, line)) in lines.iter().enumerate().take(HEADER_SEARCH_ROWS) {
        let below = &lines[index + 1..lines.len().min(index + 1 + MOST_LINES_TO_FIRST_ROW)];
        let rows = || below.iter().map(|(_, row)| *row).filter(|row| has_digit(row));
        for names in
            [phrases(line), words(line)].into_iter().filter(|names| (2..=MOST_COLUMNS).contains(&names.len()))
        {
            let is_full = |row: &str| phrases(row).len() == names.len() || words(row).len() == names.len();
            let fits_phrases = |row: &str| phrases(row).len() == phrases(line).len();
            if rows().any(is_full)
                || (rows().any(|row| lacks_only_last_cells(row, line, &names)) && !rows().all(fits_phrases))
            {
                candidates.push((index, names));
            }
        }
    }
    // Of two lines with as many known names, the shorter is the header, and the longer is a sentence about it.
    candidates.into_iter().max_by_key(|(index, names)| {
        (count_known_names(&to_strings(names), is_known), Reverse(names.len()), Reverse(*index))
    })
}

/// Whether the row has a cell under each of the header's first names, which are most of them, and none under the rest.
fn lacks_only_last_cells(row: &str, header: &str, names: &[&str]) -> bool {
    let columns: Vec<Range<usize>> = names.iter().map(|name| screen_columns(header, name)).collect();
    let Some(cells) = cut_by_position(row, &columns) else { return false };
    let filled_count = cells.iter().take_while(|cell| !cell.is_empty()).count();
    2 * filled_count > names.len() && filled_count == words(row).len()
}

/// Whether the line is a command that was typed into a console, as `> log 100` is.
fn is_prompt(line: &str) -> bool {
    let Some(command) = line.trim_start().strip_prefix(['>', '$', ']', '/']) else { return false };
    command.trim_start().starts_with(char::is_alphabetic) && phrases(line).len() == 1
}

/// `columns` says where each of the header's names stands on the screen.
fn cut_into_cells(line: &str, columns: &[Range<usize>]) -> Option<Vec<String>> {
    let phrases = phrases(line);
    if phrases.len() == columns.len() {
        return Some(to_strings(&phrases));
    }
    let words = words(line);
    let by_words = (words.len() == columns.len()).then(|| to_strings(&words));
    // A line with only single spaces was not lined up, so its words count for more than their positions.
    if phrases.len() == 1 {
        by_words.or_else(|| cut_by_position(line, columns))
    } else {
        cut_by_position(line, columns).or(by_words)
    }
}

/// Each word goes to the one name that it stands under, or else joins the word just before it. Returns `None` if that
/// leaves any doubt.
fn cut_by_position(line: &str, columns: &[Range<usize>]) -> Option<Vec<String>> {
    let mut cells = vec![String::new(); columns.len()];
    // The column of the word before, and where that word ends.
    let mut previous: Option<(usize, usize)> = None;
    for word in line.split_whitespace() {
        let position = screen_columns(line, word);
        let column_just_before = match previous {
            Some((column, end)) if end + 1 == position.start => Some(column),
            _ => None,
        };
        let overlaps =
            |column: &usize| columns[*column].start < position.end && position.start < columns[*column].end;
        let columns_above: Vec<usize> = (0..columns.len()).filter(overlaps).collect();
        let column = match columns_above[..] {
            [] => column_just_before?,
            [only] => only,
            _ => return None,
        };
        if column_just_before == Some(column) {
            cells[column].push(' ');
        } else if !cells[column].is_empty() {
            return None;
        }
        cells[column].push_str(word);
        previous = Some((column, position.end));
    }
    Some(cells)
}

/// Where a slice of a line stands on the screen.
fn screen_columns(line: &str, slice: &str) -> Range<usize> {
    let start = line[..span_in(line, slice).start].width();
    start..start + slice.width()
}

/// Cuts the line at tabs, and wherever it has two spaces or more.
fn phrases(line: &str) -> Vec<&str> {
    line.split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn to_strings(parts: &[&str]) -> Vec<String> {
    parts.iter().map(|part| part.to_string()).collect()
}
