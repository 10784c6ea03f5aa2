//! Getting readings into a project: `init` and `add`.

mod add;

mod columns;
mod init;

pub(crate) use add::{Draft, suite_holding};
pub(crate) use init::Starter;
