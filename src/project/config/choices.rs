//! The values of a choice: listed, or taken from a table.

use engine::files::Fence;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::section::Entry;
use engine::base::limits::TABLE_BYTES;
use engine::base::names::{fold_text, tidy};
use engine::base::problem::Problems;
use engine::files::read_source;
use engine::schema::{Cell, Field, Kind};
use engine::tables::Table;

pub(super) fn choices(entry: &Entry) -> Arc<[Arc<str>]> {
    let Some(list) = entry.require("values", "[\"a\", \"b\"]") else { return [].into() };
    if list.is_table() {
        return from_table(&list).unwrap_or_default().into();
    }
    let mut seen = HashMap::new();
    let mut values = Vec::new();
    for item in list.items() {
        let Some(value) = item.text().map(|value| tidy(&value)) else { continue };
        match seen.insert(fold_text(&value), value.clone()) {
            Some(other) => item.complain(format!(
                "`{value}` and `{other}` are one choice, since case and the marks between words are ignored"
            )),
            None if value.is_empty() => item.complain("a choice cannot be empty; use `optional = true`"),
            None => values.push(value.into()),
        }
    }
    if list.items().is_empty() {
        list.complain("a choice needs at least one value");
    }
    values.into()
}

/// `{ table = "moves.csv", column = "move" }`
fn from_table(entry: &Entry) -> Option<Vec<Arc<str>>> {
    entry.allow(&["table", "column"]);
    let path = entry.require("table", "\"moves.csv\"").and_then(|table| table.path());
    entry.reader.note_table(path.as_ref());
    let (path, column) = (path?, entry.require("column", "\"move\"")?.string()?);
    match distinct_texts(entry.reader.fence, &path, column) {
        Ok(values) if values.is_empty() => {
            entry.complain("a choice needs at least one value, and this column is empty")
        }
        Ok(values) => return Some(values),
        Err(problems) => problems.iter().for_each(|problem| entry.reader.report(problem.clone())),
    }
    None
}

/// Each as it is first spelt.
fn distinct_texts(fence: &Fence, path: &Path, column: &str) -> Result<Vec<Arc<str>>, Problems> {
    let field = Field::new(column, Kind::Text);
    let table = Table::parse(read_source(&*fence.files, path, &fence.name(path), TABLE_BYTES)?, &|name| {
        field.answers_to(name)
    })?;
    let mut values = IndexMap::new();
    for cell in table.read_column(table.column_for(&field)?, &field)? {
        if let Cell::Text(text) = cell {
            values.entry(fold_text(&text)).or_insert(text);
        }
    }
    Ok(values.into_values().collect())
}
