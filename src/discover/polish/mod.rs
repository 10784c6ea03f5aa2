//! Judging a finished formula by its length and its misses, and improving it by single changes.

mod falls;
mod judging;
mod neighbours;
mod outcomes;

pub use falls::WIDEST_ROLL;
pub use judging::{Candidate, judged, polished, sort_by_bits};
pub use neighbours::every_neighbour;
pub use outcomes::{Miss, mean_error_doublings, misses, predictions, ranks, spreads};
