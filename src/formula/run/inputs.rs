//! Readings into registers. Texts become symbols, so that comparing them is comparing numbers.

use super::fault::{Cause, Fault};
use super::fixed::map;
use super::lanes::{Data, Lanes};
use crate::base::names::fold;
use crate::formula::ir::Program;
use crate::number::{Model, Number};
use crate::readings::Column;
use crate::schema::{Cell, Field, Kind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    codes: FxHashMap<String, i64>,
    /// Each as it was first spelt.
    texts: Vec<Arc<str>>,
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> i64 {
        *self.codes.entry(fold(text)).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() as i64 - 1
        })
    }
}

/// Cells of one field as a register.
pub(crate) fn encode(
    field: &Field,
    cells: &[&Cell],
    model: Model,
    symbol: &mut dyn FnMut(&str) -> i64,
) -> Lanes {
    let lanes = match &field.kind {
        Kind::Int | Kind::Number => Lanes::from_numbers(
            cells.iter().map(|cell| cell.number().unwrap_or(Number::ZERO)).collect(),
            model,
            0,
        ),
        Kind::Bool => Lanes::codes(cells.iter().map(|cell| i64::from(**cell == Cell::Bool(true))).collect()),
        Kind::Text | Kind::Choice(_) => Lanes::codes(
            cells.iter().map(|cell| if let Cell::Text(text) = cell { symbol(text) } else { 0 }).collect(),
        ),
        Kind::List(element) => {
            let lists: Vec<&[Cell]> =
                cells.iter().map(|cell| if let Cell::List(items) = cell { items } else { &[][..] }).collect();
            let items: Vec<&Cell> = lists.iter().copied().flatten().collect();
            return Lanes::lists(
                lists.iter().map(|items| items.len()),
                encode(element, &items, model, symbol),
            );
        }
        Kind::Record(fields) => {
            let mut column = |(index, field)| {
                let part = |cell: &&'_ Cell| -> Cell {
                    if let Cell::Record(parts) = cell {
                        parts.get::<usize>(index).map_or(Cell::Blank, |(_, part)| part.clone())
                    } else {
                        Cell::Blank
                    }
                };
                let parts: Vec<Cell> = cells.iter().map(part).collect();
                encode(field, &parts.iter().collect::<Vec<_>>(), model, symbol)
            };
            return Data::Records(fields.iter().enumerate().map(&mut column).collect()).into();
        }
    };
    let is_missing = |cell: &Cell| *cell == Cell::Blank || cell.is_hidden();
    if !cells.iter().any(|cell| is_missing(cell)) {
        return lanes;
    }
    let blank = Fault::new(Cause::Blank(symbol(&field.name) as u32), 0);
    lanes.failing(|lane| is_missing(cells[lane]).then_some(blank))
}

/// A program with the columns that it is to run on.
pub(crate) struct Loaded<'a> {
    pub(super) program: &'a Program,
    /// None for those that the program does not read.
    pub(super) columns: Vec<Option<Arc<Lanes>>>,
    pub(super) rows: usize,
    /// Texts of these readings that the formula never names.
    others: Symbols,
}

impl<'a> Loaded<'a> {
    pub fn empty(program: &'a Program) -> Self {
        Self::of_lanes(program, Vec::new(), 0)
    }

    pub fn of_lanes(program: &'a Program, columns: Vec<Option<Arc<Lanes>>>, rows: usize) -> Self {
        Self { program, columns, rows, others: Symbols::default() }
    }

    pub fn new(program: &'a Program, columns: &[Column], rows: usize) -> Self {
        let mut loaded = Self::of_lanes(program, vec![None; columns.len()], rows);
        for index in program.block.arguments() {
            loaded.columns[index] =
                Some(Arc::new(loaded.load(&program.schema.inputs[index], &columns[index])));
        }
        loaded
    }

    fn load(&mut self, field: &Field, column: &Column) -> Lanes {
        if let Some(wholes) = column.wholes().filter(|_| field.kind.is_numeric()) {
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
        let known = &self.program.symbols;
        let mut symbol = |text: &str| {
            known
                .codes
                .get(&fold(text))
                .copied()
                .unwrap_or_else(|| known.texts.len() as i64 + self.others.intern(text))
        };
        encode(field, cells, self.program.model, &mut symbol)
    }

    pub(super) fn text(&self, symbol: i64) -> Arc<str> {
        self.program
            .symbols
            .texts
            .iter()
            .chain(&self.others.texts)
            .nth(symbol as usize)
            .cloned()
            .unwrap_or_default()
    }
}
