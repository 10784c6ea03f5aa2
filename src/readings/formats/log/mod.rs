//! Battle logs: lines of text, read through a suite's patterns.
//!
//! A *reading* pattern makes a reading of what it matches. A *context* pattern sets values for the lines after it.
//! A pattern may match several lines, which are then one *record*.

mod captures;
mod lookalikes;
mod patterns;
mod reader;
mod window;

pub use patterns::{Pattern, Patterns, first_line_break};
pub(super) use reader::jobs;
