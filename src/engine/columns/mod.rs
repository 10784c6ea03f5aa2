//! Readings held as columns.

mod batch;
mod column;

pub use batch::{BATCH_ROWS, Batch, Remarks, Row};
pub use column::{Column, Tag};
