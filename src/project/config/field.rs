//! The declaration of one input or output, such as `STR = { type = "int", min = 1 }`.

use super::choices::{read_choices, read_spellings};
use super::dated::read_dated;
use super::toml_entry::Entry;
use engine::base::names::{RESERVED_WORDS, is_identifier};
use engine::base::problem::Problem;
use engine::schema::{Cell, Field, FieldKind, Lookup, Output, Tolerance};

/// The type of a single value, which is every type but `list`.
#[derive(Clone, Copy)]
enum Scalar {
    Int,
    Number,
    Bool,
    Text,
    Choice,
}

impl Scalar {
    const ALL: [Self; 5] = [Self::Int, Self::Number, Self::Bool, Self::Text, Self::Choice];

    fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Number => "number",
            Self::Bool => "bool",
            Self::Text => "text",
            Self::Choice => "choice",
        }
    }

    fn read(entry: &Entry, expected: &str) -> Option<Self> {
        entry.position_in(&Self::ALL.map(Self::name), expected).map(|index| Self::ALL[index])
    }

    /// For a choice, this reads the `values` in the field's entry.
    fn kind(self, field: &Entry) -> FieldKind {
        match self {
            Self::Int => FieldKind::Int,
            Self::Number => FieldKind::Number,
            Self::Bool => FieldKind::Bool,
            Self::Text => FieldKind::Text,
            Self::Choice => FieldKind::Choice(read_choices(field)),
        }
    }

    /// The keys that only an input of this type may have.
    fn input_keys(self) -> &'static [&'static str] {
        match self {
            Self::Int | Self::Number => &["min", "max", "unit"],
            Self::Choice => &["values", "spellings"],
            Self::Text => &["spellings"],
            Self::Bool => &[],
        }
    }

    /// The keys that only an output of this type may have.
    fn output_keys(self) -> &'static [&'static str] {
        match self {
            Self::Int | Self::Number | Self::Bool => &["unit", "tolerance", "baseline", "shown"],
            Self::Choice => &["values", "spellings"],
            Self::Text => &["spellings"],
        }
    }
}

/// Where a typed field is declared.
#[derive(Clone, Copy, PartialEq)]
enum DeclaredAs {
    Input,
    /// One of the `fields` of a list of records. It cannot be a list itself.
    RecordField,
}

impl DeclaredAs {
    /// The keys that a field may have here, whatever its type.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Input => &["from", "lookup", "dated", "label", "help"],
            Self::RecordField => &["name"],
        }
    }
}

/// What the keys `type`, `of` and `fields` say that a field holds.
enum Shape<'a> {
    Single(Scalar),
    List(Scalar),
    /// Holds the `fields` entry.
    ListOfRecords(Entry<'a>),
}

impl<'a> Shape<'a> {
    fn read(entry: &Entry<'a>, declared_as: DeclaredAs) -> Option<Self> {
        let mut type_names = Scalar::ALL.map(Scalar::name).to_vec();
        if declared_as == DeclaredAs::Input {
            type_names.push("list");
        }
        let index =
            entry.require("type", "\"int\"")?.position_in(&type_names, "a type that can be used here")?;
        if type_names[index] != "list" {
            return Some(Self::Single(Scalar::ALL[index]));
        }
        let item = match entry.get("of") {
            Some(of) => {
                Scalar::read(&of, "a type that the items of a list can have").unwrap_or(Scalar::Number)
            }
            None if entry.get("values").is_some() => Scalar::Choice,
            None => Scalar::Number,
        };
        Some(entry.get("fields").map_or(Self::List(item), Self::ListOfRecords))
    }

    /// The keys that only a field of this shape may have.
    fn keys(&self) -> Vec<&'static str> {
        match self {
            Self::Single(scalar) => scalar.input_keys().to_vec(),
            Self::List(item) => [item.input_keys(), &["of", "fields"]].concat(),
            Self::ListOfRecords(_) => vec!["fields"],
        }
    }
}

pub(super) fn read_input(entry: &Entry, input_names: &[&str]) -> Field {
    let mut field = read_typed_field(entry, entry.key, DeclaredAs::Input);
    field.label = entry.string_of("label");
    field.help = entry.string_of("help");
    field.from = read_json_pointer(entry);
    field.lookup = entry.get("lookup").and_then(|lookup| read_lookup(&lookup, input_names));
    field.dated = entry.get("dated").and_then(|dated| read_dated(&dated, &field)).map(Box::new);
    field
}

/// Reads `{ table = "enemies.csv", by = "target" }`.
fn read_lookup(entry: &Entry, input_names: &[&str]) -> Option<Lookup> {
    entry.allow_only(&["table", "by"]);
    let path = entry.require("table", "\"enemies.csv\"").and_then(|table| table.path());
    let keys = entry.require("by", "\"target\"")?;
    let by: Vec<usize> =
        keys.items().iter().map(|key| key.position_in(input_names, "an input")).collect::<Option<_>>()?;
    if by.is_empty() {
        keys.report_message("`by` is empty; it must name the input, or inputs, that pick the table's row");
    }
    let path = path?;
    entry.reader.note_table_file(&path);
    Some(Lookup { name: entry.reader.fence.shown_path(&path), path, by })
}

