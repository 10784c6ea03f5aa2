//! Predictions against what was seen. Grading never prints.

mod batch;
mod compiled;
mod condition;
mod drawing;
mod expression;
mod graded;
mod grader;
mod grades;
mod hidden;
mod likelihood;
mod memory;
mod nearest;
mod questions;
mod selection;
mod surprise;
mod target;
mod vocabulary;

pub use batch::grade;
pub use compiled::{Compiled, Predictions, Recorded};
pub use condition::{Condition, input_draws};
pub use expression::Expression;
pub use graded::{Allowance, Graded, Solved};
pub use grades::Counts;
pub use grades::Grade;
pub use likelihood::Likelihood;
pub use nearest::Seen;
pub use questions::{Question, questions};
pub use selection::{Aside, Selection};
pub use surprise::{ERROR_BITS, Logarithms, MISS_BITS, judge_whole, miss_bits};
pub use target::Target;
pub use target::displayed_span;
