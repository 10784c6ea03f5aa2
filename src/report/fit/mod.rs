//! What `fit` prints.

mod changes;
mod constants;
mod json;
mod terminal;

pub use json::to_json;
pub use terminal::{table, ties};
