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

pub use definitions::{Goal, check};
pub use inference::infer_inputs;
