//! Reads an outside version's answer, which is one line of JSON such as `{"damage": 452}` or `{"error": "why"}`.

use engine::base::json::{Json, Value};
use engine::base::limits::NUMBER_TOO_LARGE;
use engine::base::names::closest;
use engine::base::no_answer::NoAnswer;
use engine::base::wording::quoted;
use engine::formula::Symbols;
use engine::number::{Number, NumberError};
use engine::schema::{Field, Schema};

/// The values that one output may take. There is only one, unless the answer lists several in an array.
pub(super) type OutputValues = Vec<Result<Number, NoAnswer>>;

/// The values of each output. A text is added to `symbols`, and its value is its number there.
pub(super) fn read_answer(
    line: &str,
    schema: &Schema,
    symbols: &mut Symbols,
) -> Result<Vec<OutputValues>, String> {
    let json = Json::parse(line).ok();
    let Some(Value::Object(members)) = json.as_ref().map(|json| &json.value) else {
        return Err(format!("it wrote {}, which is not a JSON object of outputs", quoted(line)));
    };
    let member = |name: &str| members.iter().find(|(key, _)| key == name).map(|(_, value)| value);
    let error = member("error").and_then(|error| error_message(error, schema));

    let mut outputs = Vec::with_capacity(schema.outputs.len());
    for field in schema.outputs.iter().map(|output| &output.field) {
        outputs.push(match (member(&field.name), error) {
            (None | Some(Json { value: Value::Null, .. }), Some(error)) => vec![Err(error.into())],
            (Some(json), _) => read_output(field, json, symbols),
            (None, None) => {
                vec![Err(missing_output(&field.name, members.iter().map(|(key, _)| key.as_str())))]
            }
        });
    }
    Ok(outputs)
}

/// What the answer's `error` member says. Returns `None` if it does not stand for an error.
fn error_message<'a>(error: &'a Json, schema: &Schema) -> Option<&'a str> {
    match &error.value {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) => Some(text),
        _ if schema.output_names().any(|name| name == "error") => None,
        _ => Some(error.text),
    }
}

fn missing_output<'a>(name: &str, keys: impl Iterator<Item = &'a str>) -> NoAnswer {
    match closest(name, keys) {
        Some(similar) => format!("the answer has no `{name}`, only `{similar}`").into(),
        None => format!("the answer has no `{name}`").into(),
    }
}

fn read_output(field: &Field, json: &Json, symbols: &mut Symbols) -> OutputValues {
    let values = match &json.value {
        Value::Array(items) if !items.is_empty() => &items[..],
        _ => std::slice::from_ref(json),
    };
    if field.kind.is_text() {
        values.iter().map(|value| read_text(&field.name, value, symbols)).collect()
    } else {
        values.iter().map(|value| read_number(&field.name, value)).collect()
    }
}

fn read_text(name: &str, json: &Json, symbols: &mut Symbols) -> Result<Number, NoAnswer> {
    match &json.value {
        Value::String(text) => Ok(symbols.intern(text).into()),
        _ => Err(format!("`{name}` is {}, which is not text", quoted(json.text)).into()),
    }
}

/// A number may also come in quotes, as `"1/3"` must. `true` is 1 and `false` is 0.
fn read_number(name: &str, json: &Json) -> Result<Number, NoAnswer> {
    let text = if let Value::String(text) = &json.value { text } else { json.text };
    match text {
        "true" => Ok(Number::ONE),
        "false" => Ok(Number::ZERO),
        _ => text.parse().map_err(|error| match error {
            NumberError::TooLarge => NUMBER_TOO_LARGE.into(),
            NumberError::Malformed => format!("`{name}` is {}, which is not a number", quoted(text)).into(),
        }),
    }
}
