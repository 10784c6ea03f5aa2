//! Turns the files that players submit into batches of readings. Whatever cannot be read is reported as a
//! problem, and is never skipped in silence.
//!
//! Each module uses only those above it:
//!
//! | module | job |
//! | --- | --- |
//! | `templates` | a line of a log as the game prints it, with the parts that vary in braces |
//! | `sets` | a file, sheet or range of readings, and what the config says about it |
//! | `summaries` | finding rows such as "Average", which only sum up the rows above |
//! | `rows` | turning the cells of one row into readings |
//! | `headers` | finding the header, and matching its names to the suite's columns |
//! | `preview` | looking at a file that has no config, to guess what its columns hold |
//! | `formats` | CSV, JSON, workbooks, pasted tables and battle logs |
//! | `scan` | reading many sets on many threads, with the results in order |
//! | `inspect` | the tables or kinds of line that a file holds |
//! | `append` | adding one reading to a set |

pub mod append;
mod derived_columns;
mod formats;
mod headers;
pub mod inspect;
mod preview;
mod rows;
mod scan;
mod sets;
mod summaries;
mod templates;

pub use derived_columns::{Derived, NumberColumn, derived_columns};
pub use formats::{
    LineKind, LogCount, Pattern, Patterns, Piece, TextRow, TextTable, UNREADABLE_CELL, check_named_columns,
    first_line_break, is_about_summary, preview, text_table,
};
pub use headers::list_of_columns;
pub use preview::{GuessedColumn, Preview, Wanted, guess, is_column_of, likeliest_output, personal};
pub use rows::{RowReader, is_dispute, split_number};
pub use scan::{BatchKey, History, Reader, ReadingMemory, Recall};
pub use sets::{CellRange, Evidence, Facts, Format, NamedColumn, Set, is_same_sheet};
pub use summaries::summary_words;
pub use templates::{Holds, LinePiece, Template};
