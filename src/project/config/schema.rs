//! A suite's inputs and outputs together, and the mistakes that show only when they are compared with each other.

use super::field::{read_input, read_output};
use super::toml_entry::Entry;
use engine::base::names::{fold_name, suggestion};
use engine::base::problem::Problem;
use engine::schema::{Field, FieldKind, NumberStyle, REMARK_COLUMNS, RawCell, Schema, Times, Tolerance};
use std::collections::{BTreeMap, HashMap};

pub(super) fn read_schema(suite: &Entry, tolerance: &Tolerance) -> Schema {
    let input_entries = suite.entries_of("inputs");
    let output_entries = suite.entries_of("outputs");
    let input_names: Vec<&str> = input_entries.iter().map(|entry| entry.key).collect();
    let inputs: Vec<Field> = input_entries.iter().map(|entry| read_input(entry, &input_names)).collect();
    let outputs = output_entries.iter().map(|entry| read_output(entry, tolerance, &inputs)).collect();
    let times = suite.string_of("times").map(|column| Times { column, is_required: false });
    let schema = Schema { inputs, outputs, id: suite.strings_of("id"), times };

    if let Some(times) = &schema.times
        && let Some(entry) = suite.get("times")
        && let Some(objection) = schema.tally_column_conflict(&times.column)
    {
        entry.report_message(objection);
    }
    report_shared_columns(&schema, &input_entries, &output_entries);
    report_bad_lookups(&schema, &input_entries);
    schema
}

/// Reports each name or alias that would match the same column as an earlier one.
fn report_shared_columns(schema: &Schema, input_entries: &[Entry], output_entries: &[Entry]) {
    let mut owners: HashMap<String, &str> =
        REMARK_COLUMNS.iter().map(|name| (fold_name(name), *name)).collect();
    for (field, entry) in schema.fields().zip(input_entries.iter().chain(output_entries)) {
        // This is a map so that two names of one field do not clash with each other.
        let names: BTreeMap<String, &str> = field.names().map(|name| (fold_name(name), name)).collect();
        for (folded, name) in names {
            if let Some(owner) = owners.insert(folded, &field.name) {
                let problem = Problem::new(format!("`{name}` would read the same column as `{owner}`"));
                entry.report_at_key(
                    problem.help("column names ignore case, spaces, `_` and `-`; rename one of the two"),
                );
            }
        }
    }
}

fn report_bad_lookups(schema: &Schema, input_entries: &[Entry]) {
    for (field, entry) in schema.inputs.iter().zip(input_entries) {
        let Some(lookup) = &field.lookup else { continue };
        for key in lookup.by.iter().map(|key| &schema.inputs[*key]) {
            if matches!(key.kind, FieldKind::List(_)) {
                entry.report_message(format!(
                    "`{}` is a list, so it cannot be used in the `by` of a lookup",
                    key.name
                ));
            }
        }
    }
    if let Err(input) = schema.lookup_order() {
        let entry = &input_entries[input];
        entry.report_message(format!(
            "`{}` cannot be looked up, since the lookups that it needs depend on each other in a circle",
            entry.key
        ));
    }
}

/// Reads `name = value` entries that give inputs a fixed value. Each value is checked against its input.
pub(super) fn read_input_values(entries: &[Entry], schema: &Schema) -> Vec<(String, RawCell<'static>)> {
    let mut values = Vec::new();
    for entry in entries {
        let Some(index) = schema.input_called(entry.key) else {
            let problem = Problem::new(format!("`{}` is not an input", entry.key));
            entry.report_at_key(problem.maybe_help(suggestion(entry.key, schema.input_names())));
            continue;
        };
        let input = &schema.inputs[index];
        let raw = entry.raw();
        match input.read_input(&raw, NumberStyle::AUTHORED) {
            Ok(_) => values.push((input.name.clone(), raw)),
            Err(problem) => entry.report(problem),
        }
    }
    values
}
