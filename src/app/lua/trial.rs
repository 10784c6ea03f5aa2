//! Trying a module that `export` wrote on the real Lua 5.1. The module runs in this very process, so nobody's
//! hand-written code may be run this way.

use super::ffi51::{Failure, State};
use super::lua51::describe_failure;
use export::Trial;

/// Calls the module's `predict` until a reading has an answer. `readings` is a list of tables, written in Lua.
/// Work is counted in Lua's instructions, so that every machine comes to the same verdict.
pub(crate) fn try_lua_module(code: &str, readings: &str, most_instructions: u32) -> Trial {
    match run_trial(code, readings, most_instructions) {
        Ok(slow_index) => slow_index.parse().map_or(Trial::Passed, Trial::TooSlow),
        Err(failure) => Trial::CannotRun(describe_failure(failure)),
    }
}

/// Returns the index of a reading that is too slow, or else an empty text.
fn run_trial(code: &str, readings: &str, most_instructions: u32) -> Result<String, Failure> {
    // The trial asks nothing of its host.
    let mut state = State::new(Box::new(|_| 0.0))?;
    state.start(include_str!("trial.lua"))?;
    state.call([code.as_bytes(), readings.as_bytes(), most_instructions.to_string().as_bytes()])
}
