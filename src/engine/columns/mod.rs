//! Readings held in batches, with a column for each input and each output.

mod batch;
mod column;

pub use batch::{BATCH_ROWS, Batch, Remarks, Row};
pub use column::{Column, Tag};
pub(crate) use column::{count_equal, hidden_cell_test};
