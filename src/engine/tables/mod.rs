//! Delimited text that is already in memory: its lines, records and header, and whole tables of constants.

mod header;
mod lines;
mod records;
mod scan;
mod table;

pub use header::{HEADER_SEARCH_ROWS, TableHeader, header_score};
pub use lines::{count_lines, line_end, lines};
pub use records::{ENCODING_HELP, Record, Records};
pub use scan::{Scan, cell_span, scan_record};
pub use table::Table;
