//! What `calc` prints. `solve` prints its answers in the same ways.

mod answers;
mod chart;
mod tabulation;
mod writer;

pub(crate) use answers::{AnswerJson, AnswerTable};
pub use answers::{not_applicable, one_reading};
pub use tabulation::Tabulation;
pub use writer::Writer;
