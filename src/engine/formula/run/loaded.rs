//! A program together with the readings that it is to run on.

use super::machine::{Settings, WorkDone, run_without_draws};
use super::states;
use crate::columns::Column;
use crate::formula::ir::{Block, Program};
use crate::formula::lanes::{Lanes, Symbols, encode, simd};
use crate::schema::{Cell, Field};
use std::sync::Arc;

/// What one operation in a loop or a mean is taken to cost, in the units of `Block::effort`.
const EFFORT_PER_INNER_OPERATION: u64 = 20;

/// Work that `Block::effort` cannot foresee, since it depends on the readings.
#[derive(Clone, Copy, Default)]
pub struct ExtraWork {
    /// The operations that went into finding outcomes, each on one running state.
    pub draws: u64,
    /// The work on big numbers and in loops, in the units of `Block::effort`.
    pub effort: u64,
}

/// A program with the columns that it is to run on.
pub struct LoadedProgram<'a> {
    pub(super) program: &'a Program,
    /// A column that the program does not read is None.
    pub(super) columns: Vec<Option<Arc<Lanes>>>,
    row_count: usize,
    /// The texts that are in the readings.
    symbols: Symbols,
    extra_work: std::cell::Cell<ExtraWork>,
}

impl<'a> LoadedProgram<'a> {
    pub fn new(program: &'a Program, columns: &[Column], row_count: usize) -> Self {
        Self::for_block(program, &program.block, columns, row_count)
    }

    /// Loads only the columns that this part of the program reads. A column of one cell stands for every row.
    pub fn for_block(program: &'a Program, block: &Block, columns: &[Column], row_count: usize) -> Self {
        let mut loaded = Self::from_lanes(program, vec![None; columns.len()], row_count);
        for index in block.arguments() {
            let lanes = loaded.load(&program.schema().inputs[index], &columns[index]);
            loaded.columns[index] = Some(Arc::new(lanes));
        }
        loaded
    }

    pub fn from_lanes(program: &'a Program, columns: Vec<Option<Arc<Lanes>>>, row_count: usize) -> Self {
        Self { program, columns, row_count, symbols: Symbols::default(), extra_work: Default::default() }
    }

    fn load(&mut self, field: &Field, column: &Column) -> Lanes {
        let model = self.program.model;
        if field.kind.is_numeric()
            && let Some(wholes) = column.wholes()
        {
            return Lanes::from_fixed(wholes.to_vec(), 1, model);
        }
        // Each different cell is encoded only once.
        if let Some((distinct_cells, positions)) = column.dictionary()
            && distinct_cells.len() <= column.len()
        {
            let distinct =
                encode(field, &distinct_cells.iter().collect::<Vec<_>>(), model, &mut self.symbols);
            if distinct.len() == 1 {
                return distinct;
            }
            return distinct.gather(&simd::map(positions, |position| position as u32));
        }
        let cells: Vec<Cell> = (0..column.len()).map(|row| column.get(row)).collect();
        encode(field, &cells.iter().collect::<Vec<_>>(), model, &mut self.symbols)
    }

    /// The results of a block that draws nothing. Each has a lane for every row, or one for them all.
    pub fn run(&self, block: &Block) -> Vec<Arc<Lanes>> {
        let mut work = WorkDone::default();
        let results = run_without_draws(self.settings(), block, &self.columns, self.row_count, &mut work);
        let effort = work.on_big_numbers + EFFORT_PER_INNER_OPERATION * (work.in_loops + work.in_means);
        self.add_extra_work(ExtraWork { draws: 0, effort });
        results
    }

    pub(super) fn settings(&self) -> Settings {
        states::settings(self.program.model)
    }

    pub(super) fn add_extra_work(&self, added: ExtraWork) {
        self.extra_work.update(|so_far| ExtraWork {
            draws: so_far.draws + added.draws,
            effort: so_far.effort + added.effort,
        });
    }

    /// The extra work of the runs since this was last called.
    pub fn take_extra_work(&self) -> ExtraWork {
        self.extra_work.take()
    }

    /// A key to sort a code's text by, and the text. The formula's own texts come first, in the order in which they
    /// were compiled, and then those of the readings.
    pub fn symbol(&self, code: i64) -> Option<((bool, usize), &Arc<str>)> {
        let in_program = self.program.symbols.get(code);
        let is_only_in_readings = in_program.is_none();
        let (position, text) = in_program.or_else(|| self.symbols.get(code))?;
        Some(((is_only_in_readings, position), text))
    }

    /// The text that a code stands for.
    pub fn text(&self, code: i64) -> Arc<str> {
        self.symbol(code).map(|(_, text)| text.clone()).unwrap_or_default()
    }
}
