//! Turning the cells of one row into readings. Every format shares this.
//!
//! A *slot* is the number of a column that the suite knows, wherever a file puts that column. A *try* is one of
//! several readings that share a row, as the columns `damage 1` and `damage 2` do.

mod kind;
mod lookup;
mod numbered_names;
mod reader;
mod summary_clues;
mod tries;

pub(crate) use kind::{CellIndex, RowCells, RowKind, classify_row, is_untouched};
pub use numbered_names::split_number;
pub(crate) use numbered_names::{are_try_numbers, is_word_for_try};
pub(crate) use reader::NumberedSlot;
pub use reader::{RowReader, is_dispute};
pub(crate) use summary_clues::{may_be_summary, summary_clues, summary_label};
pub(crate) use tries::group_into_tries;
