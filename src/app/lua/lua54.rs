//! Lua 5.4, through mlua.

use super::host;
use super::interpreter::{Interpreter, NOT_A_TABLE, OUT_OF_MEMORY};
use engine::base::json::{Json, Value as JsonValue};
use engine::base::limits::MAX_LUA_MEMORY_BYTES;
use mlua::StdLib;
use mlua::chunk::ChunkMode;
use mlua::prelude::*;
use std::path::Path;

/// An error with one of these in it suggests that the code was written for Lua 5.1.
const SIGNS_OF_LUA_51: [&str; 7] = [
    "global 'module'",
    "global 'setfenv'",
    "global 'getfenv'",
    "field 'maxn'",
    "field 'foreach'",
    "field 'foreachi'",
    "has no integer representation",
];

pub(super) struct Lua54 {
    lua: Lua,
    /// Whether a reading's whole numbers are given to Lua as integers, and not as floats.
    integers: bool,
    reseed: LuaFunction,
    /// What each file returned, by its name, for `require`.
    modules: LuaTable,
    /// What the last file returned, which may be or hold `predict`.
    last_returned: LuaValue,
    predict: Option<LuaFunction>,
}

impl Lua54 {
    pub fn new(integers: bool) -> Result<Self, String> {
        Self::sandboxed(integers).map_err(describe_error)
    }

    fn sandboxed(integers: bool) -> LuaResult<Self> {
        let libraries =
            StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::COROUTINE | StdLib::OS;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let print = lua.create_function(|_, text: LuaString| {
            host::print(&text.to_string_lossy());
            Ok(())
        })?;
        lua.set_memory_limit(MAX_LUA_MEMORY_BYTES)?;
        lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call::<()>(print)?;
        let operate = lua.create_function(bit_operation)?;
        let bit: LuaTable = lua.load(include_str!("bit.lua")).set_name("=sandbox").call(operate)?;
        let (reseed, modules) = lua.load(include_str!("lua54.lua")).set_name("=sandbox").call(bit)?;
        Ok(Self { lua, integers, reseed, modules, last_returned: LuaValue::Nil, predict: None })
    }

    /// Returns `None` if `predict` returns anything but a table.
    fn call_predict(
        &self,
        predict: &LuaFunction,
        reading: &Json,
        seed: i64,
    ) -> LuaResult<Option<serde_json::Value>> {
        self.reseed.call::<()>(seed)?;
        match predict.call(self.to_lua(reading)?)? {
            LuaValue::Table(outputs) => Ok(Some(outputs_to_json(&outputs)?)),
            _ => Ok(None),
        }
    }

    fn to_lua(&self, json: &Json) -> LuaResult<LuaValue> {
        Ok(match &json.value {
            JsonValue::Null | JsonValue::TooDeep => LuaValue::Nil,
            JsonValue::Bool(flag) => LuaValue::Boolean(*flag),
            JsonValue::Number => match json.text.parse() {
                Ok(whole) if self.integers => LuaValue::Integer(whole),
                _ => LuaValue::Number(json.text.parse().map_err(LuaError::external)?),
            },
            JsonValue::String(text) => LuaValue::String(self.lua.create_string(text)?),
            JsonValue::Array(items) => {
                let values = items.iter().map(|item| self.to_lua(item)).collect::<LuaResult<Vec<_>>>()?;
                LuaValue::Table(self.lua.create_sequence_from(values)?)
            }
            JsonValue::Object(members) => {
                let mut fields = Vec::with_capacity(members.len());
                for (key, value) in members {
                    fields.push((key.as_str(), self.to_lua(value)?));
                }
                LuaValue::Table(self.lua.create_table_from(fields)?)
            }
        })
    }
}

impl Interpreter for Lua54 {
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String> {
        let chunk = self.lua.load(source).set_name(format!("@{}", file.display())).set_mode(ChunkMode::Text);
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        self.last_returned = chunk.call(&*name).map_err(describe_error)?;
        // As in Lua itself, `require` gives true for a file that returns nothing.
        let module =
            if self.last_returned.is_nil() { LuaValue::Boolean(true) } else { self.last_returned.clone() };
        self.modules.set(&*name, module).map_err(describe_error)
    }

