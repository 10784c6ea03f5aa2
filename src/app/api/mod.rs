//! The public Rust API. Its types wrap those of the inner crates, which are free to change.

mod check;
mod problem;
mod report;

pub use check::{Check, Project};
pub use problem::{Problem, Problems};
pub use report::{Report, VersionReport};
