//! Registers back into values.

use super::Loaded;
use super::lanes::{Data, Lanes};
use crate::formula::ir::Shape;
use crate::number::Number;
use crate::schema::Cell;
use std::sync::Arc;

/// One output of a version for many readings or draws: numbers, or why there is none.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    Whole(Vec<i64>),
    Each(Vec<Result<Number, Arc<str>>>),
}

impl Values {
    pub fn get(&self, lane: usize) -> Result<Number, Arc<str>> {
        match self {
            Self::Whole(wholes) => Ok(wholes[lane].into()),
            Self::Each(each) => each[lane].clone(),
        }
    }

    /// Whether the lane has no value because it would take too many operations.
    pub fn is_refusal(&self, lane: usize) -> bool {
        matches!(self, Self::Each(each) if each[lane].as_ref().is_err_and(|cause| cause.starts_with(crate::base::limits::TOO_MANY_OPERATIONS)))
    }
}

impl Loaded<'_> {
    pub fn values(&self, lanes: &Lanes, count: usize) -> Values {
        if let (Some((wholes, 1)), None) = (lanes.numerators(), &lanes.faults) {
            return Values::Whole(if let [only] = wholes { vec![*only; count] } else { wholes.to_vec() });
        }
        if let (Data::Floats(floats), None) = (&lanes.data, &lanes.faults)
            && floats.len() == count
            && floats.iter().all(|float| float.abs() < 9e15 && *float == (*float as i64) as f64)
        {
            return Values::Whole(floats.iter().map(|float| *float as i64).collect());
        }
        let mut last: Option<(_, Arc<str>)> = None;
        let each = |lane| match lanes.fault(lane) {
            None => Ok(lanes.number(lane, self.program.model)),
            Some(fault) => {
                last.take_if(|(known, _)| *known != fault);
                Err(last.get_or_insert_with(|| (fault, self.describe(fault).into())).1.clone())
            }
        };
        Values::Each((0..count).map(each).collect())
    }

    pub(super) fn cell(&self, lanes: &Lanes, lane: usize, shape: &Shape) -> Result<Cell, String> {
        if let Some(fault) = lanes.fault(lane) {
            return Err(self.describe(fault));
        }
        Ok(match shape {
            Shape::Number | Shape::Open(_) => Cell::Number(lanes.number(lane, self.program.model)),
            Shape::Bool => Cell::Bool(lanes.code(lane) != 0),
            Shape::Text(_) => Cell::Text(self.text(lanes.code(lane))),
            Shape::Row(table) => {
                Cell::Text(self.program.tables[*table].row_name(lanes.code(lane) as usize).into())
            }
            Shape::List(element) => {
                let items = lanes.span(lane).take(100).map(|item| self.cell(lanes.items(), item, element));
                Cell::List(items.collect::<Result<_, _>>()?)
            }
            Shape::Record(fields) => {
                let record = lanes.gather(&[lane as u32]);
                let part = |(index, (name, shape)): (usize, &(String, Shape))| {
                    (name.clone(), self.cell(&record.field(index), 0, shape).unwrap_or(Cell::Blank))
                };
                Cell::Record(fields.iter().enumerate().map(part).collect())
            }
        })
    }
}
