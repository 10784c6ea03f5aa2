//! Versions in Lua, which run on the real Lua 5.1 or the real Lua 5.4.

mod ffi51;
mod host;
mod interpreter;
mod lua51;
mod lua54;
mod trial;
mod worker;

pub(crate) use host::PRINTED;
pub(crate) use trial::try_lua_module;
pub(crate) use worker::{WORKER_COMMAND, run_worker};
