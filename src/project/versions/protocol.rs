//! One JSON object of inputs a line, and one of outputs a line.

use engine::base::json::{Json, Value};
use engine::base::limits::TOO_LARGE;
use engine::base::no_answer::NoAnswer;
use engine::base::wording::quoted;
use engine::formula::Symbols;
use engine::number::{Number, NumberError};
use engine::schema::Field;
use engine::schema::Schema;

/// The values that one output may take.
pub(super) type OutputValues = Vec<Result<Number, NoAnswer>>;

/// For each output, the values that it may take: one, unless the answer lists several.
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
    let error = member("error").and_then(|error| match &error.value {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) => Some(text.as_str()),
        _ if schema.output_names().any(|name| name == "error") => None,
        _ => Some(error.text),
    });
    let mut value = |field: &Field, json: &Json| {
        if field.kind.is_text() { text(&field.name, json, symbols) } else { number(&field.name, json) }
    };
    let output = |field: &Field| match (member(&field.name), error) {
        (Some(Json { value: Value::Array(items), .. }), _) if !items.is_empty() => {
            items.iter().map(|item| value(field, item)).collect()
        }
        (None | Some(Json { value: Value::Null, .. }), Some(error)) => vec![Err(error.into())],
        (Some(json), _) => vec![value(field, json)],
        (None, None) => {
            let near = engine::base::names::closest(&field.name, members.iter().map(|(key, _)| key.as_str()));
            let near = near.map(|near| format!(", only `{near}`")).unwrap_or_default();
            vec![Err(format!("the answer has no `{}`{near}", field.name).into())]
        }
    };
    Ok(schema.outputs.iter().map(|output| &output.field).map(output).collect())
}

fn text(name: &str, json: &Json, symbols: &mut Symbols) -> Result<Number, NoAnswer> {
    match &json.value {
        Value::String(text) => Ok(symbols.intern(text).into()),
        _ => Err(format!("`{name}` is {}, which is not text", quoted(json.text)).into()),
    }
}

fn number(name: &str, json: &Json) -> Result<Number, NoAnswer> {
    let text = if let Value::String(text) = &json.value { text } else { json.text };
    match (text, text.parse()) {
        ("true" | "false", _) => Ok(i64::from(text == "true").into()),
        (_, Ok(number)) => Ok(number),
        (_, Err(NumberError::TooLarge)) => Err(TOO_LARGE.into()),
        (_, Err(NumberError::Malformed)) => {
            Err(format!("`{name}` is {}, which is not a number", quoted(text)).into())
        }
    }
}
