//! The commands that put readings into a project.
//!
//! `init` starts a suite from a file of readings, with a [`SuiteBuilder`]. `add` appends one [`NewReading`] to a set.
//! Both only work out what the files must hold, and leave the writing to their caller.

mod add;
mod column_uses;
mod columns;
mod config_text;
mod init;
mod target_set;
mod trial;

pub use add::{Added, NewReading};
pub use column_uses::ColumnSummary;
pub use init::{NewSuite, ProjectFile, SuiteBuilder, open_set, placeholder_formula};
pub use target_set::suite_holding;
