//! Tests reverse-engineered game formulas against what players saw in the game.
//!
//! Most people use the `theorycheck` command. The library does what `theorycheck check` does, and lets
//! a formula be written in Rust, through the [`Version`] trait.
//!
//! ```
//! let project = theorycheck::Project::load(".")?;
//! let report = project.check().suite("capsule-monsters").run();
//! for result in report.results() {
//!     println!("{}: {} exact", result.version(), result.counts().exact);
//! }
//! assert!(report.passed());
//! # Ok::<(), theorycheck::Problems>(())
//! ```

// In the order in which data flows: a module uses only those above it.
mod base;

mod number;

mod schema;

mod config;

mod readings;

mod formula;

mod versions;

mod grade;

mod snapshot;

mod check;

mod research;

mod contribute;

mod export;

mod report;

mod cli;

pub use base::problem::{Problem, Problems};
pub use check::{Check, Report, VersionReport};
#[doc(hidden)]
pub use cli::main;
pub use config::Project;
pub use grade::Counts;
pub use snapshot::Changes;
pub use versions::{Answers, Inputs, Version};
