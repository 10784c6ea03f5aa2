//! From a checked tree to operations. Functions are expanded at their calls, so a constant argument is
//! known inside them.

mod afresh;
mod definitions;
mod expressions;
mod knobs;
mod lists;
mod lowering;
mod marks;
mod params;
mod program;
mod size;
mod tables;
mod unknowns;

pub use lowering::Options;
pub use program::compile;
