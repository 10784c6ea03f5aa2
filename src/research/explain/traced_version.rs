//! Records what a formula does for a reading, as a list of events: its steps, calls, roundings, rows and draws.

use engine::base::problem::Problems;
use engine::columns::{Batch, Column};
use engine::formula::{Event, LoadedProgram, Program, Tape};
use engine::grade::{CompiledFormula, Condition, GradedBatch, Predictions, SetAsideRows, grade};
use engine::schema::Cell;
use project::versions::ReadyVersion;
use std::sync::Arc;

/// A version that is compiled for tracing.
pub struct TracedVersion {
    pub compiled: CompiledFormula,
    applies: Option<Arc<Condition>>,
}

impl TracedVersion {
    /// None for a version that is not a formula, such as a Lua script.
    pub fn new(version: &ReadyVersion) -> Result<Option<Self>, Problems> {
        let Some(compiled) = version.compiled() else { return Ok(None) };
        Ok(Some(Self { compiled: compiled.traced()?, applies: version.applies.clone() }))
    }

    pub fn program(&self) -> &Program {
        &self.compiled.program
    }

    /// Grades every reading of the batch. If `applies` would skip any, it is ignored, so that those can be traced too.
    pub fn grade(&self, batch: &Batch) -> GradedBatch {
        let every_row = SetAsideRows::default();
        let skips_none = |applies: &&Condition| every_row.with_applies(Some(applies), batch).0.is_empty();
        let applies = self.applies.as_deref().filter(skips_none);
        grade(Predictions::Formula(&self.compiled), applies, self.program().schema(), batch, &every_row)
    }

    /// The events behind the outputs that one reading saw, under the draw that comes nearest to what it saw.
    pub fn events_of(&self, graded: &GradedBatch, batch: &Batch, row: usize) -> Vec<Event> {
        let tape = graded.tape(&self.compiled, batch, row);
        let inputs = graded.settled_inputs(self.program().schema(), batch, row);
        let outputs = self.compiled.results.iter().zip(batch.observed());
        let results_seen: Vec<usize> =
            outputs.filter(|(_, seen)| !seen.is_blank(row)).filter_map(|(result, _)| *result).collect();
        self.events(&inputs, &tape, &results_seen)
    }

    /// The events behind every output, where each draw gives its first value.
    pub fn first_events(&self, inputs: &[Cell]) -> Vec<Event> {
        let results: Vec<usize> = self.compiled.results.iter().flatten().copied().collect();
        self.events(inputs, &Tape::default(), &results)
    }

    fn events(&self, inputs: &[Cell], tape: &Tape, results: &[usize]) -> Vec<Event> {
        LoadedProgram::new(self.program(), &Column::of_reading(inputs), 1).trace(0, tape, results)
    }
}
