//! A compiled formula: a flat list of operations, each over a whole column.
//!
//! The compiler adds operations to a `Graph`. `schedule` then cuts the graph into the blocks of a `Program`.

mod analysis;
mod apply;
mod by_address;
mod graph;
mod ops;
mod program;
mod redraw;
mod schedule;

pub use apply::apply;
pub use by_address::ByAddress;
pub use graph::Graph;
pub use ops::{Block, Draw, DrawKind, Mark, MarkKind, Op, OpId, OpKind};
pub use program::{KnownTexts, Origin, Program, Unknown};
pub use redraw::RedrawError;
