//! Any formula as calls to the JavaScript runtime, which merges draws as the engine does. It serves the page, and
//! the exports that plain code cannot.

mod expressions;
mod fields;
mod literals;
mod module;
mod tables;

pub use fields::{field_json, plain_field_json};
pub use module::{bundled, module, runtime, version_code};
