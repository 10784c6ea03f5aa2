//! What may vary in a formula, and the candidates that this gives.

mod axis;
mod candidates;
mod orders;
mod rewrite;
mod search_space;

pub use axis::Axis;
pub use candidates::{Candidate, Candidates};
pub use rewrite::{FormulaFiles, Hunk, Rewrite, standing_alone};
pub use search_space::{Measure, Space};
