//! JSON arrays and JSON Lines. Values stay as text, so that no number passes through a float.

mod array;
mod cursor;
mod jobs;
mod objects;

pub(super) use array::Items;
pub(super) use jobs::{jobs, preview};
