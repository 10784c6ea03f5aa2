//! Driving the stages from `shapes` to `dice`, for one output. Everything here knows only doubles.
//!
//! `strategy` chooses between mending and starting afresh, and `fresh` says what a search from nothing tries in turn.
//! Both run `rounds` of growing shapes on a small sample, and settle the `finalists` on more of the readings.

mod finalists;
mod found;
mod fresh;
mod rounds;
mod strategy;
mod work;

pub use found::Found;
pub use strategy::{SearchSettings, find_formula};
pub use work::Work;
