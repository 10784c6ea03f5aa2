//! A suite's inputs as the JavaScript runtime's `Field`s. Numbers go as text, to keep every digit.

use engine::schema::{Cell, Field, Kind};
use project::plan::Subject;
use serde_json::{Value, json};

fn cell_json(cell: &Cell) -> Value {
    match cell {
        Cell::Blank => Value::Null,
        Cell::Bool(flag) => (*flag).into(),
        Cell::List(items) => items.iter().map(cell_json).collect(),
        Cell::Record(fields) => {
            Value::Object(fields.iter().map(|(name, cell)| (name.clone(), cell_json(cell))).collect())
        }
        other => other.to_string().into(),
    }
}

pub fn plain_field_json(field: &Field) -> Value {
    let mut all = json!({
        "name": field.name,
        "type": field.kind.name(),
        "label": field.label,
    "help": field.help,
    "shown": field.is_shown.then_some(true),
    "aliases": Some(&field.aliases).filter(|aliases| !aliases.is_empty()),
        "min": field.min,
        "max": field.max,
        "unit": field.unit,
        "default": field.default.as_ref().map(cell_json),
        "optional": field.optional.then_some(true),
    });
    match &field.kind {
        Kind::Choice(values) => all["values"] = json!(values),
        Kind::List(item) => all["item"] = plain_field_json(item),
        Kind::Record(fields) => all["fields"] = fields.iter().map(plain_field_json).collect(),
        _ => {}
    }
    if let Some(members) = all.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    all
}

/// An input, with its lookup table if it has one.
pub fn field_json(subject: &Subject, input: usize) -> Value {
    let inputs = &subject.schema().inputs;
    let mut all = plain_field_json(&inputs[input]);
    for (_, by, cells) in subject.reader.rows.lookups().filter(|(own, ..)| *own == input) {
        let sorted: std::collections::BTreeMap<_, _> = cells.iter().collect();
        let written = by.iter().filter_map(|key| subject.reader.rows.keys_of(*key)).flatten();
        let spellings: std::collections::HashMap<Cell, Cell> =
            written.map(|key| (key.folded(), key)).collect();
        let row = |(keys, cell): (&Vec<Cell>, &Cell)| {
            keys.iter().map(|key| spellings.get(key).unwrap_or(key)).chain([cell]).map(cell_json).collect()
        };
        let rows: Vec<Value> = sorted.into_iter().map(row).collect();
        all["lookup"] =
            json!({ "by": by.iter().map(|key| &inputs[*key].name).collect::<Vec<_>>(), "rows": rows });
    }
    all
}
