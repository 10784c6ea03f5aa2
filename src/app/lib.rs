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

#![warn(missing_docs)]

mod api;
mod cli;
mod disk;
mod lua;
mod programs;

pub use api::{Check, Problem, Problems, Project, Report, VersionReport};
#[doc(hidden)]
pub use cli::main;
pub use engine::grade::Counts;
pub use gate::Changes;
pub use project::versions::{Answers, Inputs};

/// # Example
///
/// ```
/// use theorycheck::{Answers, Inputs, Version};
///
/// struct Scratch;
///
/// impl Version for Scratch {
///     fn predict(&mut self, readings: &[Inputs], answers: &mut Answers) -> Result<(), String> {
///         for reading in readings {
///             match reading.integer("STR") {
///                 Some(strength) => answers.push([("damage", 4 * strength + 12)]),
///                 None => answers.push_error("STR is blank"),
///             }
///         }
///         Ok(())
///     }
/// }
/// ```
pub use project::versions::Version;
