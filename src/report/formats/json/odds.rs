//! What the readings say of a formula's odds and unknowns, as JSON.

use super::values::{CellJson, Float, Object, is_zero};
use crate::phrases;
use engine::number::Number;
use engine::odds::Odds;
use engine::unknowns::Group;
use serde::Serialize;

#[derive(Serialize)]
pub struct OddsJson<'a> {
    output: &'a str,
    p: Option<Float>,
    verdict: &'static str,
    tries: Option<CellJson>,
    left_out: u64,
    misses: Option<CellJson>,
    summary: String,
}

impl<'a> OddsJson<'a> {
    pub fn list(odds_by_output: &'a [Odds]) -> Vec<Self> {
        odds_by_output.iter().map(Self::new).collect()
    }

    fn new(odds: &'a Odds) -> Self {
        // These counts are held as floats, but are written with no `.0`.
        let count = |count: f64| Number::from_f64_exactly(count).as_ref().map(CellJson::number);
        Self {
            output: &odds.output,
            p: odds.p.map(Float),
            verdict: odds.verdict.name(),
            tries: count(odds.tries.round()),
            left_out: odds.left_out,
            misses: count(odds.misses),
            summary: phrases::odds::details(odds),
        }
    }
}

/// The values that one group of readings allows for its unknowns.
#[derive(Serialize)]
pub struct GroupJson {
    key: CellJson,
    combinations: u64,
    values: Object<Vec<CellJson>>,
    #[serde(skip_serializing_if = "is_zero")]
    misses: u64,
}

impl GroupJson {
    pub fn list(groups: &[Group]) -> Vec<Self> {
        groups.iter().map(Self::new).collect()
    }

    pub fn new(group: &Group) -> Self {
        let values = group
            .allowed()
            .into_iter()
            .map(|allowed| (&allowed.unknown.name, allowed.cells().map(CellJson).collect()));
        Self {
            key: CellJson::record(&group.key),
            combinations: group.combinations(),
            values: values.collect(),
            misses: group.misses,
        }
    }
}
