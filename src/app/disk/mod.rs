//! The disk: reading it for the other crates, and writing to it safely.

mod busy;
pub(crate) mod files;
pub(crate) mod lock;
pub(crate) mod output_target;
pub(crate) mod project_files;
pub(crate) mod receipts;
pub(crate) mod snapshots;
pub(crate) mod staging;
