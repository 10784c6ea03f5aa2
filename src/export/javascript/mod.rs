//! Plain code in JavaScript, as an ES module.

mod layout;
mod limits;
mod syntax;

pub(crate) use limits::needs_runtime;
pub(crate) use syntax::JavaScript;
