//! Predictions against what was seen. Grading never prints.

mod batch;
mod compiled;
mod condition;
mod graded;
mod grades;
mod hidden;
mod nearest;
mod outcomes;
mod questions;
mod selection;
mod target;

pub(crate) use batch::{Predictions, Recorded, grade};
pub(crate) use compiled::Compiled;
pub(crate) use condition::{Condition, input_draws};
pub(crate) use graded::Graded;
pub use grades::Counts;
pub(crate) use grades::Grade;
pub(crate) use nearest::Nearest;
pub(crate) use outcomes::{OutcomeSet, Spread};
pub(crate) use questions::{Question, questions};
pub(crate) use selection::{Aside, Selection};
pub(crate) use target::Target;
