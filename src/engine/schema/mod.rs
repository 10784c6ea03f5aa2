//! What a suite's readings hold, and how one typed cell is read.

mod cell;
mod choices;
mod dates;
mod durations;
mod field;
mod json;
mod lists;
mod numerals;
mod parse;
mod raw;
mod records;
mod style;
mod suite;
mod tolerance;
mod units;

pub use cell::{Cell, as_displayed, list_text};
pub use choices::Choices;
pub use dates::{DateOrder, Dated, read_date};
pub use durations::is_clearly_time;
pub use field::{Field, FieldKind, Lookup, Role};
pub use json::AsJson;
pub use numerals::{has_decimal_comma, means_no_number};
pub use parse::parse_flag;
pub use raw::RawCell;
pub use style::{DecimalMark, NumberStyle};
pub use suite::{Output, REMARK_COLUMNS, Schema, Times};
pub use tolerance::Tolerance;
pub use units::{has_magnitude, unit_of};
