//! The commands that put readings into a project.
//!
//! `init` starts a suite from a file of readings, with a [`Starter`]. `add` appends one [`Draft`] to a set.
//! Both only work out what the files must hold, and leave the writing to their caller.

mod add;
mod columns;
mod config_text;
mod init;
mod target_set;

pub use add::{Added, Draft};
pub use init::{NewSuite, ProjectFile, Starter};
pub use target_set::suite_holding;
