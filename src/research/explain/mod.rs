//! Showing every step of one reading, and where two versions first differ.

mod explanation;
mod reading_query;
mod traced_version;

pub use explanation::{Explanation, differing_values, explain, mark_first_differences};
pub use reading_query::{FoundReading, ReadingQuery, find_readings};
pub use traced_version::TracedVersion;
