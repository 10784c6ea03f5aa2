//! A suite's inputs and outputs.

use super::choices::choices;
use super::section::Entry;
use engine::base::names::{RESERVED, fold, is_identifier, suggestion};
use engine::base::problem::Problem;
use engine::schema::{Cell, Field, Kind, Lookup, Output, REMARK_COLUMNS, Raw, Schema, Times, Tolerance};
use std::collections::HashMap;

const SCALARS: [&str; 5] = ["int", "number", "bool", "text", "choice"];

pub(super) fn read(suite: &Entry, tolerance: &Tolerance) -> Schema {
    let (input_entries, output_entries) = (suite.children("inputs"), suite.children("outputs"));
    let names: Vec<&str> = input_entries.iter().map(|entry| entry.key).collect();
    let inputs: Vec<Field> = input_entries.iter().map(|entry| input(entry, &names)).collect();
    let outputs = output_entries.iter().map(|entry| output(entry, tolerance, &inputs)).collect();
    let times = suite.string_of("times").map(|column| Times { column, is_required: false });
    let schema = Schema { inputs, outputs, id: suite.strings_of("id"), times };
    if let (Some(times), Some(entry)) = (&schema.times, suite.get("times"))
        && let Some(objection) = schema.objection_to_times(&times.column)
    {
        entry.complain(objection);
    }

    if output_entries.is_empty() {
        let help = format!("add [suites.{}.outputs] with a line such as damage = {{}}", suite.key);
        suite.complain_of_key(Problem::new(format!("the suite `{}` has no outputs", suite.key)).help(help));
    }
    let mut columns: HashMap<String, &str> = REMARK_COLUMNS.iter().map(|name| (fold(name), *name)).collect();
    for (field, entry) in schema.fields().zip(input_entries.iter().chain(&output_entries)) {
        let own: std::collections::BTreeMap<String, &str> =
            field.names().map(|name| (fold(name), name)).collect();
        for (folded, name) in own {
            if let Some(other) = columns.insert(folded, &field.name) {
                let problem = Problem::new(format!("`{name}` would read the same column as `{other}`"));
                entry.complain_of_key(
                    problem.help("column names ignore case, spaces, `_` and `-`; rename one"),
                );
            }
        }
    }
    for (field, entry) in schema.inputs.iter().zip(&input_entries) {
        let keys = field.lookup.iter().flat_map(|lookup| &lookup.by).map(|key| &schema.inputs[*key]);
        for key in keys.filter(|key| matches!(key.kind, Kind::List(_))) {
            entry.complain(format!("the list `{}` cannot be the key of a lookup", key.name));
        }
    }
    if let Some(stuck) = schema.lookup_order().err() {
        input_entries[stuck].complain(format!("the lookup of `{}` goes round in a circle", names[stuck]));
    }
    schema
}

fn check_name(entry: &Entry, name: &str) {
    if !is_identifier(name) || RESERVED.contains(&name) {
        let problem = Problem::new(format!("a formula could not use the name `{name}`"));
        entry.complain_of_key(problem.help("use letters, digits and `_`; `aliases` can match any column"));
    }
}

fn input(entry: &Entry, inputs: &[&str]) -> Field {
    let mut field = typed(entry, entry.key, true, &["from", "lookup", "label", "help"]);
    (field.label, field.help) = (entry.string_of("label"), entry.string_of("help"));
    field.from = pointer(entry);
    field.lookup = entry.get("lookup").and_then(|lookup| {
        lookup.allow(&["table", "by"]);
        let path = lookup.require("table", "\"enemies.csv\"").and_then(|table| table.path());
        let keys = lookup.require("by", "\"target\"")?;
        let by: Vec<usize> =
            keys.items().iter().map(|key| key.position_in(inputs, "an input")).collect::<Option<_>>()?;
        if by.is_empty() {
            keys.complain("`by` names the input, or inputs, that pick the table's row");
        }
        entry.reader.note_table(path.as_ref());
        path.map(|path| Lookup { name: entry.reader.fence.name(&path), path, by })
    });
    field
}

fn output(entry: &Entry, tolerance: &Tolerance, inputs: &[Field]) -> Output {
    let index = entry.get("type").and_then(|kind| kind.position_in(&SCALARS, "a type of output"));
    let kind = SCALARS[index.unwrap_or(1)];
    let own_keys: &[&str] = match kind {
        "text" => &[],
        "choice" => &["values"],
        _ => &["unit", "tolerance", "baseline", "shown"],
    };
    entry.allow(&[&["type", "aliases", "from", "label", "help"], own_keys].concat());
    check_name(entry, entry.key);
    let field = Field {
        unit: entry.string_of("unit"),
        label: entry.string_of("label"),
        help: entry.string_of("help"),
        aliases: entry.strings_of("aliases"),
        from: pointer(entry),
        is_shown: entry.flag_of("shown").unwrap_or(false),
        ..Field::new(entry.key, scalar_kind(entry, kind))
    };
    let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
    let baseline = entry.get("baseline").and_then(|baseline| {
        let index = baseline.position_in(&names, "an input")?;
        if !inputs[index].kind.is_numeric() {
            baseline.complain(format!("a baseline is a number, and `{}` is not", names[index]));
        }
        Some(index)
    });
    let own = entry.get("tolerance").and_then(|entry| entry.parsed());
    Output { baseline, ..Output::new(field, own.unwrap_or_else(|| tolerance.clone())) }
}

