//! The child process that runs a Lua version. It speaks the same protocol as a command, so that its
//! parent can kill it: no hook inside Lua stops a pattern bomb or a looping `__gc`.

use crate::base::json::{Json, Value as JsonValue};
use crate::base::limits::{LUA_MEMORY_BYTES, SILENCE};
use mlua::StdLib;
use mlua::chunk::ChunkMode;
use mlua::prelude::*;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub(crate) const WORKER_COMMAND: &str = "lua-worker";
/// Starts each line of standard error that comes from Lua's `print`.
pub(super) const PRINTED: &str = "print: ";

const SANDBOX: &str = include_str!("sandbox.lua");
const PRINTED_BYTES: u64 = 1 << 20;

/// Odd while Lua is running, and never the same for two pieces of work.
static ACTIVITY: AtomicU64 = AtomicU64::new(0);

/// Answers standard input's readings until it ends. An error is for standard error.
pub(crate) fn run_worker(files: &[PathBuf], integers: bool) -> Result<(), String> {
    std::thread::spawn(watch);
    let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::default()).map_err(describe)?;
    let reseed = prepare(&lua).map_err(describe)?;
    let mut returned = LuaValue::Nil;
    for file in files {
        returned = busy(|| load(&lua, file))?;
    }
    let in_module = returned.as_table().and_then(|module| module.get("predict").ok());
    let predict: LuaFunction = in_module
        .or(returned.as_function().cloned())
        .or(lua.globals().get("predict").ok())
        .ok_or_else(|| {
            format!(
                "{} does not define the function `predict(reading)`",
                files.last().map_or(Path::new("it"), PathBuf::as_path).display()
            )
        })?;

    let mut output = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let line = line.map_err(|error| error.to_string())?;
        let reading = Json::parse(&line).map_err(|error| error.message)?;
        let answer = busy(|| {
            reseed.call::<()>(seed(&line))?;
            to_json(&predict.call(to_lua(&lua, &reading, integers)?)?, 0)
        });
        let answer = match answer {
            Ok(answer @ serde_json::Value::Object(_)) => answer,
            Ok(_) => {
                serde_json::json!({ "error": "`predict` must return a table of outputs, as in { damage = 52 }" })
            }
            Err(error) if is_out_of_memory(&error) => return Err(describe(error)),
            Err(error) => serde_json::json!({ "error": describe(error) }),
        };
        writeln!(output, "{answer}").map_err(|error| error.to_string())?;
    }
    // Closing the state would run finalisers, which need not end.
    std::mem::forget((lua, predict, reseed, returned));
    Ok(())
}

fn busy<T>(work: impl FnOnce() -> T) -> T {
    ACTIVITY.fetch_add(1, Relaxed);
    let result = work();
    ACTIVITY.fetch_add(1, Relaxed);
    result
}

/// Ends this process if one piece of work far outlasts the limit, in case the parent is gone.
fn watch() {
    let (mut last, mut since) = (0, Instant::now());
    loop {
        std::thread::sleep(Duration::from_secs(1));
        let now = ACTIVITY.load(Relaxed);
        if now != last {
            (last, since) = (now, Instant::now());
        } else if now % 2 == 1 && since.elapsed() > 2 * SILENCE {
            std::process::exit(2);
        }
    }
}

/// Sets up the sandbox, and returns the function that seeds `math.random`.
fn prepare(lua: &Lua) -> LuaResult<LuaFunction> {
    let printed = AtomicU64::new(0);
    let print = lua.create_function(move |_, text: LuaString| {
        for line in text.to_string_lossy().split('\n') {
            match printed.fetch_add(line.len() as u64 + 1, Relaxed) {
                before if before > PRINTED_BYTES => {}
                before if before + line.len() as u64 >= PRINTED_BYTES => {
                    eprintln!("{PRINTED}(the rest of what Lua prints is left out)")
                }
                _ => eprintln!("{PRINTED}{line}"),
            }
        }
        Ok(())
    })?;
    lua.set_memory_limit(LUA_MEMORY_BYTES)?;
    lua.load(SANDBOX).set_name("=sandbox").call(print)
}

fn load(lua: &Lua, file: &Path) -> Result<LuaValue, String> {
    // As bytes: game dumps have comments in every encoding, and Lua does not mind.
    let mut source = Vec::new();
    let read = crate::system::files::open_text(file, None)
        .and_then(|mut reader| std::io::Read::read_to_end(&mut reader, &mut source));
    read.map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    lua.load(source)
        .set_name(format!("@{}", file.display()))
        .set_mode(ChunkMode::Text)
        .call(())
        .map_err(describe)
}

/// From the reading itself, so that its place in its file does not matter. FNV-1a never changes.
fn seed(line: &str) -> i64 {
    line.bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
        as i64
}

fn is_out_of_memory(error: &LuaError) -> bool {
    matches!(error, LuaError::MemoryError(_)) || error.to_string().contains("not enough memory")
}

fn describe(error: LuaError) -> String {
    match error {
        _ if is_out_of_memory(&error) => "Lua is past the limit of 256 MiB of memory".to_owned(),
        LuaError::RuntimeError(message) | LuaError::SyntaxError { message, .. } => {
            let (cause, traceback) = message.split_once("\nstack traceback:").unwrap_or((&message, ""));
            // `error("x", 0)` and errors inside the sandbox name no line of the user's.
            let place = traceback
                .lines()
                .filter_map(|line| line.trim().split_once(": in "))
                .find(|(place, _)| place.contains(".lua:"));
            match place {
                Some((place, _)) if !cause.contains(".lua:") => format!("{place}: {cause}"),
                _ => cause.to_owned(),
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
