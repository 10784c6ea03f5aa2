//! Battle logs: lines of text, read through a suite's patterns.
//!
//! A pattern is a regular expression, or a template that was turned into one.
//! A *reading* pattern makes a reading of what it matches. A *context* pattern sets values for the lines after it.
//! A pattern may match several lines, which are then one *record*.

mod captures;
mod kinds;
mod lookalikes;
mod patterns;
mod preview;
mod reader;
mod template_match;
mod window;

pub use kinds::LineKind;
pub(crate) use kinds::{kinds_of_line, no_match};
pub use patterns::{Pattern, Patterns, first_line_break};
pub(crate) use preview::{matching_line_count, preview};
pub(super) use reader::jobs;