pub(super) fn read_output(entry: &Entry, suite_tolerance: &Tolerance, inputs: &[Field]) -> Output {
    let declared_type =
        entry.get("type").and_then(|name| Scalar::read(&name, "a type that an output can have"));
    let scalar = declared_type.unwrap_or(Scalar::Number);
    entry.allow_only(&[&["type", "aliases", "from", "label", "help"], scalar.output_keys()].concat());
    report_unusable_name(entry, entry.key);
    let mut field = Field {
        unit: entry.string_of("unit"),
        label: entry.string_of("label"),
        help: entry.string_of("help"),
        aliases: entry.strings_of("aliases"),
        from: read_json_pointer(entry),
        is_shown: entry.flag_of("shown").unwrap_or(false),
        ..Field::new(entry.key, scalar.kind(entry))
    };
    field.spellings = read_spellings(entry, &field);
    let baseline = entry.get("baseline").and_then(|baseline| read_baseline(&baseline, inputs));
    let tolerance = entry.parse_of("tolerance").unwrap_or_else(|| suite_tolerance.clone());
    Output { baseline, ..Output::new(field, tolerance) }
}

/// The index of the input that `baseline` names.
fn read_baseline(entry: &Entry, inputs: &[Field]) -> Option<usize> {
    let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
    let index = entry.position_in(&names, "an input")?;
    if !inputs[index].kind.is_numeric() {
        entry.report_message(format!(
            "the baseline must be an input that holds a number, and `{}` does not",
            names[index]
        ));
    }
    Some(index)
}

fn report_unusable_name(entry: &Entry, name: &str) {
    if !is_identifier(name) || RESERVED_WORDS.contains(&name) {
        let problem = Problem::new(format!("`{name}` cannot be used as a name in a formula"));
        entry.report_at_key(problem.help("choose another name, made of letters, digits and `_`, and list the column's heading under `aliases`"));
    }
}

/// Reads the field's `from = "/enemy/name"` as the keys `enemy` and `name`.
fn read_json_pointer(field: &Entry) -> Option<Vec<String>> {
    let from = field.get("from")?;
    let Some(path) = from.string()?.strip_prefix('/') else {
        from.report(Problem::new(
            "`from` must be a path into the JSON that starts with `/`, such as \"/enemy/name\"",
        ));
        return None;
    };
    // In a JSON pointer, `~1` stands for `/` and `~0` for `~`.
    Some(path.split('/').map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
}

/// If the type cannot be read, this returns a number field, so that the rest of the config can still be checked.
fn read_typed_field(entry: &Entry, name: &str, declared_as: DeclaredAs) -> Field {
    report_unusable_name(entry, name);
    if !entry.is_table() {
        entry.report(Problem::new(format!("`{name}` must be a table")).help("write { type = \"int\" }"));
        return Field::new(name, FieldKind::Number);
    }
    let Some(shape) = Shape::read(entry, declared_as) else { return Field::new(name, FieldKind::Number) };
    let common_keys: &[&str] = &["type", "default", "optional", "aliases"];
    entry.allow_only(&[common_keys, &shape.keys(), declared_as.keys()].concat());

    let list_of = |item: Field| Field::new(name, FieldKind::List(Box::new(item)));
    let mut field = match shape {
        Shape::Single(scalar) => read_scalar_field(entry, name, scalar),
        Shape::List(item) => list_of(read_scalar_field(entry, name, item)),
        Shape::ListOfRecords(fields) => {
            list_of(Field::new(name, FieldKind::Record(read_record_fields(&fields))))
        }
    };
    field.aliases = entry.strings_of("aliases");
    field.optional = entry.flag_of("optional").unwrap_or(false);
    field.default = entry.get("default").and_then(|default| default.cell(&field));
    if field.default == Some(Cell::Blank) {
        // For text, `default = ""` is the empty text. For any other type it means that the cell may stay blank.
        field.default = (field.kind == FieldKind::Text).then(|| Cell::Text("".into()));
        field.optional = true;
    }
    field
}

fn read_scalar_field(entry: &Entry, name: &str, scalar: Scalar) -> Field {
    let mut field = Field { unit: entry.string_of("unit"), ..Field::new(name, scalar.kind(entry)) };
    field.spellings = read_spellings(entry, &field);
    if field.kind.is_numeric() {
        let read_bound = |key| entry.get(key)?.number(field.kind.clone(), field.unit.clone());
        field.min = read_bound("min");
        field.max = read_bound("max");
        if field.min.as_ref().zip(field.max.as_ref()).is_some_and(|(min, max)| min > max) {
            entry.report_message(format!("the `min` of `{name}` is above its `max`"));
        }
    }
    field
}

fn read_record_fields(list: &Entry) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for entry in list.items() {
        if !entry.is_table() {
            entry.report_message(
                "each field must be a table, such as { name = \"strength\", type = \"int\" }",
            );
        }
        let Some(name) = entry.require("name", "\"strength\"").and_then(|name| name.string()) else {
            continue;
        };
        if fields.iter().any(|field| field.is_called(name)) {
            entry.report_message(format!("the list has two fields called `{name}`"));
        }
        fields.push(read_typed_field(&entry, name, DeclaredAs::RecordField));
    }
    if list.items().is_empty() {
        list.report_message("`fields` is empty; leave it out for a list of plain values");
    }
    fields
}
