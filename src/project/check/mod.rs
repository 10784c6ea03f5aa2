//! `check` and `accept`: a plan graded, and put before the gate.

mod base;
mod compared_set;
mod guard;
mod listing;
mod looseness;
mod record;
mod results;
mod run;
mod sample;
mod seniority;
mod split_keys;
mod store;
mod unknowns;
mod updates;

pub use listing::{Listed, ListedValue, Listing};
pub use results::{Report, VersionReport};
pub use results::{SetUpdates, SuiteReport};
pub use run::{Settings, check};
pub use store::Update;
