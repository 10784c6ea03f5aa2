//! Cells into registers. Texts become symbols, so that comparing them is comparing numbers.

use super::fault::{Cause, Fault};
use super::register::{Data, Lanes};
use crate::base::names::fold_text;
use crate::number::{Model, Number};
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
    pub fn code_of(&self, text: &str) -> Option<i64> {
        self.codes.get(&fold_text(text)).copied()
    }

    pub fn texts(&self) -> &[Arc<str>] {
        &self.texts
    }

    pub fn intern(&mut self, text: &str) -> i64 {
        *self.codes.entry(fold_text(text)).or_insert_with(|| {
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
        Kind::Bool => {
            Lanes::codes(cells.iter().map(|cell| i64::from(cell.number() == Some(Number::ONE))).collect())
        }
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
