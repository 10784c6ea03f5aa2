//! Plain code in Python 3.10, with type hints and nothing but the standard library.

mod layout;
mod syntax;
mod type_hints;

pub(crate) use syntax::Python;
