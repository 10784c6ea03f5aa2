//! Grades as text: the lines of a snapshot, and the file that holds them.

mod entry;
mod file;
mod ledger;
mod line;

pub(crate) use entry::{Entry, Outcome};
pub(crate) use file::{is_newer, parse, render};
pub(crate) use ledger::{Basis, Ledger, Line, Texts};
pub(crate) use line::LineWriter;
