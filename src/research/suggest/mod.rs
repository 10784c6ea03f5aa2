//! `suggest` says which reading to record next.
//!
//! `suggestions` runs the whole command. It makes up many `candidates`, from the `domains` of the inputs, and by
//! `sampling` where those allow too many. Then it looks among them for readings that do one of three things:
//!
//! - `separating`: tell several versions apart
//! - `reaching`: exercise a part of one formula that no recorded reading has
//! - `narrowing`: narrow down what that formula's unknowns can be

mod candidates;
mod choosing;
mod domains;
mod narrowing;
mod reaching;
mod sampling;
mod separating;
mod solved_version;
mod suggestions;

pub use narrowing::Narrowing;
pub use suggestions::{Suggestion, Suggestions, suggest};
