//! JSON as it was written. serde_json's own tree rounds numbers and keeps the last of two equal keys.

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::ops::Range;

const DEPTH: usize = 32;

#[derive(Debug)]
pub struct Json<'a> {
    pub text: &'a str,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// Its digits are in `text`.
    Number,
    String(String),
    Array(Vec<Json<'a>>),
    Object(Vec<(String, Json<'a>)>),
    TooDeep,
}

#[derive(Debug)]
pub struct JsonError {
    pub message: String,
    pub span: Range<usize>,
}

/// Where a slice of `whole` lies in it.
pub fn offset_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

impl JsonError {
    pub fn from_serde(text: &str, error: &serde_json::Error) -> Self {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = (line_start + error.column().saturating_sub(1)).min(text.trim_end().len());
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Self { message: format!("this is not valid JSON: {cause}"), span: at..at + 1 }
    }
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self, JsonError> {
        let raw: &RawValue =
            serde_json::from_str(text).map_err(|error| JsonError::from_serde(text, &error))?;
        Self::build(text, raw.get(), 0)
    }

    fn build(whole: &'a str, text: &'a str, depth: usize) -> Result<Self, JsonError> {
        let invalid =
            |error| JsonError { span: offset_in(whole, text), ..JsonError::from_serde(text, &error) };
        let child = |raw: &'a RawValue| Self::build(whole, raw.get(), depth + 1);
        let value = match text.as_bytes()[0] {
            b'n' => Value::Null,
            b't' | b'f' => Value::Bool(text == "true"),
            b'"' => Value::String(serde_json::from_str(text).map_err(invalid)?),
            b'[' | b'{' if depth > DEPTH => Value::TooDeep,
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
                Value::Array(items.into_iter().map(child).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let Members(members) = serde_json::from_str(text).map_err(invalid)?;
                let mut keys = rustc_hash::FxHashSet::default();
                if let Some((key, value)) = members.iter().find(|(key, _)| !keys.insert(key)) {
                    let message = format!("the key {} is here twice", super::wording::quoted(key));
                    return Err(JsonError { message, span: offset_in(whole, value.get()) });
                }
                Value::Object(
                    members.into_iter().map(|(key, raw)| Ok((key, child(raw)?))).collect::<Result<_, _>>()?,
                )
            }
            _ => Value::Number,
        };
        Ok(Self { text, value })
    }
}

/// An object's members in order, repeats included.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
