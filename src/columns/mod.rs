//! Readings held as columns.

mod batch;
mod column;

pub(crate) use batch::{BATCH_ROWS, Batch, Remarks, Row};
pub(crate) use column::{Column, Tag};
