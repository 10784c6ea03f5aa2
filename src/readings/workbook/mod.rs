//! Workbooks: each sheet that has the suite's columns is a set.

mod archive;
mod cells;
mod hidden_rows;
mod number_format;
mod ods;
mod sheets;
mod xlsx;

pub(super) use sheets::{preview, read};
