//! What `inspect` prints as JSON.

use super::init_command;
use crate::formats::json::JsonDocument;
use readings::inspect::{InspectedLine, InspectedTable, Inspection};
use serde_json::{Value, json};

pub fn to_json(file: &str, found: &Inspection) -> JsonDocument<'static> {
    JsonDocument::new(json!({
        "tables": found.tables.iter().map(|table| table_json(file, table)).collect::<Value>(),
        "lines": found.lines.iter().map(|line| line_json(file, line)).collect::<Value>(),
        "next": found.next.as_ref().and_then(|reading| init_command(file, reading)),
    }))
}

fn table_json(file: &str, table: &InspectedTable) -> Value {
    let columns = table.columns.iter().map(|column| {
        json!({
            "name": column.title,
            "type": column.guess.kind.name(),
            "unit": column.guess.unit,
            "computed": column.is_computed,
            "examples": column.examples,
        })
    });
    json!({
        "sheet": table.sheet,
        "range": table.range.map(|range| range.to_string()),
        "rows": table.row_count,
        "columns": columns.collect::<Value>(),
        "command": init_command(file, &table.reading),
    })
}

fn line_json(file: &str, InspectedLine { kind, reading }: &InspectedLine) -> Value {
    json!({
        "template": kind.template.text(),
        "count": kind.count,
        "example": kind.example,
        "command": init_command(file, reading),
    })
}
