//! Reading a grid: rows that are already cut into cells, such as a workbook's sheet or a table pasted from a wiki.
//!
//! A file may hold several grids, and a grid several tables. Some may have nothing to do with the suite. `finder` finds
//! the tables of a grid, and `selection` chooses among them.

mod cell_kind;
mod computed;
mod finder;
mod header_runs;
mod previews;
mod reader;
mod row;
mod selection;
mod skipped;
mod text_table;
mod top;

pub(super) use previews::{BestPreview, previews_of_tables};
pub(super) use reader::read;
pub(super) use row::{ColumnsRead, FormulaCell, GridRow, GridRows, Table, VisitGrid};
pub(crate) use selection::Needs;
pub(super) use selection::Selection;
pub(super) use skipped::{no_grid_errors, skipped_grid_warnings};
pub use text_table::{TextRow, TextTable, UNREADABLE_CELL};
pub(crate) use top::{GridTop, could_be_name, most_known_names};