    fn find_predict(&mut self) -> bool {
        let in_returned_table = self.last_returned.as_table().and_then(|module| module.get("predict").ok());
        let returned_function = self.last_returned.as_function().cloned();
        let global = self.lua.globals().get("predict").ok();
        self.predict = in_returned_table.or(returned_function).or(global);
        self.predict.is_some()
    }

    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String> {
        let predict = self.predict.as_ref().ok_or(NOT_A_TABLE)?;
        match self.call_predict(predict, reading, seed).map_err(describe_error)? {
            Some(outputs) => Ok(outputs.to_string()),
            None => Err(NOT_A_TABLE.to_owned()),
        }
    }
}

fn bit_operation(_: &Lua, (name, a, b): (LuaString, LuaValue, LuaValue)) -> LuaResult<i32> {
    let to_float = |value: LuaValue| match value {
        // A float would lose the low bits of a large integer, and those are the ones that count.
        LuaValue::Integer(whole) => f64::from(whole as i32),
        _ => value.as_number().unwrap_or_default(),
    };
    Ok(host::bit_operation(&name.as_bytes(), to_float(a), to_float(b)))
}

fn describe_error(error: LuaError) -> String {
    if matches!(error, LuaError::MemoryError(_)) || error.to_string().contains("not enough memory") {
        return OUT_OF_MEMORY.to_owned();
    }
    let (LuaError::RuntimeError(message) | LuaError::SyntaxError { message, .. }) = &error else {
        return error.to_string();
    };
    let (cause, traceback) = message.split_once("\nstack traceback:").unwrap_or((message, ""));
    // `error("x", 0)` and errors inside the sandbox name no line of the user's, so that is taken from the traceback.
    let mut description = match first_place_in_users_file(traceback) {
        Some(place) if !cause.contains(".lua:") => format!("{place}: {cause}"),
        _ => cause.to_owned(),
    };
    if SIGNS_OF_LUA_51.iter().any(|sign| cause.contains(sign)) {
        description += "; this ran as Lua 5.4, so if it is written for Lua 5.1, as code taken from a game often is, set `dialect = \"5.1\"` in the config";
    }
    description
}

/// Finds `hits.lua:7` in a line such as `hits.lua:7: in function 'predict'`.
fn first_place_in_users_file(traceback: &str) -> Option<&str> {
    let frames = traceback.lines().filter_map(|line| line.trim().split_once(": in "));
    frames.map(|(place, _function)| place).find(|place| place.contains(".lua:"))
}

/// An output is one value, or a list of possible values. Keys that are not texts are left out.
fn outputs_to_json(outputs: &LuaTable) -> LuaResult<serde_json::Value> {
    let mut object = serde_json::Map::new();
    for (key, value) in outputs.pairs::<LuaValue, LuaValue>().flatten() {
        let Some(name) = key.as_string() else { continue };
        let json = match &value {
            LuaValue::Table(list) => {
                list.sequence_values().map(|item| Ok(value_to_json(&item?))).collect::<LuaResult<_>>()?
            }
            _ => value_to_json(&value),
        };
        object.insert(name.to_string_lossy(), json);
    }
    Ok(object.into())
}

/// What JSON cannot hold becomes a text, such as `inf` or `a function`, for the parent to report.
fn value_to_json(value: &LuaValue) -> serde_json::Value {
    match value {
        LuaValue::Boolean(flag) => (*flag).into(),
        LuaValue::Integer(whole) => (*whole).into(),
        LuaValue::Number(float) if float.is_finite() => (*float).into(),
        LuaValue::Number(float) => float.to_string().into(),
        LuaValue::String(text) => text.to_string_lossy().into(),
        _ => format!("a {}", value.type_name()).into(),
    }
}
