//! Turns a syntax tree into a checked tree.
//!
//! `definitions` and `inference` hold the two entry points. Both drive one `Checker`, to which each of the other
//! files adds the rules for one part of the language.

mod branches;
mod builtin_calls;
mod calls;
mod checker;
mod conversions;
mod definitions;
mod derived_inputs;
mod expressions;
mod inference;
mod lists;
mod nearest_rows;
mod open_types;
mod pipelines;
mod records;
mod replacements;
mod rewritten;
mod tables;
mod unreachable_arms;

pub use definitions::{Goal, check};
pub use inference::infer_inputs;
