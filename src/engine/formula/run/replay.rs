//! Runs that follow a single draw of a reading in each lane, and keep every register.

use super::chooser::{Chooser, DrawnValue, Tape};
use super::frame::Frame;
use super::loaded::LoadedProgram;
use super::machine::{Machine, TooManyLanes, gather_arguments};
use super::owners::Owners;
use crate::formula::lanes::Lanes;
use crate::schema::Cell;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct RecordedRun {
    pub results: Vec<Arc<Lanes>>,
    pub frame: Frame,
    /// The chooser as the run left it.
    pub chooser: Chooser,
}

impl LoadedProgram<'_> {
    /// Runs the program with a lane for each of these rows. A row may be listed more than once.
    pub(super) fn record_run(&self, rows: &[u32], chooser: Chooser) -> Result<RecordedRun, TooManyLanes> {
        let block = &self.program.block;
        let mut machine = Machine::new(self.settings(), block, rows.len(), chooser);
        machine.keeps_frames = true;
        let arguments = gather_arguments(&self.columns, rows);
        let (results, frame) =
            machine.run(block, &arguments, Owners::Outermost { lane_count: rows.len() })?;
        Ok(RecordedRun { results, frame, chooser: machine.chooser })
    }

    pub(super) fn replay(&self, row: usize, tape: &Tape) -> RecordedRun {
        // One lane is never too many.
        self.record_run(&[row as u32], Chooser::replaying(tape)).unwrap_or_default()
    }

    /// The values that the row draws under this tape, each with the name of the definition that draws it.
    pub fn drawn(&self, row: usize, tape: &Tape) -> Vec<(String, Cell)> {
        let Chooser::Replay { drawn, .. } = self.replay(row, tape).chooser else { return Vec::new() };
        let mut named_values = Vec::new();
        for DrawnValue { origin, ty, value } in drawn {
            if let Some(definition) = self.program.origin(origin).definition
                && let Ok(cell) = self.cell(&value, 0, &ty)
            {
                named_values.push((self.program.tree.definition_name(definition).to_owned(), cell));
            }
        }
        named_values
    }
}
