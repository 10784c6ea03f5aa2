//! One folder for each format that a set may have.
//!
//! `grid` reads the rows that `workbook` and `pasted` have cut into cells, and `shared` has what all formats use.

mod by_format;
mod delimited;
mod grid;
mod json;
mod log;
mod pasted;
mod shared;
mod workbook;

pub(crate) use by_format::jobs;
pub use by_format::preview;
pub(crate) use json::JsonItems;
pub use log::{Pattern, Patterns, first_line_break};
pub(crate) use shared::{Job, Jobs, finished_job, single_job};
pub use shared::{LogCount, Piece};
