//! Turns a checked tree into operations. Functions are expanded at their calls, so a constant argument is known
//! inside them.
//!
//! `program` holds the entry point. It drives one `Compiler`, to which the other files add the rules for one part
//! of the language each.

mod afresh;
mod branches;
mod compiler;
mod expressions;
mod knobs;
mod limits;
mod lists;
mod marks;
mod names;
mod params;
mod program;
mod rounding;
mod tables;
mod unknowns;

pub use compiler::Options;
pub use program::compile;
