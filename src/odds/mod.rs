//! Whether the values seen come as often as a formula says.

mod count;
mod distribution;
mod evidence;
mod inputs;
mod pooling;
mod slicing;
mod verdict;

pub(crate) use distribution::{Distribution, Spread};
pub(crate) use evidence::{EventCounts, Trial};
pub(crate) use inputs::Among;
pub(crate) use pooling::{Pooled, pooled};
pub(crate) use slicing::Slicing;
pub(crate) use verdict::{Event, Gap, Odds, Verdict};
