//! A JSON tree that keeps what was written.
//!
//! serde_json's tree will not do, because it rounds numbers and silently keeps only the last of two equal keys.

use super::wording::quoted;
use rustc_hash::FxHashSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::ops::Range;

/// Arrays and objects nested more deeply than this are not parsed.
const MAX_DEPTH: usize = 32;

/// A JSON value, with the slice of the document that it was written as.
#[derive(Debug)]
pub struct Json<'a> {
    pub text: &'a str,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// The digits are in [`Json::text`].
    Number,
    String(String),
    Array(Vec<Json<'a>>),
    Object(Vec<(String, Json<'a>)>),
    /// An array or an object that is nested too deeply to be parsed.
    TooDeep,
}

#[derive(Debug)]
pub struct JsonError {
    pub message: String,
    pub span: Range<usize>,
}

/// The byte range that `part` takes up in `whole`. It must be a slice of `whole`.
pub fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

impl JsonError {
    /// Turns the line and column of serde_json's error into a span in `text`.
    pub fn from_serde(text: &str, error: &serde_json::Error) -> Self {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line_start + error.column().saturating_sub(1)).min(text.trim_end().len());
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Self { message: format!("this is not valid JSON: {cause}"), span: offset..offset + 1 }
    }
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self, JsonError> {
        let raw: &RawValue =
            serde_json::from_str(text).map_err(|error| JsonError::from_serde(text, &error))?;
        Self::build(text, raw.get(), 0)
    }

    /// `text` is a slice of `document` that holds one valid JSON value.
    fn build(document: &'a str, text: &'a str, depth: usize) -> Result<Self, JsonError> {
        let invalid =
            |error| JsonError { span: span_in(document, text), ..JsonError::from_serde(text, &error) };
        let build_child = |raw: &'a RawValue| Self::build(document, raw.get(), depth + 1);
        let value = match text.as_bytes()[0] {
            b'n' => Value::Null,
            b't' | b'f' => Value::Bool(text == "true"),
            b'"' => Value::String(serde_json::from_str(text).map_err(invalid)?),
            b'[' | b'{' if depth > MAX_DEPTH => Value::TooDeep,
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
                Value::Array(items.into_iter().map(build_child).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let Members(members) = serde_json::from_str(text).map_err(invalid)?;
                refuse_repeated_keys(document, &members)?;
                let members = members.into_iter().map(|(key, raw)| Ok((key, build_child(raw)?)));
                Value::Object(members.collect::<Result<_, _>>()?)
            }
            _ => Value::Number,
        };
        Ok(Self { text, value })
    }
}

fn refuse_repeated_keys(document: &str, members: &[(String, &RawValue)]) -> Result<(), JsonError> {
    let mut keys = FxHashSet::default();
    for (key, value) in members {
        if !keys.insert(key) {
            let message = format!("the key {} appears twice in one object", quoted(key));
            return Err(JsonError { message, span: span_in(document, value.get()) });
        }
    }
    Ok(())
}

/// An object's members in order, including those that repeat a key.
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
