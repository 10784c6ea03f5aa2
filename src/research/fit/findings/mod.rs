//! What `fit` reports of the best candidate: its grades, its changes and ties, and the range of each constant.

mod constants;
mod interval;
mod misfit;
mod profile;
mod regrade;
mod summary;
mod sweep;

pub use constants::Constant;
pub use misfit::Misfit;
pub use regrade::{BeforeAndAfter, Regraded, missed_readings};
pub use summary::{Alteration, Attempt, Fit, Setting};
