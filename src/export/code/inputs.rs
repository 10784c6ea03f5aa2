//! Writes the list `INPUTS`, by which a module checks its inputs and fills in their defaults and lookups.

use super::context::ModuleContext;
use super::snippet::{Code, call};
use crate::source::LookupTable;
use engine::number::{Number, NumberModel};
use engine::schema::{Cell, Field, FieldKind};

/// The named options of an entry, such as its `default`.
type Options = Vec<(String, Code)>;

/// If the input is a list of records, the names of their fields that may be blank.
pub(super) fn optional_fields(field: &Field) -> Vec<String> {
    match &field.kind {
        FieldKind::List(item) => optional_fields(item),
        FieldKind::Record(fields) => {
            let optional = fields.iter().filter(|inner| inner.value_when_blank() == Some(Cell::Blank));
            optional.map(|inner| inner.name.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the field, or some part of it, takes any text and not just a declared choice.
pub(super) fn has_free_text(field: &Field) -> bool {
    match &field.kind {
        FieldKind::List(item) => has_free_text(item),
        FieldKind::Record(fields) => fields.iter().any(has_free_text),
        kind => *kind == FieldKind::Text,
    }
}

pub(super) fn input_entry(context: &mut ModuleContext, field: &Field, lookup: Option<LookupTable>) -> Code {
    let options = lookup.map(|lookup| lookup_options(context, &lookup)).unwrap_or_default();
    let name = context.language.member_name(&field.name);
    entry(context, field, &name, options)
}

fn lookup_options(context: &mut ModuleContext, lookup: &LookupTable) -> Options {
    let language = context.language;
    let keys: Vec<String> = lookup.keys.iter().map(|key| language.member_name(&key.name)).collect();
    let mut lines = Vec::new();
    for row in &lookup.rows {
        let cells: Vec<Code> = row
            .iter()
            .map(|cell| if cell.is_empty() { context.null() } else { context.cell(cell) })
            .collect();
        lines.push(format!("\n        {}", language.list(&cells).text));
    }
    vec![
        ("look_up".to_owned(), Code::atom("looked_up")),
        ("by".to_owned(), language.list_of_strings(&keys)),
        ("rows".to_owned(), language.list(&[Code::atom(lines.join(","))])),
    ]
}

/// The entry for an input, or for a field of a record. `name` is what the code calls it.
fn entry(context: &mut ModuleContext, field: &Field, name: &str, further_options: Options) -> Code {
    let language = context.language;
    let mut options = Options::new();
    match field.value_when_blank() {
        Some(Cell::Blank) => options.push(("optional".to_owned(), context.flag(true))),
        Some(default) => options.push(("default".to_owned(), context.cell(&default))),
        None => {}
    }
    let aliases: Vec<String> = field.names().filter(|alias| *alias != name).map(String::from).collect();
    if !aliases.is_empty() {
        options.push(("aliases".to_owned(), language.list_of_strings(&aliases)));
    }
    options.extend(further_options);
    language.input_entry(language.string(name), reader(context, field), &options)
}

/// The function that turns what was typed into a value of the field, or refuses it.
fn reader(context: &mut ModuleContext, field: &Field) -> Code {
    match &field.kind {
        FieldKind::Bool => Code::atom("flag"),
        FieldKind::Text => Code::atom("text"),
        FieldKind::Choice(_) => call("choice", &[declared_choices(context, field)]),
        FieldKind::List(item) if item.kind.is_text() => {
            call("list_of_texts", &[reader(context, item), declared_choices(context, item)])
        }
        FieldKind::List(item) => call("list_of", &[reader(context, item)]),
        FieldKind::Record(fields) => record_reader(context, fields),
        FieldKind::Int => number_reader(context, "whole_number", field),
        FieldKind::Number => number_reader(context, "number", field),
    }
}

/// The list is empty for a field that is no choice.
fn declared_choices(context: &mut ModuleContext, field: &Field) -> Code {
    let choices: Vec<Code> = match &field.kind {
        FieldKind::Choice(values) => values.iter().map(|value| context.text(value)).collect(),
        _ => Vec::new(),
    };
    context.language.list(&choices)
}

fn record_reader(context: &mut ModuleContext, fields: &[Field]) -> Code {
    let mut entries = Vec::new();
    for field in fields {
        // In `Big Fire 3` there are more words than fields. The spare ones go to the field that has a `kind`.
        let mut options = Options::new();
        if field.kind.is_text() {
            options.push(("kind".to_owned(), context.text(field.kind.name())));
        }
        entries.push(entry(context, field, &field.name, options));
    }
    call("record_of", &[context.language.list(&entries)])
}

fn number_reader(context: &ModuleContext, helper: &str, field: &Field) -> Code {
    let limit = |limit: &Option<Number>| match limit {
        Some(number) => context.storable(context.number(number)),
        None => context.null(),
    };
    let reader = call(helper, &[limit(&field.min), limit(&field.max), context.flag(field.is_percent())]);
    if context.model == NumberModel::F32 { call("as_single", &[reader]) } else { reader }
}
