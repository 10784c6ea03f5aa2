//! What a version is asked for a batch: its plain readings together, then the draws of each other one.

use super::condition::{Condition, input_draws};
use super::hidden::{DrawnInputs, hiding};
use crate::columns::Column;
use crate::schema::{Cell, Schema};

pub enum Question<'a> {
    /// These rows of the batch's own columns.
    Plain(&'a [usize]),
    /// Some of the draws of one row's hidden inputs.
    Hidden {
        row: usize,
        drawn: &'a DrawnInputs<'a>,
        is_last: bool,
    },
    TooManyDraws(usize),
}

/// `ask` returns whether the rest of a row's draws are still wanted.
pub fn questions(
    schema: &Schema,
    applies: Option<&Condition>,
    inputs: &[Column],
    rows: &[usize],
    ask: &mut dyn FnMut(Question) -> bool,
) {
    let hides = hiding(inputs);
    let (hidden, plain): (Vec<usize>, Vec<usize>) = rows.iter().partition(|row| hides(**row));
    if !plain.is_empty() {
        ask(Question::Plain(&plain));
    }
    for row in hidden {
        let reading: Vec<Cell> = inputs.iter().map(|column| column.get(row)).collect();
        let Some(draws) = input_draws(schema, &reading, applies) else {
            ask(Question::TooManyDraws(row));
            continue;
        };
        let mut left = draws.len();
        for drawn in draws.batches() {
            left -= drawn.numbers.len();
            if !ask(Question::Hidden { row, drawn: &drawn, is_last: left == 0 }) {
                break;
            }
        }
    }
}
