//! Searching a formula's constants, roundings, orders and number model for the best score.

mod axis;
mod candidates;
mod chain;
mod complete;
mod constants;
mod division;
mod evolution;
mod fitting;
mod guided;
mod interval;
mod landscape;
mod leaders;
mod local;
mod misfit;
mod misses;
mod profile;
mod readings;
mod regrade;
mod rewrite;
mod search;
mod settings;
mod solving;
mod space;
mod surprises;
mod unit;
mod vary;

pub use constants::Constant;
pub use fitting::{Alteration, Fit, fit};
pub use misfit::Misfit;
pub use regrade::{BeforeAndAfter, Regraded};
pub use rewrite::Hunk;
pub(super) use rewrite::standing_alone;
pub use settings::FitSettings;
