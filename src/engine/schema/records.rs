//! Reading one item of a list that has several fields: `Light 10` in a cell, or an object or an array in JSON.

use super::cell::Cell;
use super::field::{Field, FieldKind};
use super::raw::RawCell;
use super::style::NumberStyle;
use crate::base::names::trim;
use crate::base::problem::Problem;
use crate::base::wording::{joined, quoted};

pub(super) fn read_record(fields: &[Field], raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
    let cells = match raw {
        RawCell::Object(members) => fields.iter().map(|field| read_member(field, members, style)).collect(),
        RawCell::List(parts) if parts.len() <= fields.len() => read_in_order(fields, parts, style),
        RawCell::Text(text) | RawCell::Number(text) => read_words(fields, trim(text), style),
        RawCell::Unusable(reason) => Err(Problem::new(reason)),
        _ => Err(Problem::new(format!("each item needs {}", describe_order(fields)))),
    }?;
    Ok(Cell::Record(fields.iter().map(|field| field.name.clone()).zip(cells).collect()))
}

/// Text such as `element, then strength`.
fn describe_order(fields: &[Field]) -> String {
    joined(fields.iter().map(|field| &field.name), ", then ")
}

fn read_or_default(field: &Field, raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
    match field.read(raw, style)? {
        Cell::Blank => {
            field.value_when_blank().ok_or_else(|| Problem::new(format!("an item has no `{}`", field.name)))
        }
        cell => Ok(cell),
    }
}

/// Reads a field from the member of an object that has its name.
fn read_member(field: &Field, members: &[(String, RawCell)], style: NumberStyle) -> Result<Cell, Problem> {
    let mut matching = members.iter().filter(|(key, _)| field.is_called(key));
    let raw = matching.next().map_or(&RawCell::BLANK, |(_, raw)| raw);
    if matching.next().is_some() {
        return Err(Problem::new(format!("an item has `{}` twice", field.name)));
    }
    read_or_default(field, raw, style)
}

/// Gives the first part to the first field, and so on. Fields that are left over count as blank.
fn read_in_order(fields: &[Field], parts: &[RawCell], style: NumberStyle) -> Result<Vec<Cell>, Problem> {
    let part = |index| parts.get(index).unwrap_or(&RawCell::BLANK);
    fields.iter().enumerate().map(|(index, field)| read_or_default(field, part(index), style)).collect()
}

/// Reads text such as `Holy Light 10`, with spaces between the fields.
fn read_words(fields: &[Field], text: &str, style: NumberStyle) -> Result<Vec<Cell>, Problem> {
    let bad_item = |fault: &str| {
        Problem::new(format!("the item {} {fault}", quoted(text)))
            .help(format!("write {}, with a semicolon between items", describe_order(fields)))
    };
    if is_order_unknown(fields) {
        let problem = bad_item("has several numbers or several texts, and nothing says which is which");
        return Err(problem.help("give their order as the list's `fields` in a project's validate.toml"));
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.iter().any(|word| word.ends_with(',')) {
        return Err(bad_item("could be one item or several"));
    }
    if words.len() < fields.len() {
        return read_with_gaps(fields, &words, style).ok_or_else(|| bad_item("is not complete"));
    }
    let parts = one_part_per_field(fields, &words).ok_or_else(|| bad_item("has too many parts"))?;
    let cells = read_in_order(fields, &parts, style);
    // All of `Holy Light` may be the first field, if the strength after it can be left out.
    if cells.is_err() && fields[0].kind.is_text() && !has_number(&words) {
        return read_in_order(fields, &[RawCell::text(text)], style).or(cells);
    }
    cells
}

/// With no config, the fields come from a formula, which does not say in what order two numbers or two texts are written.
fn is_order_unknown(fields: &[Field]) -> bool {
    let inferred = || fields.iter().filter(|field| field.inferred);
    inferred().filter(|field| field.kind.is_numeric()).count() > 1
        || inferred().filter(|field| field.kind.is_text()).count() > 1
}

/// Shares out at least as many words as there are fields. Spare words go to the text field, if there is just one.
fn one_part_per_field<'a>(fields: &[Field], words: &[&'a str]) -> Option<Vec<RawCell<'a>>> {
    let mut parts: Vec<RawCell> = words.iter().map(|word| RawCell::text(word)).collect();
    let spare_words = words.len() - fields.len();
    if spare_words == 0 {
        return Some(parts);
    }
    let mut text_fields = (0..fields.len()).filter(|index| fields[*index].kind.is_text());
    let (Some(text_field), None) = (text_fields.next(), text_fields.next()) else { return None };
    let span = text_field..=text_field + spare_words;
    // `Light 10 Dark 26` is more likely two items with no semicolon than a text `Light 10 Dark`.
    let is_free_text = !matches!(fields[text_field].kind, FieldKind::Choice(_));
    if fields.len() > 1 && is_free_text && has_number(&words[span.clone()]) {
        return None;
    }
    let text = words[span.clone()].join(" ");
    parts.splice(span, [RawCell::Text(text.into())]);
    Some(parts)
}

fn has_number(words: &[&str]) -> bool {
    let is_number =
        |word: &str| word.trim_start_matches(['-', '+', '−']).starts_with(|c: char| c.is_ascii_digit());
    words.iter().any(|word| is_number(word))
}

/// Reads fewer words than there are fields. Each word goes to the next field that can take it, and fields that may be
/// blank are passed over.
fn read_with_gaps(fields: &[Field], words: &[&str], style: NumberStyle) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    let mut rest = words;
    for (index, field) in fields.iter().enumerate() {
        let required_later =
            fields[index + 1..].iter().filter(|field| field.value_when_blank().is_none()).count();
        if rest.len() > required_later
            && let Ok(cell) = field.read(&RawCell::text(rest[0]), style)
        {
            cells.push(cell);
            rest = &rest[1..];
        } else {
            cells.push(field.value_when_blank()?);
        }
    }
    rest.is_empty().then_some(cells)
}
