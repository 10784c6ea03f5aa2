//! The readings as columns of doubles, and an author's formula as a tree over those columns.

mod authored;
mod copies;
mod derived;
mod named;
mod output;
mod samples;

pub use authored::{AuthoredFormula, AuthoredNode};
pub use copies::copy_of_output;
pub use derived::{Derivation, NameTable};
pub use named::{Heading, NamedColumns, Origin};
pub use output::OutputReadings;
pub use samples::{Column, Samples};
