//! Turns cells into registers. A text becomes a code, so that comparing texts is comparing numbers.

use super::fault::{Cause, Fault, NO_ORIGIN};
use super::register::{LaneData, Lanes};
use crate::base::names::text_code;
use crate::number::{Number, NumberModel};
use crate::schema::{Cell, Field, FieldKind, Role};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// Texts by their codes, in the order in which they were met, and each as it was first spelt.
#[derive(Clone, Debug, Default)]
pub struct Symbols(IndexMap<i64, Arc<str>, FxBuildHasher>);

impl Symbols {
    /// The text's position in the order met, and the text.
    pub fn get(&self, code: i64) -> Option<(usize, &Arc<str>)> {
        self.0.get_full(&code).map(|(position, _, text)| (position, text))
    }

    /// Remembers the text, and returns its code.
    pub fn intern(&mut self, text: &str) -> i64 {
        let code = text_code(text);
        self.0.entry(code).or_insert_with(|| text.into());
        code
    }
}

/// A register with a lane for each of these cells of one field. The texts that it meets are added to `symbols`.
pub fn encode(field: &Field, cells: &[&Cell], model: NumberModel, symbols: &mut Symbols) -> Lanes {
    let lanes = match &field.kind {
        FieldKind::List(item_field) => return encode_lists(item_field, cells, model, symbols),
        FieldKind::Record(fields) => return encode_records(fields, cells, model, symbols),
        FieldKind::Int | FieldKind::Number => {
            let numbers = cells.iter().map(|cell| cell.number().unwrap_or(Number::ZERO)).collect();
            Lanes::from_numbers(numbers, model, NO_ORIGIN)
        }
        FieldKind::Bool => {
            Lanes::codes(cells.iter().map(|cell| i64::from(cell.number() == Some(Number::ONE))).collect())
        }
        FieldKind::Text | FieldKind::Choice(_) => {
            let code = |cell: &&Cell| if let Cell::Text(text) = cell { symbols.intern(text) } else { 0 };
            Lanes::codes(cells.iter().map(code).collect())
        }
    };
    with_faults_where_missing(lanes, field, cells, symbols)
}

fn encode_lists(item_field: &Field, cells: &[&Cell], model: NumberModel, symbols: &mut Symbols) -> Lanes {
    let lists: Vec<&[Cell]> =
        cells.iter().map(|cell| if let Cell::List(items) = cell { items } else { &[][..] }).collect();
    let items: Vec<&Cell> = lists.iter().copied().flatten().collect();
    Lanes::lists(lists.iter().map(|list| list.len()), encode(item_field, &items, model, symbols))
}

fn encode_records(fields: &[Field], cells: &[&Cell], model: NumberModel, symbols: &mut Symbols) -> Lanes {
    let blank = Cell::Blank;
    let mut columns = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let field_cells = cells.iter().map(|cell| match cell {
            Cell::Record(parts) => parts.get(index).map_or(&blank, |(_, part)| part),
            _ => &blank,
        });
        columns.push(encode(field, &field_cells.collect::<Vec<_>>(), model, symbols));
    }
    LaneData::Records(columns).into()
}

fn with_faults_where_missing(lanes: Lanes, field: &Field, cells: &[&Cell], symbols: &mut Symbols) -> Lanes {
    let is_missing = |cell: &Cell| *cell == Cell::Blank || cell.is_hidden();
    if !cells.iter().any(|cell| is_missing(cell)) {
        return lanes;
    }
    let name = symbols.intern(&field.name);
    lanes.with_faults(|lane| match cells[lane] {
        cell if field.role == Role::LookBack && cell.is_hidden() => {
            Some(Fault::new(Cause::Unrecorded(name), NO_ORIGIN))
        }
        cell if is_missing(cell) => Some(Fault::new(Cause::Blank(name), NO_ORIGIN)),
        _ => None,
    })
}
