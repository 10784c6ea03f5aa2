//! Cells into registers. Texts become symbols, so that comparing them is comparing numbers.

use super::fault::{Cause, Fault};
use super::register::{Data, Lanes};
use crate::base::names::text_code;
use crate::number::{Model, Number};
use crate::schema::Role;
use crate::schema::{Cell, Field, Kind};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// Texts by their codes, in the order in which they were met, and each as it was first spelt.
#[derive(Clone, Debug, Default)]
pub struct Symbols(IndexMap<i64, Arc<str>, FxBuildHasher>);

impl Symbols {
    /// The text, and its position.
    pub fn get(&self, code: i64) -> Option<(usize, &Arc<str>)> {
        self.0.get_full(&code).map(|(position, _, text)| (position, text))
    }

    pub fn intern(&mut self, text: &str) -> i64 {
        let code = text_code(text);
        self.0.entry(code).or_insert_with(|| text.into());
        code
    }
}

/// Cells of one field as a register.
pub fn encode(field: &Field, cells: &[&Cell], model: Model, symbol: &mut dyn FnMut(&str) -> i64) -> Lanes {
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
    let name = symbol(&field.name);
    let cause = |cell: &Cell| {
        if field.role == Role::History && cell.is_hidden() {
            Cause::Unrecorded(name)
        } else {
            Cause::Blank(name)
        }
    };
    lanes.failing(|lane| is_missing(cells[lane]).then(|| Fault::new(cause(cells[lane]), 0)))
}
