//! Runs in which each lane is one reading, or one draw of a reading.

use super::inputs::{Extra, Loaded};
use super::machine::{Frame, Machine, Rules, Spent, picked, run_plainly};
use super::reach::{FormulaPart, parts_reached};
use super::roots::Roots;
use super::tapes::{Chooser, Sweep, Tape};
use crate::columns::BATCH_ROWS;
use crate::formula::ir::Block;
use crate::formula::lanes::Lanes;
use crate::schema::Cell;
use std::sync::Arc;

/// A reading with more draws than this is swept by a sample of them.
const SWEPT_DRAWS: u64 = 4096;

/// What a sweep found of one reading.
pub enum Swept {
    Reaches(FormulaPart),
    /// Some draw gives the result with this index an answer.
    Answers(usize),
}

impl Loaded<'_> {
    /// The results of a block that draws nothing. Each has a lane for every row, or one for them all.
    pub fn run(&self, block: &Block) -> Vec<Arc<Lanes>> {
        const PER_OPERATION: u64 = 20;
        let mut spent = Spent::default();
        let results =
            run_plainly(Rules::new(self.program.model), block, &self.columns, self.rows, &mut spent);
        let effort = spent.on_big_numbers + PER_OPERATION * (spent.in_loops + spent.in_means);
        self.extra.update(|extra| Extra { effort: extra.effort + effort, ..extra });
        results
    }

    /// None where the lanes are too many for memory.
    fn follow(&self, rows: &[u32], chooser: Chooser) -> Option<(Vec<Arc<Lanes>>, Frame, Chooser)> {
        let block = &self.program.block;
        let mut machine = Machine::new(Rules::new(self.program.model), block, rows.len(), chooser);
        machine.keeps_frames = true;
        let (results, frame) =
            machine.run(block, &picked(&self.columns, rows), Roots::Themselves(rows.len())).ok()?;
        Some((results, frame, machine.chooser))
    }

    pub(super) fn replay(&self, row: usize, tape: &Tape) -> (Frame, Chooser) {
        let run = self.follow(&[row as u32], Chooser::replaying(tape));
        run.map(|(_, frame, chooser)| (frame, chooser)).unwrap_or_default()
    }

    /// The hidden values of one draw, each named after the definition that it is in.
    pub fn drawn(&self, row: usize, tape: &Tape) -> Vec<(String, Cell)> {
        let Chooser::Replay { drawn, .. } = self.replay(row, tape).1 else { return Vec::new() };
        let named = |(origin, ty, value): (u32, _, Lanes)| {
            let within = self.program.origins[origin as usize].within?;
            Some((self.program.tree.definition_name(within).to_owned(), self.cell(&value, 0, &ty).ok()?))
        };
        drawn.into_iter().filter_map(named).collect()
    }

    /// Tells what each of these rows does under its draws. The program must be a traced one.
    pub fn sweep(&self, mut rows: &[usize], note: &mut dyn FnMut(usize, Swept)) {
        let (mut draws, mut most_draws, mut most_lanes) = (1, SWEPT_DRAWS, BATCH_ROWS);
        while !rows.is_empty() {
            let (some, rest) = rows.split_at((most_lanes / draws as usize).clamp(1, rows.len()));
            let lanes: Vec<u32> =
                some.iter().flat_map(|row| std::iter::repeat_n(*row as u32, draws as usize)).collect();
            let Some((results, frame, Chooser::Sweep(sweep))) =
                self.follow(&lanes, Chooser::Sweep(Sweep::new(some.len(), draws)))
            else {
                most_lanes = lanes.len() / 2;
                if some.len() == 1 {
                    (draws, most_draws) = (draws / 2, draws / 2);
                }
                continue;
            };
            if sweep.lanes_wanted().min(most_draws) > draws {
                draws = sweep.lanes_wanted().min(most_draws);
                continue;
            }
            parts_reached(&self.program.block, &frame, &lanes, &mut |row, part| {
                note(row, Swept::Reaches(part))
            });
            for (index, result) in results.iter().enumerate() {
                let answered = lanes.iter().enumerate().filter(|(lane, _)| result.fault(*lane).is_none());
                answered.for_each(|(_, row)| note(*row as usize, Swept::Answers(index)));
            }
            rows = rest;
        }
    }
}
