//! What `fit` prints as JSON.

use super::changes::{self, RegradedValue};
use super::constants;
use crate::formats::json::{
    CellJson, Float, JsonDocument, Object, OddsJson, PlaceJson, ProblemsJson, ValueJson,
};
use engine::base::problem::Problems;
use engine::grade::Counts;
use engine::number::Number;
use research::compare::Fate;
use research::fit::{Alteration, BeforeAndAfter, Constant, Fit};
use serde::Serialize;

/// The number of candidates is a float, which has no more significant digits than this to trust.
const CANDIDATE_DIGITS: i64 = 15;

pub fn to_json<'a>(fit: &'a Fit, saved: &'a [String], problems: &'a Problems) -> JsonDocument<'a> {
    let held_out = &fit.grades.held_out;
    let regraded =
        |fate: Fate| changes::regraded_values(fit, fate).into_iter().map(RegradedJson::new).collect();
    JsonDocument::new(FitJson {
        problems: ProblemsJson::new(problems),
        suite: fit.suite.as_deref(),
        version: &fit.version,
        candidates: Number::from_f64_exactly(fit.space)
            .map(|count| CellJson::number(&count.significant(CANDIDATE_DIGITS))),
        tried: fit.tried,
        budget: fit.budget,
        complete: fit.is_complete,
        by_error_size: fit.is_by_error_size,
        interrupted: fit.was_interrupted,
        sample: fit.sample,
        searched: GradesJson::new(&fit.grades.searched),
        holdout: (held_out.readings > 0).then(|| GradesJson::new(held_out)),
        odds: OddsJson::list(&fit.grades.odds),
        changes: fit.alterations.iter().map(AlterationJson::new).collect(),
        diff: diff(fit),
        fixed: regraded(Fate::Fixed),
        broken: regraded(Fate::Broken),
        constants: fit.constants.iter().map(ConstantJson::new).collect(),
        tie_count: fit.tie_count,
        ties: fit
            .ties
            .iter()
            .map(|settings| {
                settings.iter().map(|setting| (setting.name.clone(), setting.value.clone())).collect()
            })
            .collect(),
        saved,
    })
}

fn diff(fit: &Fit) -> String {
    let mut lines = Vec::new();
    for hunk in &fit.hunks {
        lines.push(hunk.place.to_string());
        lines.extend(changes::diff_lines(hunk));
    }
    lines.join("\n")
}

#[derive(Serialize)]
struct FitJson<'a> {
    #[serde(flatten)]
    problems: ProblemsJson<'a>,
    suite: Option<&'a str>,
    version: &'a str,
    candidates: Option<CellJson>,
    tried: u64,
    budget: u64,
    complete: bool,
    by_error_size: bool,
    interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<usize>,
    #[serde(flatten)]
    searched: GradesJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    holdout: Option<GradesJson>,
    odds: Vec<OddsJson<'a>>,
    changes: Vec<AlterationJson<'a>>,
    diff: String,
    fixed: Vec<RegradedJson<'a>>,
    broken: Vec<RegradedJson<'a>>,
    constants: Vec<ConstantJson<'a>>,
    tie_count: u64,
    ties: Vec<Object<String>>,
    saved: &'a [String],
}

#[derive(Serialize)]
struct GradesJson {
    readings: usize,
    before: Counts,
    after: Counts,
    surprise_before: Float,
    surprise: Float,
}

impl GradesJson {
    fn new(grades: &BeforeAndAfter) -> Self {
        let [surprise_before, surprise] = grades.surprise.map(Float);
        Self {
            readings: grades.readings,
            before: grades.before,
            after: grades.after,
            surprise_before,
            surprise,
        }
    }
}

#[derive(Serialize)]
struct AlterationJson<'a> {
    name: &'a str,
    from: &'a str,
    to: &'a str,
    readings: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bits: Option<Float>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl<'a> AlterationJson<'a> {
    fn new(alteration: &'a Alteration) -> Self {
        Self {
            name: &alteration.name,
            from: &alteration.from,
            to: &alteration.to,
            readings: alteration.support.map(|support| support.readings),
            bits: alteration.support.and_then(|support| support.bits).map(Float),
            warning: changes::warning(alteration),
        }
    }
}

#[derive(Serialize)]
struct RegradedJson<'a> {
    #[serde(flatten)]
    place: PlaceJson,
    id: Option<&'a str>,
    output: &'a str,
    old: ValueJson,
    new: ValueJson,
}

impl<'a> RegradedJson<'a> {
    fn new(RegradedValue { reading, old, new }: RegradedValue<'a>) -> Self {
        Self {
            place: PlaceJson::new(&reading.place),
            id: reading.remarks.id.as_deref(),
            output: &new.name,
            old: ValueJson::new(old),
            new: ValueJson::new(new),
        }
    }
}

#[derive(Serialize)]
struct ConstantJson<'a> {
    name: &'a str,
    value: CellJson,
    constrained: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    misfit: Option<String>,
    allowed: Option<RangeJson>,
    simplest: Option<String>,
    other_values: usize,
    jointly: Option<RangeJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    only_misses: Option<u64>,
    summary: String,
}

impl<'a> ConstantJson<'a> {
    fn new(constant: &'a Constant) -> Self {
        Self {
            name: &constant.name,
            value: CellJson::number(&constant.value),
            constrained: constant.is_constrained,
            misfit: constant.misfit.as_ref().map(constants::misfit_reason),
            allowed: constant.allowed.as_ref().map(RangeJson::new),
            simplest: constant.simplest().map(|simplest| simplest.to_big().to_string()),
            other_values: constant.elsewhere,
            jointly: constant.jointly.as_ref().map(RangeJson::new),
            only_misses: constant.only_misses,
            summary: constants::allowed_values(constant),
        }
    }
}

#[derive(Serialize)]
struct RangeJson {
    min: CellJson,
    max: CellJson,
}

impl RangeJson {
    fn new((low, high): &(Number, Number)) -> Self {
        Self { min: CellJson::number(low), max: CellJson::number(high) }
    }
}
