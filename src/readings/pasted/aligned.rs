//! Tables of plain text: lined up with spaces, drawn with bars, or delimited inside a code fence.

use std::cmp::Reverse;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::grid::GridRow;
use crate::header::{IsKnown, score};
use engine::base::json::offset_in;
use engine::base::problem::Problem;
use engine::tables::{HEADER_SEARCH_ROWS, Heading, Records};

/// A line such as `-----+-----`.
pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '\u{2500}'..='\u{257f}');
    line.chars().filter(|c| is_stroke(*c)).count() >= 3
        && line.chars().all(|c| is_stroke(c) || c.is_whitespace() || "+|:".contains(c))
}

/// Cut at tabs, and where there are two spaces or more.
fn phrases(line: &str) -> Vec<&str> {
    line.split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

fn owned(parts: &[&str]) -> Vec<String> {
    parts.iter().map(|part| (*part).to_owned()).collect()
}

/// Where a part of a line stands on the screen.
fn extent(line: &str, part: &str) -> Range<usize> {
    let start = line[..offset_in(line, part).start].width();
    start..start + part.width()
}

/// Each word goes to the one name that it stands under, or else with the word just before it.
fn by_position(line: &str, columns: &[Range<usize>]) -> Option<Vec<String>> {
    let (mut cells, mut before) = (vec![String::new(); columns.len()], None);
    for word in line.split_whitespace() {
        let own = extent(line, word);
        let mut under = (0..columns.len())
            .filter(|column| columns[*column].start < own.end && own.start < columns[*column].end);
        let column = match (under.next(), under.next(), before) {
            (Some(only), None, _) => only,
            (None, _, Some((column, end))) if end + 1 == own.start => column,
            _ => return None,
        };
        let is_joined = before == Some((column, own.start.saturating_sub(1)));
        if !cells[column].is_empty() && !is_joined {
            return None;
        }
        cells[column].extend([if is_joined { " " } else { "" }, word]);
        before = Some((column, own.end));
    }
    Some(cells)
}

fn cells(line: &str, columns: &[Range<usize>]) -> Option<Vec<String>> {
    let (phrases, words) = (phrases(line), line.split_whitespace().collect::<Vec<_>>());
    let by_words = (words.len() == columns.len()).then(|| owned(&words));
    match phrases.len() {
        count if count == columns.len() => Some(owned(&phrases)),
        1 => by_words.or_else(|| by_position(line, columns)),
        _ => by_position(line, columns).or(by_words),
    }
}

/// With its header's score.
fn spaced(text: &str, is_known: IsKnown) -> Option<(usize, Vec<GridRow<'static>>)> {
    let lines: Vec<(u64, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let ways =
        lines.iter().take(HEADER_SEARCH_ROWS).enumerate().flat_map(|(index, (_, line))| {
            [(index, phrases(line)), (index, line.split_whitespace().collect())]
        });
    // Of two that know as many names, a sentence has more words left over than a header.
    let merit = |(index, names): &(usize, Vec<&str>)| {
        (score(&owned(names), is_known), Reverse(names.len()), Reverse(*index))
    };
    let (index, names) =
        ways.filter(|(index, names)| heads_rows(&lines[*index..], names)).max_by_key(merit)?;
    let (number, header) = lines[index];
    let columns: Vec<Range<usize>> = names.iter().map(|name| extent(header, name)).collect();
    let mut rows = vec![GridRow::of_texts(number, owned(&names))];
    for (number, line) in &lines[index + 1..] {
        let has_digit = line.contains(|c: char| c.is_ascii_digit());
        match cells(line, &columns) {
            _ if !has_digit && phrases(line).len() != columns.len() => {}
            Some(cells) => rows.push(GridRow::of_texts(*number, cells)),
            None => {
                let fault = Problem::new("this row's cells do not line up with the header")
                    .help("give it one cell under each name, with two spaces between them");
                rows.push(GridRow { line: *number, fault: Some(fault), ..GridRow::default() });
            }
        }
    }
    Some((score(&owned(&names), is_known), rows))
}

/// Whether the first of these lines may be a header: some line just below has a cell for each name, and a number.
fn heads_rows(lines: &[(u64, &str)], names: &[&str]) -> bool {
    let fits =
        |line: &str| phrases(line).len() == names.len() || line.split_whitespace().count() == names.len();
    names.len() > 1
        && lines[1..]
            .iter()
            .take(3)
            .any(|(_, line)| fits(line) && line.contains(|c: char| c.is_ascii_digit()))
}

/// With its header's score.
fn delimited(text: &str, is_known: IsKnown) -> Option<(usize, Vec<GridRow<'static>>)> {
    let heading = Heading::find(text, is_known, "").ok()?;
    let (mut records, mut rows) =
        (Records::new(text, heading.start, heading.line, heading.separator), Vec::new());
    while let Some(record) = records.next_record() {
        let fault = match record.cells {
            Ok(cells) if heading.fits(&cells, &|_| false) => {
                rows.push(GridRow::of_texts(record.line, cells.into_iter().map(String::from)));
                continue;
            }
            _ if !record.text.contains(|c: char| c.is_ascii_digit()) => continue,
            Ok(_) => {
                Problem::new(format!("this row does not have the header's {} cells", heading.names.len()))
            }
            Err((problem, _)) => problem,
        };
        rows.push(GridRow { line: record.line, fault: Some(fault), ..GridRow::default() });
    }
    Some((score(&heading.names, is_known), rows))
}

pub(super) fn table(text: &str, is_known: IsKnown) -> Option<Vec<GridRow<'static>>> {
    let plain = |line: &str| {
        if is_rule(line) {
            "\n".to_owned()
        } else {
            line.replace(['│', '┃', '║'], "|").replace('\u{a0}', " ") + "\n"
        }
    };
    let text: String = text.lines().map(plain).collect();
    let best = [spaced(&text, is_known), delimited(&text, is_known)]
        .into_iter()
        .flatten()
        .max_by_key(|(score, _)| *score)?;
    (best.0 > 0).then_some(best.1)
}
