//! A compiled formula: a flat list of operations, each over a whole column.

mod afresh;
mod apply;
mod graph;
mod ops;
mod program;
mod schedule;

pub(crate) use afresh::Obstacle;
pub(crate) use apply::apply;
pub(crate) use graph::Graph;
pub(crate) use ops::{Block, Draw, Drawing, Id, Kind, Mark, MarkKind, Op, Shared};
pub(crate) use program::{KnownTexts, Origin, Program, Unknown};
