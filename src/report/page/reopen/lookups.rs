//! The tables from which inputs are looked up, one for each such input.

use super::csv;
use super::data::{Field, Suite};
use engine::base::names::fold_text;
use engine::base::wording::joined;
use engine::schema::list_text;
use serde_json::Value;
use std::collections::HashMap;

/// The input's name is safe in a path, because a recorded input's name is an identifier.
pub fn path(suite: &Suite, input: &Field) -> String {
    format!("formulas/{}/lookups/{}.csv", suite.name, input.name)
}

pub fn files(suite: &Suite) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (_, input) in suite.recorded_inputs() {
        let Some(lookup) = &input.lookup else { continue };
        let mut text = csv::row(lookup.by.iter().chain([&input.name]));
        text.extend(lookup.rows.iter().map(|row| csv::row(row.iter().map(cell_text))));
        files.push((path(suite, input), text));
    }
    files
}

/// The cell as `Cell` displays it, which is how the page lists a reading's inputs.
fn cell_text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => list_text(items.iter().map(cell_text).collect()),
        Value::Object(fields) => joined(fields.values().map(cell_text).filter(|text| !text.is_empty()), " "),
        Value::Bool(_) | Value::Number(_) => cell.to_string(),
    }
}

/// Tells the cells that an input's lookup filled in. They are left blank again, so that editing the table has an effect.
pub struct LookedUp {
    /// The index of each key among the inputs, and its default.
    keys: Vec<(usize, String)>,
    /// The value in each row, by the row's folded keys.
    values: HashMap<Vec<String>, String>,
}

impl LookedUp {
    pub fn of(suite: &Suite, input: &Field) -> Option<Self> {
        let lookup = input.lookup.as_ref()?;
        let key = |name: &String| {
            let (index, key) = suite.recorded_inputs().find(|(_, key)| key.name == *name)?;
            Some((index, key.default.as_ref().map(cell_text).unwrap_or_default()))
        };
        let entry = |row: &Vec<Value>| {
            let (value, keys) = row.split_last()?;
            Some((keys.iter().map(|key| fold_text(&cell_text(key))).collect(), cell_text(value)))
        };
        Some(Self {
            keys: lookup.by.iter().map(key).collect::<Option<_>>()?,
            values: lookup.rows.iter().filter_map(entry).collect(),
        })
    }

    /// Whether the lookup gives this text for a reading with these inputs.
    pub fn gives(&self, text: &str, inputs: &[String]) -> bool {
        let key_text = |(key, default): &(usize, String)| {
            fold_text(if inputs[*key].is_empty() { default } else { &inputs[*key] })
        };
        let keys: Vec<String> = self.keys.iter().map(key_text).collect();
        self.values.get(&keys).is_some_and(|value| value == text)
    }
}
