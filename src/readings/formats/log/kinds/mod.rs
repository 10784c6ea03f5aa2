//! Finding the commonest kinds of line in a log, and a template for each.
//!
//! As in the Drain method, numbers are masked and lines of one shape are grouped. But Drain groups by the count of
//! words, which puts `Rat` and `Snow Owl` in different kinds. Here a whole name is one token.

mod counting;
mod shapes;
mod tokens;
mod writing;

pub use counting::LineKind;
pub(crate) use counting::{kinds_of_line, no_match};
