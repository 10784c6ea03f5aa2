//! Lists and their records: `Light 10; Dark 26` in a cell, or arrays and objects in JSON.

use super::cell::Cell;
use super::field::{Field, Kind};
use super::numerals::Style;
use super::raw::Raw;
use crate::base::names::trim;
use crate::base::problem::Problem;
use crate::base::wording::{joined, quoted};

pub(super) fn read_list(element: &Field, raw: &Raw, style: Style) -> Result<Cell, Problem> {
    let read = |item: &Raw| match element.read(item, style)? {
        Cell::Blank => Err(Problem::new("the list has an empty item")),
        cell => Ok(cell),
    };
    let items: Result<Vec<Cell>, Problem> = match raw {
        Raw::List(items) => items.iter().map(read).collect(),
        Raw::Text(text) => {
            let items = split_items(element, text, style).into_iter().filter(|item| !trim(item).is_empty());
            items
                .map(|item| {
                    refuse_other_separators(element, item, style).and_then(|()| read(&Raw::text(item)))
                })
                .collect()
        }
        lone => read(lone).map(|cell| vec![cell]),
    };
    Ok(Cell::List(items?.into()))
}

/// A form's checkboxes put commas between texts. A cell with a semicolon, or that is one declared value, keeps its commas.
fn split_items<'a>(element: &Field, text: &'a str, style: Style) -> Vec<&'a str> {
    let is_declared =
        |line: &str| element.kind != Kind::Text && element.read(&Raw::text(line), style).is_ok();
    let lines = text.split([';', '\n', '\r']);
    if !element.kind.is_text() || text.contains(';') {
        return lines.collect();
    }
    lines.flat_map(|line| if is_declared(line) { vec![line] } else { line.split(',').collect() }).collect()
}

/// `120,300` or `120 300` in a list of numbers may be two items, or one long number.
fn refuse_other_separators(element: &Field, item: &str, style: Style) -> Result<(), Problem> {
    let item = trim(item).trim_end_matches(['%', ' ']);
    let comma_in_doubt = item.contains(',') && style.decimal.is_none() && !style.semicolons;
    if element.kind.is_numeric() && (comma_in_doubt || item.contains(' ')) {
        return Err(Problem::new(format!("{} could be one item or several", quoted(item)))
            .help("put a semicolon between the items of a list, as in 120; 95; 300"));
    }
    Ok(())
}

pub(super) fn read_record(fields: &[Field], raw: &Raw, style: Style) -> Result<Cell, Problem> {
    let cells = match raw {
        Raw::Object(members) => fields.iter().map(|field| member(field, members, style)).collect(),
        Raw::List(items) if items.len() <= fields.len() => in_order(fields, items, style),
        Raw::Text(text) | Raw::Number(text) => from_words(fields, trim(text), style),
        Raw::Unusable(reason) => Err(Problem::new(reason)),
        _ => Err(Problem::new(format!("each item needs {}", layout(fields)))),
    }?;
    Ok(Cell::Record(fields.iter().map(|field| field.name.clone()).zip(cells).collect()))
}

fn layout(fields: &[Field]) -> String {
    joined(fields.iter().map(|field| &field.name), ", then ")
}

fn filled(field: &Field, raw: &Raw, style: Style) -> Result<Cell, Problem> {
    match field.read(raw, style)? {
        Cell::Blank => {
            field.when_blank().ok_or_else(|| Problem::new(format!("an item has no `{}`", field.name)))
        }
        cell => Ok(cell),
    }
}

fn member(field: &Field, members: &[(String, Raw)], style: Style) -> Result<Cell, Problem> {
    let mut matching = members.iter().filter(|(key, _)| field.answers_to(key));
    match (matching.next(), matching.next()) {
        (_, Some(_)) => Err(Problem::new(format!("an item has `{}` twice", field.name))),
        (found, None) => filled(field, found.map_or(&Raw::BLANK, |(_, raw)| raw), style),
    }
}

fn in_order(fields: &[Field], items: &[Raw], style: Style) -> Result<Vec<Cell>, Problem> {
    let item = |index| items.get(index).unwrap_or(&Raw::BLANK);
    fields.iter().enumerate().map(|(index, field)| filled(field, item(index), style)).collect()
}

fn from_words(fields: &[Field], text: &str, style: Style) -> Result<Vec<Cell>, Problem> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_text = |field: &Field| matches!(field.kind, Kind::Text | Kind::Choice(_));
    let misfit = |what: &str| {
        Problem::new(format!("the item {} {what}", quoted(text)))
            .help(format!("write {}, with a semicolon between items", layout(fields)))
    };
    if fields.iter().filter(|field| field.inferred && field.kind.is_numeric()).count() > 1
        || fields.iter().filter(|field| field.inferred && is_text(field)).count() > 1
    {
        return Err(
            misfit("has parts whose order is not declared").help("declare the list's `fields` in a project")
        );
    }
    if words.iter().any(|word| word.ends_with(',')) {
        return Err(misfit("could be one item or several"));
    }
    if words.len() < fields.len() {
        return with_gaps(fields, &words, style).ok_or_else(|| misfit("is not complete"));
    }
    let extra = words.len() - fields.len();
    let mut texts = (0..fields.len()).filter(|index| is_text(&fields[*index]));
    let mut parts: Vec<Raw> = words.iter().map(|word| Raw::text(word)).collect();
    match (texts.next(), texts.next()) {
        _ if extra == 0 => {}
        // Spare words belong to the one text, unless they look like a second item run on.
        (Some(at), None)
            if fields.len() == 1
                || matches!(fields[at].kind, Kind::Choice(_))
                || !has_numeral(&words[at..=at + extra]) =>
        {
            parts.splice(at..=at + extra, [Raw::Text(words[at..=at + extra].join(" ").into())]);
        }
        _ => return Err(misfit("has too many parts")),
    }
    in_order(fields, &parts, style).or_else(|problem| {
        // `Holy Light`, where the strength after it may be left out.
        let alone = is_text(&fields[0]) && !has_numeral(&words);
        if alone { in_order(fields, &[Raw::text(text)], style).or(Err(problem)) } else { Err(problem) }
    })
}

fn has_numeral(words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| word.trim_start_matches(['-', '+', '−']).starts_with(|c: char| c.is_ascii_digit()))
}

/// Gives each word to the next field that can take it, passing over fields that may be blank.
fn with_gaps(fields: &[Field], words: &[&str], style: Style) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    let mut rest = words;
    for (index, field) in fields.iter().enumerate() {
        let required_later = fields[index + 1..].iter().filter(|field| field.when_blank().is_none()).count();
        let word = if rest.len() > required_later { rest.first() } else { None };
        match word.and_then(|word| field.read(&Raw::text(word), style).ok()) {
            Some(cell) => {
                cells.push(cell);
                rest = &rest[1..];
            }
            None => cells.push(field.when_blank()?),
        }
    }
    rest.is_empty().then_some(cells)
}
