//! Headers that are not one plain row: those of two rows, and those that run down a column.

use engine::base::names::trim;
use engine::base::problem::{Place, Problem};
use engine::tables::{HEADER_SEARCH_ROWS, Heading, Records, header_score};

pub(super) type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn score(names: &[String], is_known: IsKnown) -> usize {
    header_score(names.iter().map(String::as_str), is_known)
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", |cell| trim(cell))
}

/// Whether the row may be the lower half of a header: it has no number, but for those of tries.
fn may_be_names(row: &[String]) -> bool {
    let numbers: Vec<f64> = row.iter().filter_map(|cell| trim(cell).parse().ok()).collect();
    numbers.len() != 1 && numbers.iter().zip(1..).all(|(number, expected)| *number == f64::from(expected))
}

/// The names that two rows give together. A group's name stands over its first column only.
fn joined(upper: &[String], lower: &[String], is_known: IsKnown) -> Vec<String> {
    let (mut group, mut names) = ("", Vec::new());
    for column in 0..upper.len().max(lower.len()) {
        let (above, below) = (cell(upper, column), cell(lower, column));
        if !above.is_empty() {
            group = above;
        }
        let both = format!("{group} {below}");
        let candidates = if below.is_empty() { vec![above] } else { vec![below, &both, above] };
        names.push(
            (*candidates.iter().find(|name| !name.is_empty() && is_known(name)).unwrap_or(&candidates[0]))
                .to_owned(),
        );
    }
    names
}

/// The header's last row and its names, given the best single row.
pub(super) fn widen(rows: &[Vec<String>], best: usize, is_known: IsKnown) -> (usize, Vec<String>) {
    let mut header = (best, rows[best].clone());
    for lower in (best.max(1)..rows.len().min(best + 2)).filter(|lower| may_be_names(&rows[*lower])) {
        let names = joined(&rows[lower - 1], &rows[lower], is_known);
        if score(&names, is_known) > score(&header.1, is_known) {
            header = (lower, names);
        }
    }
    header
}

/// `rows` start with the best header.
pub(super) fn refuse_sideways(rows: &[Vec<String>], is_known: IsKnown, place: Place) -> Result<(), Problem> {
    let header = rows.first().map_or(&[][..], Vec::as_slice);
    let Some(column) = header.iter().position(|name| !trim(name).is_empty()) else { return Ok(()) };
    let has_numbers = |row: &[String]| row.iter().any(|cell| trim(cell).parse::<f64>().is_ok());
    let is_named_row = |row: &Vec<String>| has_numbers(row) && is_known(cell(row, column));
    if score(header, is_known) == 1
        && is_known(&header[column])
        && header.len() > column + 1
        && rows[1..].iter().any(is_named_row)
    {
        let problem = Problem::new("this table runs sideways: its names are in a column, and not in a row");
        return Err(problem
            .at(place)
            .help("in a spreadsheet, copy it and paste it transposed, so that each reading is a row"));
    }
    Ok(())
}

/// The header of delimited text. Of two rows, it stands at the lower.
pub(super) fn find_heading(text: &str, is_known: IsKnown, file: &str) -> Result<Heading, Problem> {
    let best = Heading::find(text, is_known, file)?;
    let (mut records, mut rows, mut headings) =
        (Records::new(text, 0, 1, best.separator), Vec::new(), Vec::new());
    let wanted = if score(&best.names, is_known) == 1 { HEADER_SEARCH_ROWS as u64 } else { 0 };
    while let Some(record) = records.next_record()
        && record.line <= best.next_line + wanted
    {
        let Ok(cells) = record.cells else { continue };
        rows.push(cells.into_iter().map(String::from).collect::<Vec<_>>());
        let (line, start) = (record.line, record.start);
        headings.push(Heading {
            separator: best.separator,
            names: Vec::new(),
            line,
            next_line: records.line,
            start,
            end: records.position,
        });
    }
    let Some(index) = headings.iter().position(|own| own.start == best.start) else { return Ok(best) };
    let (last, names) = widen(&rows, index, is_known);
    if names == best.names {
        refuse_sideways(&rows[index..], is_known, Place::file(file).at(best.line))?;
    }
    Ok(Heading { names, ..headings.swap_remove(last) })
}
