//! The order in which a version is asked for a batch's predictions: first all the readings with no hidden input, and
//! then the draws of each other reading.
//!
//! Recording a version's answers and grading them both follow this order, which is how the two stay in step.

use super::condition::{Condition, cells_of_row, input_draws};
use super::input_draws::DrawnInputs;
use crate::columns::{Column, hidden_cell_test};
use crate::schema::Schema;

pub enum Question<'a> {
    /// These rows of the batch, which have no hidden input.
    Plain(&'a [usize]),
    /// One batch of the draws of a row's hidden inputs.
    Hidden { row: usize, drawn: &'a DrawnInputs<'a>, is_last: bool },
    /// This row's hidden inputs have too many combinations to be asked about.
    TooManyDraws(usize),
}

/// Calls `ask` with each request for these rows. For a row with hidden inputs, `ask` returns whether the rest of its
/// draws are still wanted. For any other request, what it returns is ignored.
pub fn request_predictions(
    schema: &Schema,
    applies: Option<&Condition>,
    inputs: &[Column],
    rows: &[usize],
    ask: &mut dyn FnMut(Question) -> bool,
) {
    let has_hidden_input = hidden_cell_test(inputs);
    let (hidden_rows, plain_rows): (Vec<usize>, Vec<usize>) =
        rows.iter().partition(|row| has_hidden_input(**row));
    if !plain_rows.is_empty() {
        ask(Question::Plain(&plain_rows));
    }
    for row in hidden_rows {
        let Some(draws) = input_draws(schema, &cells_of_row(inputs, row), applies) else {
            ask(Question::TooManyDraws(row));
            continue;
        };
        let mut draws_left = draws.len();
        for drawn in draws.batches() {
            draws_left -= drawn.numbers.len();
            if !ask(Question::Hidden { row, drawn: &drawn, is_last: draws_left == 0 }) {
                break;
            }
        }
    }
}
