//! What `explain` and `calc --explain` print: every step of one reading.

mod events;
mod json;
mod terminal;

pub use json::{calculations_to_json, readings_to_json};
pub use terminal::{first_differences, steps, table};
