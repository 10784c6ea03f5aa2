//! Lua 5.1, as games embed it. `lua51.lua` does the work, and only texts pass between it and this file.

use super::ffi51::{Failure, HostRequest, State};
use super::host;
use super::interpreter::{Interpreter, NOT_A_TABLE, OUT_OF_MEMORY};
use engine::base::json::{Json, Value};
use engine::base::wording::joined;
use mlua::prelude::*;
use std::path::Path;

pub(super) struct Lua51 {
    state: State,
    reseed: LuaFunction,
    /// A Lua 5.4 that serves `math.random`. Lua 5.1 would use the C library's generator, which differs between systems.
    _generator: Lua,
}

impl Lua51 {
    pub fn new() -> Result<Self, String> {
        let generator = Lua::new();
        let functions = generator.load("math.randomseed(0) return math.random, math.randomseed").eval();
        let (random, reseed): (LuaFunction, LuaFunction) = functions.map_err(|error| error.to_string())?;
        let mut state =
            State::new(Box::new(move |request| serve(request, &random))).map_err(describe_failure)?;
        state.start(include_str!("lua51.lua")).map_err(describe_failure)?;
        state
            .call([b"set_up_sandbox", include_bytes!("sandbox.lua"), include_bytes!("bit.lua")])
            .map_err(describe_failure)?;
        Ok(Self { state, reseed, _generator: generator })
    }
}

fn serve(request: HostRequest, random: &LuaFunction) -> f64 {
    let HostRequest { name, text, first_number, second_number } = request;
    match name {
        b"print" => {
            host::print(&String::from_utf8_lossy(text));
            0.0
        }
        b"random fraction" => random.call(()).unwrap_or(f64::NAN),
        b"random whole" => random.call((first_number as i64, second_number as i64)).unwrap_or(f64::NAN),
        operation => host::bit_operation(operation, first_number, second_number).into(),
    }
}

impl Interpreter for Lua51 {
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String> {
        self.state
            .call([b"load", file.to_string_lossy().as_bytes(), source])
            .map_err(describe_failure_of_version)?;
        Ok(())
    }

    fn find_predict(&mut self) -> bool {
        self.state.call([b"find_predict", b"", b""]).is_ok_and(|lua_type| lua_type == "function")
    }

    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String> {
        self.reseed.call::<()>(seed).map_err(|error| error.to_string())?;
        let reading = lua_literal(reading);
        let answer =
            self.state.call([b"predict", reading.as_bytes(), b""]).map_err(describe_failure_of_version)?;
        if answer.starts_with('{') { Ok(answer) } else { Err(NOT_A_TABLE.to_owned()) }
    }
}

pub(super) fn describe_failure(failure: Failure) -> String {
    match failure {
        Failure::Message(cause) if !cause.contains("not enough memory") => cause,
        _ => OUT_OF_MEMORY.to_owned(),
    }
}

/// Adds a hint if the version may be written for a later Lua. Every name that only a later Lua has is nil here, and
/// only a syntax error says "near".
fn describe_failure_of_version(failure: Failure) -> String {
    let cause = describe_failure(failure);
    if !cause.contains(" nil") && !cause.contains(" near '") {
        return cause;
    }
    format!(
        "{cause}; this ran as Lua 5.1, so if it is written for a later Lua, set `dialect = \"5.4\"` in the config"
    )
}

/// The value written in Lua, such as `{["STR"]=120}`.
fn lua_literal(json: &Json) -> String {
    match &json.value {
        Value::Null | Value::TooDeep => "nil".to_owned(),
        Value::Bool(_) | Value::Number => json.text.to_owned(),
        Value::String(text) => text_literal(text),
        Value::Array(items) => format!("{{{}}}", joined(items.iter().map(lua_literal), ",")),
        Value::Object(members) => {
            let fields =
                members.iter().map(|(key, value)| format!("[{}]={}", text_literal(key), lua_literal(value)));
            format!("{{{}}}", joined(fields, ","))
        }
    }
}

/// Every byte but a letter or a digit is escaped, so that no text can break out of its quotes.
fn text_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() {
            literal.push(char::from(byte));
        } else {
            literal += &format!("\\{byte:03}");
        }
    }
    literal + "\""
}
