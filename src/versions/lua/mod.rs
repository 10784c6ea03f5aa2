//! Versions in Lua, which run on the real Lua 5.1 or the real Lua 5.4.

mod dialect;
mod ffi51;
mod host;
mod interpreter;
mod lua51;
mod lua54;
mod tokens;
mod worker;

pub(super) use dialect::reason_for_54;
pub(super) use host::PRINTED;
pub(crate) use worker::{WORKER_COMMAND, run_worker};
