//! Grades as text: the lines of a snapshot, and the file that holds them.
//!
//! Each reading is one line, which has two parts:
//!
//! ```text
//! "third" | DEF=30; skill="Scratch" | damage 452 -> 451 lenient
//! \_____________ reading _________/   \_______ values ________/
//! ```
//!
//! The *reading* part holds the id and the inputs. The *values* part holds, for each output, the value seen and its
//! *outcome*, which is usually a prediction and a grade. Today's grades are put into the same form before the gate
//! compares them, so the gate only ever compares lines with lines.

mod allowance;
mod detail;
mod draws;
mod file;
mod line;
mod packed_texts;
mod parsed_line;
mod quoting;
mod reading_text;
mod set_lines;
mod writer;

pub use detail::Detail;
pub use draws::Draws;
pub(crate) use draws::are_same_bits;
pub use file::{is_from_newer_release, parse, render, renders_as};
pub use line::Line;
pub use packed_texts::PackedTexts;
pub use parsed_line::{Outcome, ParsedLine};
pub use reading_text::TALLY;
pub use set_lines::{Origin, SetLines};
pub use writer::LineWriter;
