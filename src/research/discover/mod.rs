//! `discover`: between a suite's readings and formulas, and the search that knows only numbers.

mod lifting;
mod output;
mod run;
mod sheet;
mod writing;

pub(crate) use output::{Finding, Obstacle};
pub(crate) use run::{DiscoverSettings, Discovery, discover};
