//! From what was asked for to graded batches: the suites, their versions and their sets.

mod given;
mod grading;
mod other_columns;
mod planning;
mod request;
mod standalone;
mod subject;

pub(crate) use grading::{Judged, Tally, no_readings};
pub(crate) use planning::Plan;
pub(crate) use request::{Purpose, Request, Wanted};
pub(crate) use subject::Subject;
