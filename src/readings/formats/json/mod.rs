//! JSON arrays and JSON Lines. Values stay as text, so that no number passes through a float.

mod array;
mod array_search;
mod cursor;
mod items;
mod jobs;
mod members;
mod nested;
mod objects;
mod preview;

pub(crate) use array::JsonItems;
pub(crate) use items::RowSource;
pub(super) use jobs::jobs;
pub(crate) use members::holds_output;
pub(super) use preview::{preview, tables};
