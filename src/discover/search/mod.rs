//! Driving the other stages, for one output. Everything here knows only doubles.
//!
//! `strategy` holds some rows out, and chooses between mending and starting afresh. `plans` says what a search from
//! nothing tries in turn: one line (`fresh`), or the parts of a larger mechanic, which share a `solver`. All of them run
//! `rounds` of growing shapes on a small sample, and settle the `finalists` on more of the readings.

mod finalists;
mod found;
mod fresh;
mod mending;
mod plans;
mod rounds;
mod solver;
mod strategy;
mod work;

pub use found::Found;
pub use solver::{QUICK, Solution, Solver, THOROUGH, best_of};
pub use strategy::{SearchSettings, Searched, find_formula};
pub use work::Work;
