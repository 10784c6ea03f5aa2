//! `discover`: between a suite's readings and formulas, and the search that knows only numbers.

mod lifting;
pub mod numeric;
mod output;
mod run;
mod sheet;
mod writing;

pub use output::{Finding, Obstacle};
pub use run::{DiscoverSettings, Discovery, discover};
