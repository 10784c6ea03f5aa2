//! Small things that every stage needs: limits, problems, names, wording and escaping.

pub mod advice;
pub mod escape;
pub mod json;
pub mod limits;
pub mod names;
pub mod no_answer;
pub mod pattern;
pub mod problem;
pub mod progress;
pub mod sampling;
pub mod seeded;
pub mod source;
pub mod stack;
pub mod union_find;
pub mod wording;
