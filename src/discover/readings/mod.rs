//! Stage 1: which readings the search uses, and which it is not shown so that they can test its result.

mod holdout;
mod usable;

pub use holdout::{MOST_ROWS_FOR_POLISH, MOST_ROWS_FOR_SHAPES, SampleSets};
pub use usable::usable_readings;
