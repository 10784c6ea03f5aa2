//! Accepted grades on disk, and how today's differ from them.

mod diff;
mod file;
mod line;
mod store;

pub use diff::Changes;
pub(crate) use diff::{Change, ChangeKind, Located, classify, pair};
pub(crate) use file::{Snapshot, render};
pub(crate) use line::{Entry, LineWriter, Outcome};
pub(crate) use store::{Store, Update, key_of};
