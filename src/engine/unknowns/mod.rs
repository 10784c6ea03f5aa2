//! Solving a formula's unknowns from all the readings that share them.

mod allowance;
mod clues;
mod cost;
mod group;
mod puzzle;
mod search;
mod solution;
mod terms;

pub use clues::{Clues, Tier};
pub use group::{Allowed, Group};
pub use solution::Solution;
