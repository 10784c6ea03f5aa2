//! Looking into formulas: comparing them, explaining them, and finding better ones.

mod columns;
pub(crate) mod compare;
mod coverage;
pub(crate) mod diagnose;
pub(crate) mod discover;
mod draft;
mod edits;
pub(crate) mod explain;
pub(crate) mod fit;
mod neighbours;
mod sought;
mod study;
pub(crate) mod suggest;
mod tracing;

pub(crate) use columns::Unfit;
pub(crate) use coverage::Feature;

pub(crate) use neighbours::Slip;
pub(crate) use sought::{Sought, find};
pub(crate) use tracing::Traced;
