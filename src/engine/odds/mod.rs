//! Testing whether the values seen come as often as a formula says.
//!
//! Each reading has a [`Distribution`] of possible values. `event_counts` adds up, over all readings, how often some
//! events happened and how often they should have. `event_tests` compares the two, and `verdict` draws the conclusion.

mod by_input;
mod claim;
mod distribution;
mod event_counts;
mod event_tests;
mod frequency;
mod miss_rate;
mod pooling;
mod slicing;
mod verdict;

pub use by_input::Among;
pub use claim::OddsClaim;
pub(crate) use distribution::WholeLookup;
pub use distribution::{Distribution, Spread};
pub(crate) use event_counts::{EventCounts, SeenValue};
pub use event_tests::{Event, Gap};
pub use miss_rate::MissRate;
pub(crate) use pooling::{Pooled, ValuesByThrow};
pub(crate) use slicing::{RunShape, Slicing};
pub use verdict::{Flaw, Odds, Verdict};
