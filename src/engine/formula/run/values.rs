//! Registers back into values.

use super::inputs::Loaded;
use crate::base::limits::{TOO_LARGE, USE_FLOATS};
use crate::base::no_answer::NoAnswer;
use crate::formula::checked::Cases;
use crate::formula::lanes::{Cause, Culprit, Data, Fault, Lanes};
use crate::formula::types::Type;
use crate::number::{Model, Number, Undefined};
use crate::schema::Cell;
use std::ops::Range;

/// One output of a version for many readings or draws: numbers, or why there is none.
#[derive(Clone, Debug)]
pub enum Values {
    Whole(Vec<i64>),
    Each(Vec<Result<Number, NoAnswer>>),
}

impl Values {
    /// As machine integers, if they all are such.
    pub fn packed(each: Vec<Result<Number, NoAnswer>>) -> Self {
        let wholes: Option<Vec<i64>> = each.iter().map(|value| value.as_ref().ok()?.to_i64()).collect();
        wholes.map_or(Self::Each(each), Self::Whole)
    }

    pub fn get(&self, lane: usize) -> Result<Number, NoAnswer> {
        match self {
            Self::Whole(wholes) => Ok(wholes[lane].into()),
            Self::Each(each) => each[lane].clone(),
        }
    }

    /// Where one of these lanes has no value because it would pass a limit, why.
    pub fn refusal_among(&self, lanes: Range<usize>) -> Option<&NoAnswer> {
        let Self::Each(each) = self else { return None };
        each[lanes].iter().filter_map(|value| value.as_ref().err()).find(|cause| cause.is_refusal())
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
        let mut last: Option<(_, NoAnswer)> = None;
        let each = |lane| match lanes.fault(lane) {
            None => Ok(lanes.number(lane, self.program.model)),
            Some(fault) => {
                last.take_if(|(known, _)| *known != fault);
                Err(last.get_or_insert_with(|| (fault, self.explain(fault))).1.clone())
            }
        };
        Values::Each((0..count).map(each).collect())
    }

    pub fn cell(&self, lanes: &Lanes, lane: usize, ty: &Type) -> Result<Cell, String> {
        if let Some(fault) = lanes.fault(lane) {
            return Err(self.explain(fault).to_string());
        }
        Ok(match ty {
            Type::Bool => Cell::Bool(lanes.code(lane) != 0),
            Type::Text(_) => Cell::Text(self.text(lanes.code(lane))),
            Type::Row(table) => {
                Cell::Text(self.program.tree.tables[*table].row_name(lanes.code(lane) as usize).into())
            }
            Type::List(element) => {
                let items = lanes.span(lane).take(100).map(|item| self.cell(lanes.items(), item, element));
                Cell::List(items.collect::<Result<_, _>>()?)
            }
            Type::Record(fields) => {
                let record = lanes.gather(&[lane as u32]);
                let part = |(index, (name, ty)): (usize, &(String, Type))| {
                    (name.clone(), self.cell(&record.field(index), 0, ty).unwrap_or(Cell::Blank))
                };
                Cell::Record(fields.iter().enumerate().map(part).collect())
            }
            _ => Cell::Number(lanes.number(lane, self.program.model)),
        })
    }
}

impl Loaded<'_> {
    fn explain(&self, fault: Fault) -> NoAnswer {
        let (formula, origin) = (self.program.formula(), &self.program.origins[fault.origin as usize]);
        let located = |cause: &str| match origin.within {
            Some(within) => format!(
                "{cause}, in `{}` ({})",
                self.program.tree.definition_name(within),
                formula.place(origin.span)
            ),
            None => cause.to_owned(),
        };
        let not_found = |cause: &str, culprit: Option<Culprit>| {
            let Some(Culprit { position, code }) = culprit else { return located(cause).into() };
            let Some(Some(known)) = origin.known_texts.get(usize::from(position)) else {
                return located(&format!("{cause} for {code}")).into();
            };
            let text = self.text(code);
            NoAnswer::unknown_text(located(&format!("{cause} for \"{text}\"")), text, known.clone())
        };
        match fault.cause {
            Cause::Blank(name) => format!("`{}` is blank", self.text(name)).into(),
            Cause::Unrecorded(name) => format!(
                "`{}` has no value, since the row before has a blank or only a bound",
                self.text(name)
            )
            .into(),
            Cause::Undefined(Undefined::TooLarge) if self.program.model == Model::Exact => {
                format!("{}; {USE_FLOATS}", located(TOO_LARGE)).into()
            }
            Cause::Undefined(undefined) => located(undefined.describe()).into(),
            Cause::NoRow(key) => not_found(&format!("`{}` has no row", formula.snippet(origin.span)), key),
            Cause::NoArm(subject) => match origin.cases {
                Cases::Arms => not_found("the match has no arm", subject),
                Cases::Columns => {
                    not_found(&format!("`{}` has no column", formula.snippet(origin.span)), subject)
                }
            },
            Cause::BelowKeys(sought) => {
                let sought = sought.map_or("the number".into(), |own| own.code.to_string());
                located(&format!(
                    "`{}` has no row: {sought} is below the first key",
                    formula.snippet(origin.span)
                ))
                .into()
            }
            Cause::BadIndex(bad) => {
                located(&format!("`{}`: {}", formula.snippet(origin.span), bad.describe())).into()
            }
            Cause::EmptyList => {
                located(&format!("the list is empty in `{}`", formula.snippet(origin.span))).into()
            }
            Cause::ZeroStep => located("a range has a step of 0").into(),
            Cause::BadOdds(bad) => {
                located(&format!("`{}`: {}", formula.snippet(origin.span), bad.describe())).into()
            }
            Cause::Past(limit) => NoAnswer::refusal(located(limit.describe())),
        }
    }
}
