//! From a syntax tree to a checked tree.

mod arms;
mod brackets;
mod calls;
mod checker;
mod conversions;
mod definitions;
mod derived;
mod expressions;
mod inference;
mod lists;
mod open_types;
mod records;
mod tables;

pub(crate) use definitions::{Goal, check};
pub(crate) use inference::infer_inputs;
