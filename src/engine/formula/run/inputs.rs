//! A program with the readings that it is to run on.

use crate::columns::Column;
use crate::formula::Block;
use crate::formula::ir::Program;
use crate::formula::lanes::fixed::map;
use crate::formula::lanes::{Lanes, Symbols, encode};
use crate::schema::{Cell, Field};
use std::sync::Arc;

/// Work that cannot be told from a block alone.
#[derive(Clone, Copy, Default)]
pub struct Extra {
    /// Operations on one running state each.
    pub draws: u64,
    /// For big numbers and long loops, in the units of `Block::effort`.
    pub effort: u64,
}

/// A program with the columns that it is to run on.
pub struct Loaded<'a> {
    pub(super) program: &'a Program,
    /// None for those that the program does not read.
    pub(super) columns: Vec<Option<Arc<Lanes>>>,
    pub(super) rows: usize,
    /// The texts of these readings.
    others: Symbols,
    /// What the runs so far took beyond `Block::effort` for each row.
    pub(super) extra: std::cell::Cell<Extra>,
}

impl<'a> Loaded<'a> {
    pub fn empty(program: &'a Program) -> Self {
        Self::of_lanes(program, Vec::new(), 0)
    }

    pub fn of_lanes(program: &'a Program, columns: Vec<Option<Arc<Lanes>>>, rows: usize) -> Self {
        Self { program, columns, rows, others: Symbols::default(), extra: Default::default() }
    }

    pub fn new(program: &'a Program, columns: &[Column], rows: usize) -> Self {
        Self::for_block(program, &program.block, columns, rows)
    }

    /// With only the columns that this part of the program reads. A column of one cell stands for every row.
    pub fn for_block(program: &'a Program, block: &Block, columns: &[Column], rows: usize) -> Self {
        let mut loaded = Self::of_lanes(program, vec![None; columns.len()], rows);
        for index in block.arguments() {
            loaded.columns[index] =
                Some(Arc::new(loaded.load(&program.schema().inputs[index], &columns[index])));
        }
        loaded
    }

    pub fn take_extra(&self) -> Extra {
        self.extra.take()
    }

    fn load(&mut self, field: &Field, column: &Column) -> Lanes {
        if field.kind.is_numeric()
            && let Some(wholes) = column.wholes()
        {
            return Lanes::from_fixed(wholes.to_vec(), 1, self.program.model);
        }
        if let Some((pool, codes)) = column.dictionary().filter(|(pool, _)| pool.len() <= column.len()) {
            let pool = self.encode(field, &pool.iter().collect::<Vec<_>>());
            return if pool.len() == 1 { pool } else { pool.gather(&map(codes, |code| code as u32)) };
        }
        let cells: Vec<Cell> = (0..column.len()).map(|row| column.get(row)).collect();
        self.encode(field, &cells.iter().collect::<Vec<_>>())
    }

    pub fn encode(&mut self, field: &Field, cells: &[&Cell]) -> Lanes {
        encode(field, cells, self.program.model, &mut |text| self.others.intern(text))
    }

    /// The text of a code, with a key that puts texts in the order in which they were written.
    pub fn symbol(&self, code: i64) -> Option<((bool, usize), &Arc<str>)> {
        let known = self.program.symbols.get(code).map(|(position, text)| ((false, position), text));
        known.or_else(|| self.others.get(code).map(|(position, text)| ((true, position), text)))
    }

    pub fn text(&self, code: i64) -> Arc<str> {
        self.symbol(code).map(|(_, text)| text.clone()).unwrap_or_default()
    }
}
