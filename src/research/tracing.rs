//! What a formula does for a reading, step by step.

use engine::base::problem::Problems;
use engine::columns::{Batch, Column};
use engine::formula::{Event, Loaded, Program, Tape};
use engine::grade::{Compiled, Condition, Graded, Predictions, Selection, grade};
use engine::schema::Cell;
use project::versions::ReadyVersion;
use std::sync::Arc;

/// A version that is compiled for tracing.
pub struct Traced {
    pub compiled: Compiled,
    applies: Option<Arc<Condition>>,
}

impl Traced {
    /// None for a version that is no formula.
    pub fn new(version: &ReadyVersion) -> Result<Option<Self>, Problems> {
        let Some(compiled) = version.compiled() else { return Ok(None) };
        Ok(Some(Self { compiled: compiled.traced()?, applies: version.applies.clone() }))
    }

    pub fn program(&self) -> &Program {
        &self.compiled.program
    }

    /// Readings that `applies` would skip are traced all the same.
    pub fn grade(&self, batch: &Batch) -> Graded {
        let skips_none = |applies: &&Condition| Selection::default().under(Some(applies), batch).0.is_empty();
        let applies = self.applies.as_deref().filter(skips_none);
        grade(
            Predictions::Formula(&self.compiled),
            applies,
            self.program().schema(),
            batch,
            &Selection::default(),
        )
    }

    /// The events behind the values seen of one reading, under its nearest draw.
    pub fn events_of(&self, graded: &Graded, batch: &Batch, row: usize) -> Vec<Event> {
        let tape = &graded.tape(&self.compiled, batch, row);
        let seen =
            self.compiled.results.iter().zip(batch.observed()).filter(|(_, column)| !column.is_blank(row));
        self.events(
            &graded.settled_inputs(self.program().schema(), batch, row),
            tape,
            seen.map(|(result, _)| result),
        )
    }

    /// The events behind every output, under the first draw.
    pub fn first_events(&self, inputs: &[Cell]) -> Vec<Event> {
        self.events(inputs, &Tape::default(), &self.compiled.results)
    }

    fn events<'a>(
        &self,
        inputs: &[Cell],
        tape: &Tape,
        results: impl IntoIterator<Item = &'a Option<usize>>,
    ) -> Vec<Event> {
        let results: Vec<usize> = results.into_iter().flatten().copied().collect();
        Loaded::new(self.program(), &Column::of_reading(inputs), 1).trace(0, tape, &results)
    }
}
