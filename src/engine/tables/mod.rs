//! Delimited text that is already in memory: its lines, records and header, and whole tables of constants.

mod heading;
mod lines;
mod records;
mod table;

pub use heading::{HEADER_SEARCH_ROWS, Heading, header_score};
pub use lines::{count_lines, line_end, lines};
pub use records::{ENCODING_HELP, Record, Records, Scan, cell_span, scan_record};
pub use table::Table;
