//! Finding a table's header, and matching its names to the suite's columns.

mod across;
mod ignored_columns;
mod layout;
mod search;

pub(crate) use across::{
    NumberedHeading, UNNAMED_FIRST_COLUMN, across_slot, is_remark_or_summary, match_grid_header,
};
pub(crate) use ignored_columns::{misspelt_column_warning, unread_try_warning};
pub use layout::list_of_columns;
pub(crate) use layout::{HeaderMatch, Layout, match_header, reading_above_header};
pub(crate) use search::{FullHeader, IsKnownName, count_known_names, find_heading, refuse_sideways};
