//! One folder for each format that a set may have.
//!
//! `grid` reads the rows that `workbook`, `pasted` and `delimited` have cut into cells, and `shared` has what all
//! formats use.

mod by_format;
mod contents;
mod delimited;
mod detection;
mod grid;
mod json;
mod log;
mod pasted;
mod shared;
mod workbook;

pub(crate) use by_format::jobs;
pub(crate) use contents::{OpenedFile, what_is_there};
pub use contents::{check_named_columns, preview, text_table};
pub(crate) use detection::true_format;
pub(crate) use grid::{GridTop, Needs};
pub use grid::{TextRow, TextTable, UNREADABLE_CELL};
pub(crate) use json::{JsonItems, RowSource, holds_output};
pub use log::{LineKind, Pattern, Patterns, first_line_break};
pub(crate) use log::{kinds_of_line, matching_line_count};
pub(crate) use shared::{Job, Jobs, finished_job, single_job};
pub use shared::{LogCount, Piece, is_about_summary};
