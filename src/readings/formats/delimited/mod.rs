//! Text with a separator between its cells, such as CSV and TSV.

mod fast;
mod file;
mod grid;
mod jobs;

pub(super) use grid::{first_rows_as_grid, rows_of};
pub(super) use jobs::jobs;
