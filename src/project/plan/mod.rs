//! From what was asked for to graded batches: the suites, their versions and their sets.

mod breakdown;
mod derived;
mod given;
mod grading;
mod other_columns;
mod planning;
mod published;
mod questions;
mod request;
mod solutions;
mod solving;
mod standalone;
mod subject;
mod unread_cells;

pub use breakdown::Breakdown;
pub use grading::{Judged, Tally, no_readings};
pub use planning::Plan;
pub use published::Published;
pub use request::{Purpose, Request, Wanted};
pub use solutions::Solutions;
pub use solving::Grounds;
pub use subject::Subject;
