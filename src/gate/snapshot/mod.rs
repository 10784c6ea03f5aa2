//! Grades as text: the lines of a snapshot, and the file that holds them.

mod allowance;
mod detail;
mod draws;
mod entry;
mod file;
mod line;
mod reading;
mod set_lines;

pub use detail::Detail;
pub use draws::{Draws, are_same_bits};
pub use entry::{Entry, Outcome};
pub use file::{is_newer, parse, render, renders_as};
pub use line::LineWriter;
pub use reading::TALLY;
pub use set_lines::{Basis, Line, SetLines, Texts};
