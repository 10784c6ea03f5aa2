//! Getting readings into a project: `init` and `add`.

mod add;

mod columns;
mod init;

pub use add::{Added, Draft, suite_holding};
pub use init::{NewSuite, ProjectFile, Starter};
