//! Reading the recorded answers for one batch back.

use super::protocol::{OutputValues, read_answer};
use crate::base::limits::{DRAWS, TOO_MANY_DRAWS};
use crate::formula::{Group, Outcomes, Sink, Values};
use crate::grade::Recorded;
use crate::schema::Schema;
use std::sync::Arc;

/// The answers for one batch, to be taken in the order in which they were asked for.
#[derive(Default)]
pub(crate) struct Replay {
    schema: Arc<Schema>,
    text: String,
    position: usize,
}

impl Replay {
    pub(super) fn new(schema: Arc<Schema>, text: String) -> Self {
        Self { schema, text, position: 0 }
    }

    fn next(&mut self) -> Vec<OutputValues> {
        let line = self.text[self.position..].split_inclusive('\n').next().unwrap_or_default();
        self.position += line.len();
        let lost = |_| {
            vec![
                vec![Err("the version's answer for this reading was lost".into())];
                self.schema.outputs.len()
            ]
        };
        read_answer(line, &self.schema).unwrap_or_else(lost)
    }
}

impl Recorded for Replay {
    fn outcomes(&mut self, rows: &[usize], sink: &mut dyn Sink) {
        for &row in rows {
            let outputs = self.next();
            let count = outputs.iter().fold(1_usize, |count, possible| count.saturating_mul(possible.len()));
            if count as u64 > DRAWS {
                sink.finished(row, Err(TOO_MANY_DRAWS));
                continue;
            }
            // Listed values say nothing of which go together, so every combination counts.
            let mut stride = 1;
            let column = |possible: &OutputValues| {
                let own = stride;
                stride *= possible.len();
                Values::Each((0..count).map(|lane| possible[lane / own % possible.len()].clone()).collect())
            };
            sink.outcomes(&Outcomes {
                groups: &[Group::listed(row, count)],
                values: &outputs.iter().map(column).collect::<Vec<_>>(),
            });
            sink.finished(row, Ok(0));
        }
    }
}
