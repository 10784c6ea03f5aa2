//! Whether the values seen come as often as a formula says.

mod claim;
mod count;
mod distribution;
mod evidence;
mod inputs;
mod miss_rate;
mod pooling;
mod slicing;
mod verdict;

pub use claim::Claim;
pub use distribution::{Distribution, Spread};
pub use evidence::{EventCounts, Trial};
pub use inputs::Among;
pub use miss_rate::MissRate;
pub use pooling::{Pooled, Throws};
pub use slicing::Slicing;
pub use verdict::{Event, Flaw, Gap, Odds, Verdict};
