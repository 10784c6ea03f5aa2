//! The fast way through a chunk that has no quotes: find every separator at once, and then fill a column at a time.
//!
//! It decides nothing by itself. Any unusual row goes to `DelimitedFile::read_record`, so that both ways give the
//! same result.

mod batches;
mod boundaries;
mod columns;
mod short_cells;

pub(super) use batches::read;
