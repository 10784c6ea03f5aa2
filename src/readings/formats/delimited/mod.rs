//! Text with a separator between its cells, such as CSV and TSV.

mod fast;
mod file;
mod jobs;
mod preview;

pub(super) use jobs::jobs;
pub(super) use preview::preview;
