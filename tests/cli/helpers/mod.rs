//! What several tests share. `use crate::helpers::*` brings in the parts that nearly all of them need.

pub mod doubling_project;
mod folders;
pub mod formulas;
mod hits_project;
pub mod made_up_sets;
pub mod property_tests;
pub mod random_formulas;
mod runs;
pub mod spreadsheets;
#[cfg(unix)]
mod terminal;
pub mod unknowns_project;

pub use crate::support::{Folder, Run, run_in};
pub use folders::*;
pub use hits_project::*;
pub use runs::*;
