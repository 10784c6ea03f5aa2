//! One JSON object of inputs a line, and one of outputs a line.

use crate::base::json::{Json, Value};
use crate::base::limits::TOO_LARGE;
use crate::base::no_answer::NoAnswer;
use crate::base::wording::quoted;
use crate::number::{Number, NumberError};
use crate::schema::Schema;

/// The values that one output may take.
pub(super) type OutputValues = Vec<Result<Number, NoAnswer>>;

/// For each output, the values that it may take: one, unless the answer lists several.
pub(super) fn read_answer(line: &str, schema: &Schema) -> Result<Vec<OutputValues>, String> {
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
    let output = |name: &str| match (member(name), error) {
        (Some(Json { value: Value::Array(items), .. }), _) if !items.is_empty() => {
            items.iter().map(|item| number(name, item)).collect()
        }
        (None | Some(Json { value: Value::Null, .. }), Some(error)) => vec![Err(error.into())],
        (Some(value), _) => vec![number(name, value)],
        (None, None) => {
            let near = crate::base::names::closest(name, members.iter().map(|(key, _)| key.as_str()));
            vec![Err(format!(
                "the answer has no `{name}`{}",
                near.map(|near| format!(", only `{near}`")).unwrap_or_default()
            )
            .into())]
        }
    };
    Ok(schema.output_names().map(output).collect())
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
