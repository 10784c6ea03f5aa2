//! Lua 5.4, through mlua.

use std::path::Path;

use mlua::StdLib;
use mlua::chunk::ChunkMode;
use mlua::prelude::*;

use super::host;
use super::interpreter::{Interpreter, NOT_A_TABLE, OUT_OF_MEMORY};
use engine::base::json::{Json, Value as JsonValue};
use engine::base::limits::LUA_MEMORY_BYTES;

const ONLY_IN_51: [&str; 7] = [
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
    integers: bool,
    reseed: LuaFunction,
    /// What each file gave, for `require`.
    modules: LuaTable,
    /// What the last file returned, until `predict` is found.
    returned: LuaValue,
    predict: Option<LuaFunction>,
}

impl Lua54 {
    pub fn new(integers: bool) -> Result<Self, String> {
        let prepare = || {
            let libraries =
                StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::COROUTINE | StdLib::OS;
            let lua = Lua::new_with(libraries, LuaOptions::default())?;
            let print = lua.create_function(|_, text: LuaString| {
                host::print(&text.to_string_lossy());
                Ok(())
            })?;
            lua.set_memory_limit(LUA_MEMORY_BYTES)?;
            lua.load(include_str!("sandbox.lua")).set_name("=sandbox").call::<()>(print)?;
            let operate = lua.create_function(bit_operation)?;
            let bit: LuaTable = lua.load(include_str!("bit.lua")).set_name("=sandbox").call(operate)?;
            let (reseed, modules) = lua.load(include_str!("lua54.lua")).set_name("=sandbox").call(bit)?;
            Ok(Self { lua, integers, reseed, modules, returned: LuaValue::Nil, predict: None })
        };
        prepare().map_err(describe)
    }
}

impl Interpreter for Lua54 {
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String> {
        let chunk = self.lua.load(source).set_name(format!("@{}", file.display())).set_mode(ChunkMode::Text);
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        self.returned = chunk.call(&*name).map_err(describe)?;
        let module = if self.returned.is_nil() { LuaValue::Boolean(true) } else { self.returned.clone() };
        self.modules.set(&*name, module).map_err(describe)
    }

    fn find_predict(&mut self) -> bool {
        let in_module = self.returned.as_table().and_then(|module| module.get("predict").ok());
        self.predict =
            in_module.or(self.returned.as_function().cloned()).or(self.lua.globals().get("predict").ok());
        self.predict.is_some()
    }

    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String> {
        let predict = self.predict.as_ref().ok_or(NOT_A_TABLE)?;
        let answer = || {
            self.reseed.call::<()>(seed)?;
            to_json(&predict.call(to_lua(&self.lua, reading, self.integers)?)?, 0)
        };
        match answer().map_err(describe)? {
            outputs @ serde_json::Value::Object(_) => Ok(outputs.to_string()),
            _ => Err(NOT_A_TABLE.to_owned()),
        }
    }
}

fn bit_operation(_: &Lua, (name, a, b): (LuaString, LuaValue, LuaValue)) -> LuaResult<i32> {
    // A float would lose the low bits of a large integer, and those are the ones that count.
    let [a, b] = [a, b].map(|value| match value {
        LuaValue::Integer(whole) => f64::from(whole as i32),
        other => other.as_number().unwrap_or_default(),
    });
    Ok(host::bit_operation(&name.as_bytes(), a, b))
}

fn is_out_of_memory(error: &LuaError) -> bool {
    matches!(error, LuaError::MemoryError(_)) || error.to_string().contains("not enough memory")
}

fn describe(error: LuaError) -> String {
    match error {
        _ if is_out_of_memory(&error) => OUT_OF_MEMORY.to_owned(),
        LuaError::RuntimeError(message) | LuaError::SyntaxError { message, .. } => {
            let (cause, traceback) = message.split_once("\nstack traceback:").unwrap_or((&message, ""));
            // `error("x", 0)` and errors inside the sandbox name no line of the user's.
            let place = traceback
                .lines()
                .filter_map(|line| line.trim().split_once(": in "))
                .find(|(place, _)| place.contains(".lua:"));
            let needs_51 = ONLY_IN_51.iter().any(|sign| cause.contains(sign));
            let hint = if needs_51 {
                "; this runs as Lua 5.4, and a game dump needs `dialect = \"5.1\"`"
            } else {
                ""
            };
            match place {
                Some((place, _)) if !cause.contains(".lua:") => format!("{place}: {cause}{hint}"),
                _ => format!("{cause}{hint}"),
            }
        }
        other => other.to_string(),
    }
}

fn to_lua(lua: &Lua, json: &Json, integers: bool) -> LuaResult<LuaValue> {
    let convert = |json| to_lua(lua, json, integers);
    Ok(match &json.value {
        JsonValue::Null | JsonValue::TooDeep => LuaValue::Nil,
        JsonValue::Bool(flag) => LuaValue::Boolean(*flag),
        JsonValue::Number => match json.text.parse() {
            Ok(whole) if integers => LuaValue::Integer(whole),
            _ => LuaValue::Number(json.text.parse().map_err(LuaError::external)?),
        },
        JsonValue::String(text) => LuaValue::String(lua.create_string(text)?),
        JsonValue::Array(items) => LuaValue::Table(
            lua.create_sequence_from(items.iter().map(convert).collect::<LuaResult<Vec<_>>>()?)?,
        ),
        JsonValue::Object(members) => {
            let members: LuaResult<Vec<_>> =
                members.iter().map(|(key, value)| Ok((key.as_str(), convert(value)?))).collect();
            LuaValue::Table(lua.create_table_from(members?)?)
        }
    })
}

/// The table of outputs at depth 0, and an output's list of possible values at depth 1.
fn to_json(value: &LuaValue, depth: usize) -> LuaResult<serde_json::Value> {
    Ok(match value {
        LuaValue::Boolean(flag) => (*flag).into(),
        LuaValue::Integer(whole) => (*whole).into(),
        LuaValue::Number(float) if float.is_finite() => (*float).into(),
        LuaValue::Number(float) => float.to_string().into(),
        LuaValue::String(text) => text.to_string_lossy().into(),
        LuaValue::Table(table) if depth == 0 => {
            let named = table
                .pairs::<LuaValue, LuaValue>()
                .flatten()
                .filter_map(|(key, value)| Some((key.as_string()?.to_string_lossy(), value)));
            serde_json::Value::Object(
                named.map(|(key, value)| Ok((key, to_json(&value, 1)?))).collect::<LuaResult<_>>()?,
            )
        }
        LuaValue::Table(table) if depth == 1 => {
            table.sequence_values().map(|item| to_json(&item?, 2)).collect::<LuaResult<_>>()?
        }
        other => format!("a {}", other.type_name()).into(),
    })
}
