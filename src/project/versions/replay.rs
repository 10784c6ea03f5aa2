//! Reading the recorded answers for one batch back.

use super::protocol::{OutputValues, read_answer};
use engine::base::limits::{DRAWS, TOO_MANY_DRAWS};
use engine::formula::Symbols;
use engine::formula::{Outcomes, Part, Sink, Values};
use engine::grade::Recorded;
use engine::schema::Schema;
use std::sync::Arc;

/// The answers for one batch, to be taken in the order in which they were asked for.
#[derive(Default)]
pub struct Replay {
    schema: Arc<Schema>,
    text: String,
    position: usize,
    symbols: Symbols,
}

impl Replay {
    pub(super) fn new(schema: Arc<Schema>, text: String) -> Self {
        Self { schema, text, ..Self::default() }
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
        read_answer(line, &self.schema, &mut self.symbols).unwrap_or_else(lost)
    }
}

impl Recorded for Replay {
    fn symbols(&self) -> Arc<Symbols> {
        Arc::new(self.symbols.clone())
    }
    fn outcomes(&mut self, rows: &[usize], sink: Sink) {
        for &row in rows {
            // Listed values say nothing of which go together, so each output stands alone.
            let part = |(output, possible): (usize, OutputValues)| match possible.len() {
                count if count as u64 > DRAWS => Err(TOO_MANY_DRAWS),
                count => Ok(Part::even(output, Values::packed(possible), &[count])),
            };
            let parts = self.next().into_iter().enumerate().map(part).collect();
            if !sink(Outcomes { rows: vec![row], parts, work: 0 }) {
                return;
            }
        }
    }
}
