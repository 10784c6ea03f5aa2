//! From a syntax tree to a checked tree.

mod arms;
mod calls;
mod checker;
mod conversions;
mod definitions;
mod expressions;
mod inference;
mod open_types;
mod tables;

pub(crate) use definitions::{Goal, check};
pub(crate) use inference::infer_inputs;
