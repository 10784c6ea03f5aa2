//! What `suggest` prints as JSON.

use crate::formats::json::{CellJson, Float, GroupJson, JsonDocument, OutputsJson, ProblemsJson};
use crate::phrases::features::{self, FeatureJson};
use crate::phrases::predictions::named_inputs;
use engine::base::problem::Problems;
use engine::schema::{Field, Schema};
use research::suggest::{Suggestion, Suggestions};
use serde::Serialize;
use std::collections::BTreeSet;

pub fn to_json<'a>(schema: &Schema, found: &'a Suggestions, problems: &'a Problems) -> JsonDocument<'a> {
    JsonDocument::new(SuggestionsJson {
        problems: ProblemsJson::new(problems),
        tried: found.tried,
        tried_all: found.tried_all,
        readings: found
            .readings
            .iter()
            .map(|reading| SuggestionJson::new(schema, &found.versions, reading))
            .collect(),
        inseparable: inseparable_pairs(found),
        unreached: features::to_json(&found.unreached),
    })
}

/// Each pair of versions that nothing tells apart, sorted by the later one and then by the earlier one.
fn inseparable_pairs(found: &Suggestions) -> Vec<[&str; 2]> {
    let mut pairs = BTreeSet::new();
    for group in &found.inseparable {
        for &later in group {
            pairs.extend(group.iter().filter(|earlier| **earlier < later).map(|earlier| (later, *earlier)));
        }
    }
    let name = |version: usize| found.versions[version].as_str();
    pairs.into_iter().map(|(later, earlier)| [name(earlier), name(later)]).collect()
}

#[derive(Serialize)]
struct SuggestionsJson<'a> {
    #[serde(flatten)]
    problems: ProblemsJson<'a>,
    tried: u64,
    tried_all: bool,
    readings: Vec<SuggestionJson<'a>>,
    inseparable: Vec<[&'a str; 2]>,
    unreached: Vec<FeatureJson<'a>>,
}

#[derive(Serialize)]
struct SuggestionJson<'a> {
    inputs: CellJson,
    predictions: Vec<PredictionJson<'a>>,
    exercises: Vec<FeatureJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tries: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    narrows: Option<NarrowingJson>,
}

#[derive(Serialize)]
struct PredictionJson<'a> {
    version: &'a str,
    #[serde(flatten)]
    outputs: OutputsJson,
}

#[derive(Serialize)]
struct NarrowingJson {
    #[serde(flatten)]
    group: GroupJson,
    expected_left: Float,
    assumes: CellJson,
}

impl<'a> SuggestionJson<'a> {
    fn new(schema: &Schema, versions: &'a [String], reading: &'a Suggestion) -> Self {
        let fields: Vec<&Field> = schema.outputs.iter().map(|output| &output.field).collect();
        let predictions = versions.iter().zip(&reading.predictions).map(|(version, outputs)| {
            PredictionJson { version, outputs: OutputsJson::new(&fields, outputs) }
        });
        let narrows = reading.narrows.as_ref().map(|narrowing| NarrowingJson {
            group: GroupJson::new(&narrowing.group),
            expected_left: Float(narrowing.combinations_left),
            assumes: CellJson::record(&narrowing.assumed),
        });
        Self {
            inputs: CellJson::record(&named_inputs(schema, &reading.inputs)),
            predictions: predictions.collect(),
            exercises: features::to_json(&reading.reaches),
            tries: reading.tries,
            narrows,
        }
    }
}
