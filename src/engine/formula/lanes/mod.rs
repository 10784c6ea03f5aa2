//! Columns of values, and the arithmetic on them.
//!
//! A register holds a column. Each place in it is a lane, which belongs to one reading, one candidate of `fit`, one
//! item of a loop or one running state. A register with a single lane stands for the same value in every lane.

pub mod arithmetic;
mod draw_options;
mod encode;
mod fault;
mod fixed;
mod groups;
pub mod lists;
mod register;
pub mod simd;
mod table_index;

pub use draw_options::{DrawOptions, LaneOptions, Pick, WeightedItem};
pub use encode::{Symbols, encode};
pub use fault::{BadIndex, Cause, Fault, Limit, MissingKey, NO_ORIGIN, OriginId};
pub use fixed::Fixed;
pub use groups::LaneGroups;
pub use register::{LaneData, Lanes, ScalarKey, common_width};
pub use table_index::{Side, TableIndex};
