//! Turns the files that players submit into batches of readings. Whatever cannot be read is reported as a
//! problem, and is never skipped in silence.
//!
//! Each module uses only those above it:
//!
//! | module | job |
//! | --- | --- |
//! | `sets` | a file or sheet of readings, and what the config says about it |
//! | `summaries` | finding rows such as "Average", which only sum up the rows above |
//! | `rows` | turning the cells of one row into readings |
//! | `headers` | finding the header, and matching its names to the suite's columns |
//! | `preview` | looking at a file that has no config, to guess what its columns hold |
//! | `formats` | CSV, JSON, workbooks, pasted tables and battle logs |
//! | `scan` | reading many sets on many threads, with the results in order |
//! | `append` | adding one reading to a set |

pub mod append;
mod formats;
mod headers;
mod preview;
mod rows;
mod scan;
mod sets;
mod summaries;

pub use formats::{LogCount, Pattern, Patterns, Piece, first_line_break, preview};
pub use headers::list_of_columns;
pub use preview::{Preview, guess, personal};
pub use rows::{RowReader, split_number};
pub use scan::{BatchKey, History, Reader, Recall};
pub use sets::{Evidence, Facts, Format, Set};
