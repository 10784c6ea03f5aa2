//! A set is one file of readings, or one sheet of a workbook.

mod facts;
mod set;

pub use facts::{Evidence, Facts};
pub(crate) use set::CHUNK_BYTES;
pub use set::{Format, Set};
