//! Reading a list: `120; 95; 300` in a cell, or an array in JSON.

use super::cell::Cell;
use super::field::{Field, FieldKind};
use super::raw::RawCell;
use super::style::NumberStyle;
use crate::base::names::trim;
use crate::base::problem::Problem;
use crate::base::wording::quoted;

/// Reads a list, each of whose items is an `element`.
pub(super) fn read_list(element: &Field, raw: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
    let mut cells = Vec::new();
    match raw {
        RawCell::List(items) => {
            for item in items {
                cells.push(read_item(element, item, style)?);
            }
        }
        RawCell::Text(text) => {
            for item in split_items(element, text, style).into_iter().filter(|item| !trim(item).is_empty()) {
                refuse_unclear_separators(element, item, style)?;
                cells.push(read_item(element, &RawCell::text(item), style)?);
            }
        }
        single_item => cells.push(read_item(element, single_item, style)?),
    }
    Ok(Cell::List(cells.into()))
}

fn read_item(element: &Field, item: &RawCell, style: NumberStyle) -> Result<Cell, Problem> {
    match element.read(item, style)? {
        Cell::Blank => Err(Problem::new("the list has an empty item")),
        cell => Ok(cell),
    }
}

/// Semicolons and line breaks separate items.
///
/// In a list of texts commas do too, since that is how a form writes its checkboxes. But they do not if the cell has a
/// semicolon, or in a line that is one of the declared choices.
fn split_items<'a>(element: &Field, text: &'a str, style: NumberStyle) -> Vec<&'a str> {
    let lines = text.split([';', '\n', '\r']);
    if !element.kind.is_text() || text.contains(';') {
        return lines.collect();
    }
    let mut items = Vec::new();
    for line in lines {
        let is_declared_choice =
            element.kind != FieldKind::Text && element.read(&RawCell::text(line), style).is_ok();
        if is_declared_choice {
            items.push(line);
        } else {
            items.extend(line.split(','));
        }
    }
    items
}

/// In a list of numbers, `120,300` or `120 300` may be two items or one long number.
fn refuse_unclear_separators(element: &Field, item: &str, style: NumberStyle) -> Result<(), Problem> {
    let item = trim(item).trim_end_matches(['%', ' ']);
    let has_unclear_comma = item.contains(',') && style.decimal.is_none() && !style.separator_is_semicolon;
    if element.kind.is_numeric() && (has_unclear_comma || item.contains(' ')) {
        return Err(Problem::new(format!("{} could be one item or several", quoted(item)))
            .help("put a semicolon between the items of a list, as in 120; 95; 300"));
    }
    Ok(())
}
