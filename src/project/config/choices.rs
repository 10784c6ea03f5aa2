//! The `values` of a choice, which are either listed or taken from a column of a table, and their other `spellings`.

use super::toml_entry::Entry;
use engine::base::limits::MAX_TABLE_BYTES;
use engine::base::names::{fold_text, tidy};
use engine::base::problem::{Problem, Problems};
use engine::files::{Fence, read_source};
use engine::schema::{Cell, Field, FieldKind};
use engine::tables::Table;
use indexmap::IndexMap;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

pub(super) fn read_choices(field: &Entry) -> Arc<[Arc<str>]> {
    let choices = match field.require("values", "[\"a\", \"b\"]") {
        Some(values) if values.is_table() => from_table(&values).unwrap_or_default(),
        Some(values) => from_list(&values),
        None => Vec::new(),
    };
    choices.into()
}

/// Reads the field's `spellings = { "Snow Olw" = "Snow Owl" }`.
pub(super) fn read_spellings(entry: &Entry, field: &Field) -> BTreeMap<String, String> {
    let mut spellings = BTreeMap::new();
    for spelling in entry.entries_of("spellings") {
        let Some(Cell::Text(meant)) = spelling.cell(field) else { continue };
        let folded = fold_text(&tidy(spelling.key));
        if let FieldKind::Choice(values) = &field.kind
            && values.iter().any(|value| fold_text(value) == folded && *value != meant)
        {
            let message =
                format!("`{}` is one of the `values`, so it cannot also mean `{meant}`", spelling.key);
            spelling.report_at_key(Problem::new(message).help("remove it from `values`"));
        }
        spellings.insert(folded, meant.to_string());
    }
    spellings
}

/// Reads `["slash", "pierce"]`.
fn from_list(list: &Entry) -> Vec<Arc<str>> {
    let mut spellings = HashMap::new();
    let mut values = Vec::new();
    for item in list.items() {
        let Some(value) = item.as_text().map(|text| tidy(&text)) else { continue };
        match spellings.insert(fold_text(&value), value.clone()) {
            Some(earlier) => item.report_message(format!(
                "`{value}` and `{earlier}` count as the same value, since case and the marks between words are ignored; remove one of them"
            )),
            None if value.is_empty() => {
                item.report_message("a choice cannot have an empty value; to allow blank cells, use `optional = true`")
            }
            None => values.push(value.into()),
        }
    }
    if list.items().is_empty() {
        list.report_message("a choice needs at least one value");
    }
    values
}

/// Reads `{ table = "moves.csv", column = "move" }`.
fn from_table(entry: &Entry) -> Option<Vec<Arc<str>>> {
    entry.allow_only(&["table", "column"]);
    let path = entry.require("table", "\"moves.csv\"")?.path()?;
    entry.reader.note_table_file(&path);
    let column = entry.require("column", "\"move\"")?.string()?;
    match distinct_texts(entry.reader.fence, &path, column) {
        Ok(values) => {
            if values.is_empty() {
                entry.report_message("a choice needs at least one value, and this column is empty");
            }
            Some(values)
        }
        Err(problems) => {
            for problem in problems.iter() {
                entry.reader.report(problem.clone());
            }
            None
        }
    }
}

/// The different texts in a column, each with the spelling that comes first.
fn distinct_texts(fence: &Fence, path: &Path, column: &str) -> Result<Vec<Arc<str>>, Problems> {
    let field = Field::new(column, FieldKind::Text);
    let source = read_source(&*fence.files, path, &fence.shown_path(path), MAX_TABLE_BYTES)?;
    let table = Table::parse(source, &|name| field.is_called(name))?;
    let mut values = IndexMap::new();
    for cell in table.read_column(table.column_for(&field)?, &field)? {
        if let Cell::Text(text) = cell {
            values.entry(fold_text(&text)).or_insert(text);
        }
    }
    Ok(values.into_values().collect())
}
