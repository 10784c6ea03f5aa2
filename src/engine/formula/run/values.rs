//! Turns registers back into numbers and cells.

use super::fault_messages::explain_fault;
use super::loaded::LoadedProgram;
use crate::base::no_answer::NoAnswer;
use crate::formula::lanes::{Fault, LaneData, Lanes};
use crate::formula::types::Type;
use crate::number::Number;
use crate::schema::Cell;
use std::ops::Range;

/// This is a little under 2^53, below which a double holds every whole number.
const EXACT_IN_DOUBLE: f64 = 9e15;
/// The most items of a list that are shown.
const ITEMS_SHOWN: usize = 100;

/// One output of a version for many readings or draws, with a lane for each.
#[derive(Clone, Debug)]
pub enum Values {
    /// Every lane has an answer, and it is a machine integer.
    Whole(Vec<i64>),
    /// Each lane has a number, or the reason why it has none.
    Each(Vec<Result<Number, NoAnswer>>),
}

impl Values {
    /// Holds the values as machine integers, if they all are such.
    pub fn packed(values: Vec<Result<Number, NoAnswer>>) -> Self {
        let wholes: Option<Vec<i64>> = values.iter().map(|value| value.as_ref().ok()?.to_i64()).collect();
        wholes.map_or(Self::Each(values), Self::Whole)
    }

    pub fn get(&self, lane: usize) -> Result<Number, NoAnswer> {
        match self {
            Self::Whole(wholes) => Ok(wholes[lane].into()),
            Self::Each(values) => values[lane].clone(),
        }
    }

    /// If one of these lanes has no value because that would go over a limit, the reason that it gives.
    pub fn refusal_among(&self, lanes: Range<usize>) -> Option<&NoAnswer> {
        let Self::Each(values) = self else { return None };
        values[lanes].iter().filter_map(|value| value.as_ref().err()).find(|reason| reason.is_refusal())
    }
}

/// The register's `count` lanes as machine integers, where it is quick to tell that they all are such.
fn machine_integers(lanes: &Lanes, count: usize) -> Option<Vec<i64>> {
    if lanes.faults.is_some() {
        return None;
    }
    let is_whole = |float: &f64| float.abs() < EXACT_IN_DOUBLE && *float == (*float as i64) as f64;
    match &lanes.data {
        LaneData::Fixed(fixed) if fixed.denominator == 1 => match fixed.numerators[..] {
            [only] => Some(vec![only; count]),
            _ => Some(fixed.numerators.clone()),
        },
        LaneData::Floats(floats) if floats.len() == count && floats.iter().all(is_whole) => {
            Some(floats.iter().map(|float| *float as i64).collect())
        }
        _ => None,
    }
}

impl LoadedProgram<'_> {
    /// The values of a register that stands for `count` lanes.
    pub fn values(&self, lanes: &Lanes, count: usize) -> Values {
        if let Some(wholes) = machine_integers(lanes, count) {
            return Values::Whole(wholes);
        }
        // The same fault often comes many times in a row, and is then put into words only once.
        let mut last_explained: Option<(Fault, NoAnswer)> = None;
        let in_lane = |lane| {
            let Some(fault) = lanes.fault(lane) else { return Ok(lanes.number(lane, self.program.model)) };
            last_explained.take_if(|(explained, _)| *explained != fault);
            let (_, reason) = last_explained.get_or_insert_with(|| (fault, explain_fault(self, fault)));
            Err(reason.clone())
        };
        Values::Each((0..count).map(in_lane).collect())
    }

    /// One lane's value as it is to be shown, or the message that says why it has none.
    pub fn cell(&self, lanes: &Lanes, lane: usize, ty: &Type) -> Result<Cell, String> {
        if let Some(fault) = lanes.fault(lane) {
            return Err(explain_fault(self, fault).to_string());
        }
        Ok(match ty {
            Type::Bool => Cell::Bool(lanes.code(lane) != 0),
            Type::Text(_) => Cell::Text(self.text(lanes.code(lane))),
            Type::Row(table) => {
                Cell::Text(self.program.tree.tables[*table].row_name(lanes.code(lane) as usize).into())
            }
            Type::List(item_type) => {
                let items = lanes.item_range(lane).take(ITEMS_SHOWN);
                Cell::List(
                    items.map(|item| self.cell(lanes.items(), item, item_type)).collect::<Result<_, _>>()?,
                )
            }
            Type::Record(fields) => {
                let record = lanes.gather(&[lane as u32]);
                let named_cell = |(index, (name, ty)): (usize, &(String, Type))| {
                    (name.clone(), self.cell(&record.field(index), 0, ty).unwrap_or(Cell::Blank))
                };
                Cell::Record(fields.iter().enumerate().map(named_cell).collect())
            }
            _ => Cell::Number(lanes.number(lane, self.program.model)),
        })
    }
}
