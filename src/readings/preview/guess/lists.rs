//! Guessing whether a column holds lists, and what their items are.

use super::names::{identifier, toml_text};
use super::numbers::NumberReader;
use engine::base::names::fold_text;
use engine::base::wording::joined;
use engine::schema::NumberStyle;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::HashSet;

/// The config's line for a list of texts.
pub(super) const TEXT_ITEMS: &str = "of = \"text\"";

/// The config's line that describes the items, such as `of = "int"`. Returns `None` if the cells are not lists.
pub(super) fn describe_items(texts: &[&str], style: NumberStyle) -> Option<String> {
    let json_arrays: Option<Vec<Vec<Value>>> =
        texts.iter().map(|text| serde_json::from_str(text).ok()).collect();
    if let Some(arrays) = json_arrays {
        Some(describe_json_items(&arrays.concat()))
    } else if texts.iter().any(|text| text.contains(';')) {
        Some(describe_semicolon_items(texts, style))
    } else {
        None
    }
}

fn describe_json_items(items: &[Value]) -> String {
    let mut member_types: IndexMap<&String, &str> = IndexMap::new();
    for (key, value) in items.iter().filter_map(Value::as_object).flatten() {
        member_types.insert(key, json_type(value));
    }
    if member_types.is_empty() {
        return format!("of = \"{}\"", items.first().map_or("number", json_type));
    }
    let fields = member_types
        .iter()
        .map(|(key, kind)| format!("{{ name = {}, type = \"{kind}\" }}", toml_text(&identifier(key))));
    format!("fields = [{}]", joined(fields, ", "))
}

fn json_type(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "text",
        Value::Bool(_) => "bool",
        _ => "number",
    }
}

/// The items may be numbers, as in `5; 10`, or names with amounts, as in `Rally 5; Haste 10`, or else texts.
fn describe_semicolon_items(texts: &[&str], style: NumberStyle) -> String {
    let items: Vec<&str> = texts
        .iter()
        .flat_map(|text| text.split(';'))
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .collect();
    let numbers = NumberReader::new(None, style);
    if let Some(item_type) = numbers.type_of_column(&items) {
        return format!("of = \"{}\"", item_type.name_in_config());
    }
    let amounts: Option<Vec<&str>> =
        items.iter().map(|item| item.rsplit_once(' ').map(|(_name, amount)| amount)).collect();
    match amounts.and_then(|amounts| numbers.type_of_column(&amounts)) {
        Some(amount_type) => format!(
            "fields = [{{ name = \"name\", type = \"text\" }}, {{ name = \"amount\", type = \"{}\" }}]",
            amount_type.name_in_config()
        ),
        None => TEXT_ITEMS.to_owned(),
    }
}

/// Whether some cell is like `Rally, Haste` while others are just `Rally` and `Haste`, as a form's checkboxes give.
pub(super) fn has_checkbox_answers(texts: &[&str]) -> bool {
    let whole_cells: HashSet<String> = texts.iter().map(|text| fold_text(text)).collect();
    let fills_a_cell = |answer: &str| whole_cells.contains(&fold_text(answer.trim()));
    texts.iter().any(|text| text.contains(',') && text.split(',').all(fills_a_cell))
}
