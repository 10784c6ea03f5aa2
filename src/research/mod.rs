//! Looking into formulas: calculating with them, explaining them, and finding better ones.

pub(crate) mod calculator;
mod coverage;
pub(crate) mod diagnose;
pub(crate) mod explain;
pub(crate) mod fit;
mod neighbours;
mod possible;
mod ranges;
mod study;
pub(crate) mod suggest;

pub(crate) use coverage::Feature;
pub(crate) use possible::Possible;
pub(crate) use ranges::{Assignments, runs};
pub(crate) use study::only_version;
