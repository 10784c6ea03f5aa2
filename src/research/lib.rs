//! Looking into formulas: comparing them, explaining them, and finding better ones.

pub mod climb;
pub mod columns;
pub mod compare;
mod coverage;
pub mod diagnose;
pub mod draft;
pub mod edits;
pub mod explain;
pub mod fit;
pub mod miss_price;
mod neighbours;
pub mod plain_numbers;
mod possible_values;
mod quantile;
mod quick_log;
mod ratios;
pub mod saving;
mod selectors;
pub mod small_changes;
pub mod study;
pub mod suggest;

pub use columns::Unfit;
pub use coverage::Feature;
pub use neighbours::Typo;
pub use quantile::{median, quantile};
pub use quick_log::quick_log2;
pub use ratios::{Ratio, seen_and_predicted};
