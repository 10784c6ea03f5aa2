//! Hands the recorded answers for one batch to the grader.

use super::protocol::{OutputValues, read_answer};
use engine::base::limits::{MAX_DRAWS, TOO_MANY_VALUES};
use engine::formula::{JointOutcomes, Outcomes, Sink, Symbols, Values};
use engine::grade::Recorded;
use engine::schema::Schema;
use std::sync::Arc;

/// An outside version's answers for one batch. They must be taken in the order in which they were asked for.
#[derive(Default)]
pub struct Replay {
    schema: Arc<Schema>,
    /// One answer on each line.
    text: String,
    /// Where the next answer starts in `text`.
    position: usize,
    symbols: Symbols,
}

impl Replay {
    pub(super) fn new(schema: Arc<Schema>, text: String) -> Self {
        Self { schema, text, ..Self::default() }
    }

    fn next_answer(&mut self) -> Vec<OutputValues> {
        let line = self.text[self.position..].split_inclusive('\n').next().unwrap_or_default();
        self.position += line.len();
        read_answer(line, &self.schema, &mut self.symbols).unwrap_or_else(|_| {
            let lost: OutputValues = vec![Err("the version's answer for this reading was lost".into())];
            vec![lost; self.schema.outputs.len()]
        })
    }
}

impl Recorded for Replay {
    fn symbols(&self) -> Arc<Symbols> {
        Arc::new(self.symbols.clone())
    }

    fn outcomes(&mut self, rows: &[usize], sink: Sink) {
        // An answer does not say which values of two outputs go together, so each output is a part of its own.
        let part = |(output, values): (usize, OutputValues)| {
            let count = values.len();
            if count as u64 > MAX_DRAWS {
                return Err(TOO_MANY_VALUES);
            }
            Ok(JointOutcomes::equally_likely(output, Values::packed(values), &[count]))
        };
        for &row in rows {
            let parts = self.next_answer().into_iter().enumerate().map(part).collect();
            let wants_more = sink(Outcomes { rows: vec![row], parts, work: 0 });
            if !wants_more {
                return;
            }
        }
    }
}
