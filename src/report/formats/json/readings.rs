//! Readings and their graded values as JSON.

use super::values::{CellJson, Object, is_false};
use engine::base::problem::Place;
use engine::grade::{Counts, Grade};
use engine::number::Number;
use engine::schema::Cell;
use project::check::{ListedReading, ListedValue};
use readings::Evidence;
use serde::Serialize;

#[derive(Serialize)]
pub struct PlaceJson {
    set: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    line: Option<u64>,
}

impl PlaceJson {
    pub fn new(place: &Place) -> Self {
        Self { set: place.file.clone(), sheet: place.sheet.clone(), line: place.line }
    }
}

#[derive(Serialize)]
pub struct ReadingJson {
    #[serde(flatten)]
    place: PlaceJson,
    id: Option<String>,
    grade: &'static str,
    evidence: Evidence,
    inputs: CellJson,
    outputs: Object<ValueJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<HiddenJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disputed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    times: Option<u64>,
    #[serde(rename = "try", skip_serializing_if = "Option::is_none")]
    later_try: Option<u32>,
}

#[derive(Serialize)]
struct HiddenJson {
    name: String,
    value: CellJson,
}

impl ReadingJson {
    pub fn new(listed: &ListedReading) -> Self {
        let remarks = listed.remarks.clone();
        let hidden = listed
            .hidden
            .iter()
            .map(|(name, cell)| HiddenJson { name: name.clone(), value: CellJson::of(cell) });
        Self {
            place: PlaceJson::new(&listed.place),
            id: remarks.id,
            grade: listed.grade.name(),
            evidence: listed.evidence,
            inputs: CellJson::record(&listed.inputs),
            outputs: listed.values.iter().map(|value| (&value.name, ValueJson::new(value))).collect(),
            hidden: hidden.collect(),
            disputed: remarks.disputed,
            note: remarks.note,
            by: remarks.by,
            link: remarks.link,
            times: remarks.times,
            later_try: remarks.later_try,
        }
    }
}

/// One output of one reading, under one version.
#[derive(Serialize)]
pub struct ValueJson {
    #[serde(flatten)]
    observed: ObservedJson,
    #[serde(flatten)]
    grade: GradeJson,
    #[serde(skip_serializing_if = "is_false")]
    unchanged: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<CellJson>,
    #[serde(flatten)]
    possible: Option<PossibleValuesJson>,
}

impl ValueJson {
    pub fn new(value: &ListedValue) -> Self {
        let if_missed = |size: &Option<Number>| {
            if value.grade.is_miss() { size.as_ref().map(CellJson::number) } else { None }
        };
        Self {
            observed: ObservedJson::new(&value.observed),
            grade: GradeJson::new(value.predicted.as_ref(), value.grade),
            unchanged: value.grade == Grade::Unchanged,
            error: value.error.clone(),
            difference: if_missed(&value.difference),
            percent: if_missed(&value.percent),
            possible: value.spread.as_ref().map(|spread| PossibleValuesJson::new(spread.count, value.ends())),
        }
    }
}

/// A value seen. For a bound such as `>=212`, `observed` is null, and `min` and `max` give the ends that it has.
#[derive(Serialize)]
pub struct ObservedJson {
    observed: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<CellJson>,
}

impl ObservedJson {
    pub fn new(observed: &Cell) -> Self {
        match observed {
            Cell::Between(low, high) => Self {
                observed: None,
                min: low.as_ref().map(CellJson::number),
                max: high.as_ref().map(CellJson::number),
            },
            _ => Self { observed: Some(CellJson::of(observed)), min: None, max: None },
        }
    }
}

/// A prediction and its grade.
#[derive(Serialize)]
pub struct GradeJson {
    predicted: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fraction: Option<String>,
    grade: &'static str,
}

impl GradeJson {
    pub fn new(predicted: Option<&Cell>, grade: Grade) -> Self {
        Self {
            predicted: predicted.map(CellJson::of),
            fraction: predicted.and_then(|cell| cell.number()?.to_fraction()),
            grade: grade.name(),
        }
    }
}

/// How many values a formula's draws allowed. Where they are numbers, it has the least and the most too.
#[derive(Serialize)]
pub struct PossibleValuesJson {
    outcomes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_outcome: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    most_outcome: Option<CellJson>,
}

impl PossibleValuesJson {
    pub fn new(count: u64, ends: Option<[&Number; 2]>) -> Self {
        Self {
            outcomes: count,
            least_outcome: ends.map(|[least, _]| CellJson::number(least)),
            most_outcome: ends.map(|[_, most]| CellJson::number(most)),
        }
    }
}

/// `by_evidence` is in the order of `Evidence::ALL`.
pub fn counts_by_evidence(by_evidence: &[Counts; 3]) -> Object<Counts> {
    Evidence::ALL.iter().zip(by_evidence).map(|(evidence, counts)| (evidence.name(), *counts)).collect()
}
