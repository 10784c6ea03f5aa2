//! Reading a grid: a table that is already cut into cells, such as a workbook's sheet or a table pasted from a wiki.
//!
//! A file may hold several grids, and some may have nothing to do with the suite.

mod reader;
mod row;
mod skipped;
mod top;

pub(super) use reader::read;
pub(super) use row::{GridRow, GridRows, Table};
pub(super) use skipped::{no_grid_errors, skipped_grid_warnings};
pub(super) use top::{GridTop, most_known_names};
