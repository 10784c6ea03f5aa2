//! Tries a module that `export` wrote on the real Lua 5.1. It runs in this process, so it is for no other code.

use super::ffi51::{Failure, State};
use super::lua51::describe;
use export::Trial;

/// Calls its `predict` until a reading has an answer. `readings` is a list of tables, written in Lua.
/// Work is counted in Lua's instructions, so that every machine comes to the same verdict.
pub(crate) fn try_lua_module(code: &str, readings: &str, most_instructions: u32) -> Trial {
    let run = || -> Result<String, Failure> {
        let mut state = State::new(Box::new(|_, _, _| 0.0))?;
        state.start(include_str!("trial.lua"))?;
        state.call([code.as_bytes(), readings.as_bytes(), most_instructions.to_string().as_bytes()])
    };
    match run() {
        Ok(index) => index.parse().map_or(Trial::Passed, Trial::TooSlow),
        Err(failure) => Trial::CannotRun(describe(failure)),
    }
}
