//! Versions in Lua, which run on the real Lua 5.1 or the real Lua 5.4.
//!
//! `worker` is the child process in which they run. `sandbox.lua` and `bit.lua` set up the globals of both dialects.

mod ffi51;
mod host;
mod interpreter;
mod lua51;
mod lua54;
mod trial;
mod worker;

pub(crate) use host::PRINT_PREFIX;
pub(crate) use trial::try_lua_module;
pub(crate) use worker::{WORKER_COMMAND, WorkerMode, run_worker};
