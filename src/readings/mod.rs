//! From files to batches of readings. Whatever cannot be read becomes a problem, never a gap.

pub(crate) mod append;
mod batch;
mod chunks;
mod delimited;
mod json;
mod layout;
mod log;
mod lookup;
mod rows;
mod scan;
mod sets;
mod table;
mod workbook;

pub(crate) use batch::{BATCH_ROWS, Batch, Column, Remarks};

pub(crate) use layout::Layout;
pub(crate) use log::LogCount;
pub(crate) use rows::{Row, RowReader};
pub(crate) use scan::{BatchKey, Piece, Reader, Sample, sample};
pub(crate) use sets::{Format, Set, sets_named, sets_of, stray_files};
pub(crate) use table::Table;
