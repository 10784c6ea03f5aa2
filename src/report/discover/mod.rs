//! What `discover` prints.

mod json;
mod sentences;
mod terminal;

pub use json::to_json;
pub use terminal::table;
