//! From what was asked for to graded batches: the suites, their versions and their sets.

mod derived;
mod given;
mod grading;
mod other_columns;
mod planning;
mod questions;
mod request;
mod solving;
mod standalone;
mod subject;

pub(crate) use grading::{Judged, Tally, no_readings};
pub(crate) use planning::Plan;
pub(crate) use questions::Breakdown;
pub(crate) use request::{Purpose, Request, Wanted};
pub(crate) use solving::{Grounds, Solutions};
pub(crate) use subject::Subject;
