//! What `diagnose` prints as JSON.

use super::{clues, conditions};
use crate::formats::diff;
use crate::formats::json::{
    CellJson, Float, GroupJson, JsonDocument, OddsJson, PlaceJson, ProblemsJson, ReadingJson,
};
use crate::phrases::features::{self, FeatureJson};
use engine::base::problem::Problems;
use engine::grade::Counts;
use project::check::ListedReading;
use research::diagnose::{Claim, Correction, Diagnosis, DrawCounts, Outlier, Overview, Unseen};
use serde::Serialize;

pub fn to_json<'a>(diagnosis: &'a Diagnosis, problems: &'a Problems) -> JsonDocument<'a> {
    let repeats = &diagnosis.repeats;
    let conditions = diagnosis.separators.iter().map(|separator| ConditionJson {
        condition: conditions::in_words(&separator.condition),
        inside: SideJson::new(separator.inside),
        outside: SideJson::new(separator.outside),
    });
    JsonDocument::new(DiagnosisJson {
        problems: ProblemsJson::new(problems),
        counts: diagnosis.counts,
        missed: diagnosis.miss_count,
        readings: diagnosis.misses.iter().map(|(listed, edits)| MissJson::new(listed, edits)).collect(),
        duplicates: repeats
            .duplicates
            .iter()
            .map(|group| group.iter().map(PlaceJson::new).collect())
            .collect(),
        contradictions: repeats
            .contradictions
            .iter()
            .map(|group| group.iter().map(ClaimJson::new).collect())
            .collect(),
        patterns: [clues::patterns(diagnosis), clues::random_patterns(diagnosis)].concat(),
        looks_random: diagnosis.randomness.iter().map(|randomness| randomness.output.as_str()).collect(),
        odds: OddsJson::list(&diagnosis.odds),
        unknowns: GroupJson::list(&diagnosis.unknowns),
        outliers: diagnosis.outliers.iter().map(OutlierJson::new).collect(),
        draws: diagnosis.draw_counts.iter().map(DrawJson::new).collect(),
        unseen: diagnosis.unseen.iter().map(UnseenJson::new).collect(),
        conditions: conditions.collect(),
        overview: diagnosis.overview.as_ref().map(OverviewJson::new),
        unexercised: diagnosis.unexercised.as_deref().map(features::to_json),
    })
}

#[derive(Serialize)]
struct DiagnosisJson<'a> {
    #[serde(flatten)]
    problems: ProblemsJson<'a>,
    counts: Counts,
    missed: usize,
    readings: Vec<MissJson<'a>>,
    duplicates: Vec<Vec<PlaceJson>>,
    contradictions: Vec<Vec<ClaimJson>>,
    patterns: Vec<String>,
    looks_random: Vec<&'a str>,
    odds: Vec<OddsJson<'a>>,
    unknowns: Vec<GroupJson>,
    outliers: Vec<OutlierJson>,
    draws: Vec<DrawJson<'a>>,
    unseen: Vec<UnseenJson<'a>>,
    conditions: Vec<ConditionJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overview: Option<OverviewJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unexercised: Option<Vec<FeatureJson<'a>>>,
}

#[derive(Serialize)]
struct MissJson<'a> {
    #[serde(flatten)]
    reading: ReadingJson,
    edits: Vec<EditJson<'a>>,
}

#[derive(Serialize)]
struct EditJson<'a> {
    name: &'a str,
    from: CellJson,
    to: CellJson,
    why: String,
    other_values: usize,
}

impl<'a> MissJson<'a> {
    fn new(listed: &ListedReading, edits: &'a [Correction]) -> Self {
        let edits = edits.iter().map(|edit| EditJson {
            name: &edit.name,
            from: CellJson::of(&edit.from),
            to: CellJson::of(&edit.to),
            why: clues::why_mistyped(&edit.reason),
            other_values: edit.other_values,
        });
        Self { reading: ReadingJson::new(listed), edits: edits.collect() }
    }
}

/// One of several readings with the same inputs, and what it saw.
#[derive(Serialize)]
struct ClaimJson {
    #[serde(flatten)]
    place: PlaceJson,
    seen: String,
}

impl ClaimJson {
    fn new((place, seen): &Claim) -> Self {
        Self { place: PlaceJson::new(place), seen: clues::values_seen(seen) }
    }
}

#[derive(Serialize)]
struct OutlierJson {
    #[serde(flatten)]
    place: PlaceJson,
    alone: Vec<GroupJson>,
    summary: String,
}

impl OutlierJson {
    fn new(outlier: &Outlier) -> Self {
        Self {
            place: PlaceJson::new(&outlier.place),
            alone: GroupJson::list(&outlier.alone),
            summary: clues::outlier(outlier),
        }
    }
}

#[derive(Serialize)]
struct DrawJson<'a> {
    draw: &'a str,
    #[serde(rename = "in")]
    owner: Option<&'a str>,
    counts: Vec<DrawnValueJson>,
}

#[derive(Serialize)]
struct DrawnValueJson {
    value: CellJson,
    seen: Float,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Float>,
}

impl<'a> DrawJson<'a> {
    fn new(draw: &'a DrawCounts) -> Self {
        let counts = draw.counts.iter().map(|(value, [seen, expected])| DrawnValueJson {
            value: CellJson::of(value),
            seen: Float(*seen),
            expected: draw.is_random.then_some(Float(*expected)),
        });
        Self { draw: &draw.text, owner: draw.owner.as_deref(), counts: counts.collect() }
    }
}

#[derive(Serialize)]
struct UnseenJson<'a> {
    output: &'a str,
    from: Float,
    to: Float,
}

impl<'a> UnseenJson<'a> {
    fn new(unseen: &'a Unseen) -> Self {
        let [from, to] = unseen.span.map(Float);
        Self { output: &unseen.output, from, to }
    }
}

#[derive(Serialize)]
struct ConditionJson {
    condition: String,
    inside: SideJson,
    outside: SideJson,
}

/// The readings on one side of a condition.
#[derive(Serialize)]
struct SideJson {
    missed: usize,
    exact: usize,
}

impl SideJson {
    fn new([missed, exact]: [usize; 2]) -> Self {
        Self { missed, exact }
    }
}

#[derive(Serialize)]
struct OverviewJson<'a> {
    patterns: Vec<String>,
    ignored_inputs: Vec<&'a str>,
    constant_inputs: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl<'a> OverviewJson<'a> {
    fn new(overview: &'a Overview) -> Self {
        Self {
            patterns: clues::overview(overview),
            ignored_inputs: overview.ignored.iter().map(|(_, input, _)| input.as_str()).collect(),
            constant_inputs: &overview.constant_inputs,
            diff: overview.edit.as_ref().map(|edit| diff::lines(&edit.before, &edit.after).join("\n")),
        }
    }
}
