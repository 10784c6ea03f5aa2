//! Finding a table's header, and matching its names to the suite's columns.

mod across;
mod grid_headings;
mod ignored_columns;
mod layout;
mod search;

pub(crate) use across::{GridHeader, across_slot, match_grid_header};
pub(crate) use grid_headings::{
    HeadingRole, NumberedHeading, UNNAMED_FIRST_COLUMN, cells_under, heading_roles, split_corner,
};
pub(crate) use ignored_columns::{misspelt_column_warning, unread_try_warning};
pub use layout::list_of_columns;
pub(crate) use layout::{HeaderMatch, Layout, match_header, reading_above_header};
pub(crate) use search::{FullHeader, IsKnownName, count_known_names, find_heading, refuse_sideways};
