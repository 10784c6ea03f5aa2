//! Grading a version's predictions against the values seen. Nothing here prints.
//!
//! [`grade`] is the way in. For a formula that draws nothing, it compares one column of predictions with one column of
//! values seen. Otherwise each reading has several possible outcomes, and is graded by the one that matches best.
//!
//! A reading with hidden inputs stands for one reading for each combination of their values. The outcomes under one
//! combination are called a world, so a reading with no hidden input has just one world.

mod batch;
mod best_outcome;
mod compiled;
mod condition;
mod distribution_cache;
mod draw_grader;
mod draws;
mod expression;
mod graded;
mod grades;
mod input_draws;
mod likelihood;
mod predictions;
mod requests;
mod seen;
mod set_aside;
mod solved;
mod surprise;
mod target;
mod vocabulary;

pub use batch::grade;
pub use compiled::CompiledFormula;
pub use condition::{Condition, input_draws};
pub use expression::Expression;
pub use graded::GradedBatch;
pub use grades::{Counts, Grade};
pub use likelihood::Likelihood;
pub use predictions::{Predictions, Recorded};
pub use requests::{Question, request_predictions};
pub use seen::Seen;
pub use set_aside::{Aside, SetAsideRows};
pub use solved::{Allowance, Solved};
pub use surprise::{ERROR_BITS, Logarithms, MISS_BITS, miss_bits, nearest_and_bits};
pub use target::{Target, displayed_span};
