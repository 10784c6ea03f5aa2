//! What every stage shares: limits, messages and names.

pub mod escape;
pub mod json;
pub mod limits;
pub mod linked;
pub mod names;
pub mod no_answer;
pub mod pattern;
pub mod problem;
pub mod progress;
pub mod seeded;
pub mod source;
pub mod stack;
pub mod wording;
