//! Looking into formulas: comparing them, explaining them, and finding better ones.

pub mod columns;
pub mod compare;
mod coverage;
pub mod diagnose;
pub mod draft;
pub mod edits;
pub mod explain;
pub mod fit;
mod neighbours;
mod quantile;
mod sought;
pub mod study;
pub mod suggest;
mod tracing;

pub use columns::Unfit;
pub use coverage::Feature;

pub use neighbours::Slip;
pub use quantile::quantile;
pub use sought::{Sought, find};
pub use tracing::Traced;
