//! The text of `validate.toml`.

use super::data::{Field, Output, Suite, Version, other_columns};
use super::lookups;
use super::sets::{SetFile, SetFiles};
use engine::base::wording::joined;
use readings::guess::toml_text;
use serde_json::{Map, Value, json};

pub fn text(suite: &Suite, sets: &SetFiles) -> String {
    let heading = format!("suites.{}", toml_key(&suite.name));
    let mut text = "format = 1\n".to_owned();
    text += &section(&format!("[{heading}]"), &suite_entries(suite, sets));

    let inputs = suite.recorded_inputs().map(|(_, input)| (input.name.as_str(), input_entries(suite, input)));
    text += &section(&format!("[{heading}.inputs]"), &inputs.collect());
    let outputs = suite.outputs.iter().map(|output| (output.field.name.as_str(), output_entries(output)));
    text += &section(&format!("[{heading}.outputs]"), &outputs.collect());

    let with_applies = suite.versions.iter().filter(|version| version.applies.is_some());
    let versions = with_applies.map(|version| (version.name.as_str(), json!({ "applies": version.applies })));
    text += &section(&format!("[{heading}.versions]"), &versions.collect());
    for file in &sets.files {
        text += &section(&format!("[[{heading}.sets]]"), &set_entries(file));
    }
    text
}

fn suite_entries(suite: &Suite, sets: &SetFiles) -> Value {
    let mut current: Vec<&Version> = suite.versions.iter().filter(|version| version.current).collect();
    current.sort_by_key(|version| version.precedence);
    let current = match current[..] {
        [only] => json!(only.name),
        _ => current.iter().map(|version| version.name.as_str()).collect(),
    };
    let unread =
        suite.recorded_inputs().filter(|(_, input)| input.use_in_calculator.as_deref() == Some("none"));
    let publish: Vec<&str> =
        unread.map(|(_, input)| input.name.as_str()).chain(other_columns(suite.readings())).collect();
    json!({
        "title": suite.title,
        "current": current,
        "id": sets.id_column,
        "times": suite.times,
        "publish": (!publish.is_empty()).then_some(publish),
    })
}

fn input_entries(suite: &Suite, input: &Field) -> Value {
    let mut entries = field_entries(input);
    if let Some(lookup) = &input.lookup {
        entries["lookup"] = json!({ "table": lookups::path(suite, input), "by": lookup.by });
    }
    entries
}

/// The config gives a list the `values`, the limits and the unit of its items.
fn field_entries(field: &Field) -> Value {
    let item = field.item.as_deref().unwrap_or(field);
    let record_field = |part: &Field| {
        let mut entries = field_entries(part);
        entries["name"] = part.name.as_str().into();
        entries
    };
    let default = match &field.default {
        Some(Value::String(text)) if field.is_numeric() => Some(number(text)),
        default => default.clone(),
    };
    json!({
        "type": field.kind,
        "of": (field.item.is_some() && item.fields.is_none()).then_some(&item.kind),
        "fields": item.fields.as_ref().map(|parts| Value::from_iter(parts.iter().map(record_field))),
        "values": item.values,
        "min": item.min.as_deref().map(number),
        "max": item.max.as_deref().map(number),
        "unit": item.unit,
        "spellings": item.spellings,
        "default": default,
        "optional": field.optional,
        "aliases": field.aliases,
        "label": field.label,
        "help": field.help,
    })
}

fn output_entries(Output { field, tolerance, baseline }: &Output) -> Value {
    let mut entries = field_entries(field);
    entries["baseline"] = baseline.as_deref().into();
    if field.is_numeric() {
        entries["tolerance"] = (tolerance != "default").then(|| number(tolerance)).into();
        entries["shown"] = field.shown.into();
    }
    entries
}

/// The page writes numbers with a decimal point, and lists no row that was a summary.
fn set_entries(file: &SetFile) -> Value {
    let given_inputs = Value::from_iter(file.given_inputs.iter().cloned());
    json!({
        "files": file.path,
        "evidence": file.evidence,
        "credit": file.credit,
        "inputs": (!file.given_inputs.is_empty()).then_some(given_inputs),
        "decimal": ".",
        "summaries": false,
    })
}

/// Only a whole number goes without quotes, since any other could lose digits as a float.
fn number(text: &str) -> Value {
    text.parse::<i64>().map_or_else(|_| text.into(), Value::from)
}

/// A section with no entries is left out.
fn section(heading: &str, entries: &Value) -> String {
    let lines = entries.as_object().map(assignments).unwrap_or_default();
    if lines.is_empty() { String::new() } else { format!("\n{heading}\n{}\n", lines.join("\n")) }
}

/// An entry that is null is left out.
fn assignments(entries: &Map<String, Value>) -> Vec<String> {
    let present = entries.iter().filter(|(_, value)| !value.is_null());
    present.map(|(key, value)| format!("{} = {}", toml_key(key), toml_value(value))).collect()
}

fn toml_value(value: &Value) -> String {
    match value {
        Value::String(text) => toml_text(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(toml_value), ", ")),
        Value::Object(entries) => format!("{{ {} }}", assignments(entries).join(", ")),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { key.to_owned() } else { toml_text(key) }
}
