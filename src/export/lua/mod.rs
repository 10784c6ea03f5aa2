//! Plain code in Lua 5.1, as a module that MediaWiki can load.

mod layout;
mod syntax;
mod trial;

pub(crate) use syntax::Lua;
pub(crate) use trial::try_module;
pub use trial::{LuaRunner, Trial};
