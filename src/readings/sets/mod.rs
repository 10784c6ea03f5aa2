//! A set is one file of readings, one sheet of a workbook, or one range of either.

mod facts;
mod range;
mod set;
mod table_name;

pub use facts::{Evidence, Facts, NamedColumn};
pub use range::CellRange;
pub(crate) use range::column_index;
pub(crate) use set::CHUNK_BYTES;
pub use set::{Format, Set, is_same_sheet};
pub(crate) use table_name::{TableName, ambiguous_tables, list_of_tables};