fn pointer(entry: &Entry) -> Option<Vec<String>> {
    let from = entry.get("from")?;
    match from.string()?.strip_prefix('/') {
        Some(path) => Some(path.split('/').map(|part| part.replace("~1", "/").replace("~0", "~")).collect()),
        None => from.reject(Problem::new("`from` is a JSON pointer, such as \"/enemy/name\"")),
    }
}

/// An input, or one field of a list's records.
fn typed(entry: &Entry, name: &str, may_be_list: bool, other_keys: &[&str]) -> Field {
    check_name(entry, name);
    if !entry.is_table() {
        entry
            .reject::<()>(Problem::new(format!("`{name}` must be a table")).help("write { type = \"int\" }"));
        return Field::new(name, Kind::Number);
    }
    let types: Vec<&str> = SCALARS.into_iter().chain(may_be_list.then_some("list")).collect();
    let kind = entry.require("type", "\"int\"").and_then(|kind| kind.position_in(&types, "a type here"));
    let Some(kind) = kind.map(|index| types[index]) else { return Field::new(name, Kind::Number) };

    let records = if kind == "list" { entry.get("fields") } else { None };
    let item_kind = match (kind, entry.get("of")) {
        ("list", Some(of)) => {
            of.position_in(&SCALARS, "a type of item").map_or("number", |index| SCALARS[index])
        }
        ("list", None) if entry.get("values").is_some() => "choice",
        ("list", None) => "number",
        _ => kind,
    };
    let own_keys: &[&str] = match item_kind {
        _ if records.is_some() => &["fields"],
        "int" | "number" => &["min", "max", "unit"],
        "choice" => &["values"],
        _ => &[],
    };
    let list_keys: &[&str] = if kind == "list" && records.is_none() { &["of", "fields"] } else { &[] };
    entry.allow(&[&["type", "default", "optional", "aliases"], own_keys, list_keys, other_keys].concat());

    let item = match records {
        Some(records) => Field::new(name, Kind::Record(record_fields(&records))),
        None => scalar(entry, name, item_kind),
    };
    let mut field = if kind == "list" { Field::new(name, Kind::List(Box::new(item))) } else { item };
    field.aliases = entry.strings_of("aliases");
    field.optional = entry.flag_of("optional").unwrap_or(false);
    field.default = entry.get("default").and_then(|default| default.cell(&field));
    if field.default == Some(Cell::Blank) {
        // An empty default is a value for text, and leaves anything else blank.
        field.default = (field.kind == Kind::Text).then(|| Cell::Text("".into()));
        field.optional = true;
    }
    field
}

fn record_fields(records: &Entry) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for entry in records.items() {
        if !entry.is_table() {
            entry.complain("each field is a table, such as { name = \"strength\", type = \"int\" }");
        }
        let Some(name) = entry.require("name", "\"strength\"").and_then(|name| name.string()) else {
            continue;
        };
        if fields.iter().any(|field| field.answers_to(name)) {
            entry.complain(format!("the list has two fields called `{name}`"));
        }
        fields.push(typed(&entry, name, false, &["name"]));
    }
    if records.items().is_empty() {
        records.complain("`fields` is empty; leave it out for a list of plain values");
    }
    fields
}

fn scalar_kind(entry: &Entry, kind: &str) -> Kind {
    match kind {
        "int" => Kind::Int,
        "number" => Kind::Number,
        "bool" => Kind::Bool,
        "text" => Kind::Text,
        _ => Kind::Choice(choices(entry)),
    }
}

fn scalar(entry: &Entry, name: &str, kind: &str) -> Field {
    let mut field = Field { unit: entry.string_of("unit"), ..Field::new(name, scalar_kind(entry, kind)) };
    if field.kind.is_numeric() {
        let bound = |key| entry.get(key)?.number(field.kind.clone(), field.unit.clone());
        (field.min, field.max) = (bound("min"), bound("max"));
        if field.min.as_ref().zip(field.max.as_ref()).is_some_and(|(min, max)| min > max) {
            entry.complain(format!("the `min` of `{name}` is above its `max`"));
        }
    }
    field
}

/// `name = value` entries, each checked against the input that it names.
pub(super) fn input_values(entries: &[Entry], schema: &Schema) -> Vec<(String, Raw<'static>)> {
    let value = |entry: &Entry| {
        let Some(input) = schema.input_called(entry.key).map(|index| &schema.inputs[index]) else {
            let problem = Problem::new(format!("`{}` is not an input", entry.key));
            entry.complain_of_key(problem.maybe_help(suggestion(entry.key, schema.input_names())));
            return None;
        };
        match input.read_input(&entry.raw(), engine::schema::Style::AUTHORED) {
            Ok(_) => Some((input.name.clone(), entry.raw())),
            Err(problem) => entry.reject(problem),
        }
    };
    entries.iter().filter_map(value).collect()
}
