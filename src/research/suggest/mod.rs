//! Which reading to record next: one that tells versions apart, or reaches what none has reached.

mod domains;
mod narrowing;
mod reaching;
mod sampling;
mod separating;
mod suggestions;
mod trials;

pub use narrowing::Narrowing;
pub use suggestions::{Suggestion, Suggestions, suggest};
