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

// A module uses only those above it. As far as `gate`, none touches a file, thread, clock or process.
mod base;

mod number;

mod schema;

mod columns;

mod tables;

mod formula;

mod odds;

mod grade;

mod snapshot;

mod gate;

mod system;

mod config;

mod readings;

mod unknowns;
mod versions;

mod plan;

mod check;

mod calculator;

mod discovery;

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
pub use gate::Changes;
pub use grade::Counts;
pub use versions::{Answers, Inputs, Version};
