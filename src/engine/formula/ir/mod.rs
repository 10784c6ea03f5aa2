//! A compiled formula: a flat list of operations, each over a whole column.

mod afresh;
mod apply;
mod graph;
mod ops;
mod program;
mod schedule;

pub use afresh::Obstacle;
pub use apply::apply;
pub use graph::Graph;
pub use ops::{Block, Draw, Drawing, Id, Kind, Mark, MarkKind, Op, Shared};
pub use program::{KnownTexts, Origin, Program, Unknown};
