//! CSV, TSV and their kin.

mod jobs;
mod plain;
mod sheet;

pub(super) use jobs::jobs;
