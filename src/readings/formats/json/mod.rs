//! JSON arrays and JSON Lines. Values stay as text, so that no number passes through a float.

mod array;
mod array_search;
mod cursor;
mod jobs;
mod members;
mod objects;

pub(crate) use array::JsonItems;
pub(super) use jobs::{jobs, preview};
