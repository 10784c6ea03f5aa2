//! A sweep runs each reading under all of its draws, or a sample of them, to see which parts of a formula it reaches.

use super::chooser::{Chooser, SweepChooser};
use super::loaded::LoadedProgram;
use super::reach::{FormulaPart, note_parts_reached};
use super::replay::RecordedRun;
use crate::columns::BATCH_ROWS;

/// A reading with more draws than this is run under a sample of them.
const MOST_DRAWS_PER_ROW: u64 = 4096;

/// Something that a sweep found out about one reading.
pub enum Swept {
    /// Some draw reaches this part of the formula.
    Reaches(FormulaPart),
    /// Some draw gives an answer for the result with this index.
    Answers(usize),
}

impl LoadedProgram<'_> {
    /// Calls `note` with each row and each finding about it, perhaps more than once. The program must be traced.
    pub fn sweep(&self, mut rows: &[usize], note: &mut dyn FnMut(usize, Swept)) {
        // How many draws a row has, and how many lanes memory will hold, are both found by trying.
        let mut draws_per_row = 1;
        let mut most_draws_per_row = MOST_DRAWS_PER_ROW;
        let mut most_lanes = BATCH_ROWS;
        while !rows.is_empty() {
            let (these_rows, later_rows) =
                rows.split_at((most_lanes / draws_per_row as usize).clamp(1, rows.len()));
            let row_of_lane: Vec<u32> = these_rows
                .iter()
                .flat_map(|row| std::iter::repeat_n(*row as u32, draws_per_row as usize))
                .collect();
            let chooser = Chooser::Sweep(SweepChooser::new(these_rows.len(), draws_per_row));
            let Ok(run) = self.record_run(&row_of_lane, chooser) else {
                most_lanes = row_of_lane.len() / 2;
                if these_rows.len() == 1 {
                    draws_per_row /= 2;
                    most_draws_per_row = draws_per_row;
                }
                continue;
            };
            let Chooser::Sweep(chooser) = &run.chooser else { unreachable!("a run hands its chooser back") };
            let draws_wanted = chooser.lanes_needed().min(most_draws_per_row);
            if draws_wanted > draws_per_row {
                draws_per_row = draws_wanted;
                continue;
            }
            self.note_findings(&run, &row_of_lane, note);
            rows = later_rows;
        }
    }

    fn note_findings(&self, run: &RecordedRun, row_of_lane: &[u32], note: &mut dyn FnMut(usize, Swept)) {
        let mut note_part = |row, part| note(row, Swept::Reaches(part));
        note_parts_reached(&self.program.block, &run.frame, row_of_lane, &mut note_part);
        for (index, result) in run.results.iter().enumerate() {
            for (lane, row) in row_of_lane.iter().enumerate() {
                if result.fault(lane).is_none() {
                    note(*row as usize, Swept::Answers(index));
                }
            }
        }
    }
}
