//! Lua 5.1, as games embed it. `lua51.lua` does the work, and only texts pass between the two.

use std::path::Path;

use mlua::prelude::*;

use super::ffi51::{Failure, State};
use super::host;
use super::interpreter::{Interpreter, NOT_A_TABLE, OUT_OF_MEMORY};
use engine::base::json::{Json, Value};
use engine::base::wording::joined;

pub(super) struct Lua51 {
    state: State,
    reseed: LuaFunction,
    /// `math.random` draws from Lua 5.4's generator, since 5.1 has the C library's, which differs between systems.
    _generator: Lua,
}

pub(super) fn describe(failure: Failure) -> String {
    match failure {
        Failure::Message(cause) if !cause.contains("not enough memory") => cause,
        _ => OUT_OF_MEMORY.to_owned(),
    }
}

fn suggesting_54(cause: String) -> String {
    format!(
        "{cause}; this ran as Lua 5.1, so if it is written for a later Lua, set `dialect = \"5.4\"` in the config"
    )
}

/// Lua 5.1 gives nil for every name that only a later Lua has, and says "near" only in a syntax error.
fn describe_version_error(failure: Failure) -> String {
    let cause = describe(failure);
    if cause.contains(" nil") || cause.contains(" near '") { suggesting_54(cause) } else { cause }
}

impl Lua51 {
    pub fn new() -> Result<Self, String> {
        let generator = Lua::new();
        let functions = generator.load("math.randomseed(0) return math.random, math.randomseed").eval();
        let (random, reseed): (LuaFunction, LuaFunction) = functions.map_err(|error| error.to_string())?;
        let answer = move |request: &[u8], text: &[u8], [a, b]: [f64; 2]| match request {
            b"print" => {
                host::print(&String::from_utf8_lossy(text));
                0.0
            }
            b"random fraction" => random.call(()).unwrap_or(f64::NAN),
            b"random whole" => random.call((a as i64, b as i64)).unwrap_or(f64::NAN),
            operation => host::bit_operation(operation, a, b).into(),
        };
        let mut state = State::new(Box::new(answer)).map_err(describe)?;
        state.start(include_str!("lua51.lua")).map_err(describe)?;
        state.call([b"close", include_bytes!("sandbox.lua"), include_bytes!("bit.lua")]).map_err(describe)?;
        Ok(Self { state, reseed, _generator: generator })
    }
}

impl Interpreter for Lua51 {
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String> {
        self.state
            .call([b"load", file.to_string_lossy().as_bytes(), source])
            .map(drop)
            .map_err(describe_version_error)
    }

    fn find_predict(&mut self) -> bool {
        self.state.call([b"find", b"", b""]).is_ok_and(|kind| kind == "function")
    }

    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String> {
        self.reseed.call::<()>(seed).map_err(|error| error.to_string())?;
        let answer = self
            .state
            .call([b"predict", literal(reading).as_bytes(), b""])
            .map_err(describe_version_error)?;
        if answer.starts_with('{') { Ok(answer) } else { Err(NOT_A_TABLE.to_owned()) }
    }
}

fn text_literal(text: &str) -> String {
    let escaped = |byte: u8| {
        if byte.is_ascii_alphanumeric() { char::from(byte).to_string() } else { format!("\\{byte:03}") }
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

fn literal(json: &Json) -> String {
    match &json.value {
        Value::Null | Value::TooDeep => "nil".to_owned(),
        Value::Bool(_) | Value::Number => json.text.to_owned(),
        Value::String(text) => text_literal(text),
        Value::Array(items) => format!("{{{}}}", joined(items.iter().map(literal), ",")),
        Value::Object(members) => {
            format!(
                "{{{}}}",
                joined(
                    members.iter().map(|(key, value)| format!("[{}]={}", text_literal(key), literal(value))),
                    ","
                )
            )
        }
    }
}
