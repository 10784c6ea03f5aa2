//! What a version is asked for a batch: its plain readings together, then each hidden input's values.

use crate::base::limits::DRAWS;
use crate::readings::{BATCH_ROWS, Column};
use crate::schema::{Choices, Schema};

pub(crate) enum Question<'a> {
    /// These rows of the batch's own columns.
    Plain(&'a [usize]),
    /// Some of the combinations of one row's hidden inputs, from the one with the number `first`.
    Hidden {
        row: usize,
        first: u64,
        is_last: bool,
        inputs: &'a [Column],
        rows: &'a [usize],
    },
    TooManyCombinations(usize),
}

/// `ask` returns whether the rest of a row's combinations are still wanted.
pub(crate) fn questions(
    schema: &Schema,
    inputs: &[Column],
    rows: &[usize],
    ask: &mut dyn FnMut(Question) -> bool,
) {
    let hiding: Vec<&Column> = inputs.iter().filter(|column| column.may_hide()).collect();
    let hides =
        |row: &usize| hiding.iter().any(|column| column.pooled(*row).is_some_and(|cell| cell.is_hidden()));
    let (hidden, plain): (Vec<usize>, Vec<usize>) = rows.iter().partition(|row| hides(row));
    if !plain.is_empty() {
        ask(Question::Plain(&plain));
    }
    for row in hidden {
        let choices: Vec<Choices> = schema
            .inputs
            .iter()
            .zip(inputs)
            .map(|(field, column)| field.possible(&column.get(row)))
            .collect();
        let count = Choices::combinations(&choices);
        if count > DRAWS {
            ask(Question::TooManyCombinations(row));
            continue;
        }
        for first in (0..count).step_by(BATCH_ROWS) {
            let end = count.min(first + BATCH_ROWS as u64);
            let rows: Vec<usize> = (0..(end - first) as usize).collect();
            if !ask(Question::Hidden {
                row,
                first,
                is_last: end == count,
                inputs: &Column::combinations(&choices, first..end),
                rows: &rows,
            }) {
                break;
            }
        }
    }
}
