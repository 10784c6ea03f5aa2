//! What `solve` prints.

use crate::calc::{AnswerJson, AnswerTable, not_applicable};
use crate::formats::json::{CellJson, JsonDocument, Object};
use crate::formats::terminal::{DIM, Screen};
use crate::phrases::unknowns::step_suffix;
use engine::base::wording::{counted, joined, listed};
use engine::schema::Choices;
use project::calculator::{Answer, Calculator, Region};
use serde::Serialize;
use std::io;

/// What `solve` found under one version.
pub struct Solution<'a> {
    pub calculator: &'a Calculator<'a>,
    pub regions: Vec<Region>,
    /// How many combinations meet the condition.
    pub found: u64,
    /// How many combinations `applies` left out.
    pub not_applicable: u64,
    /// With `--show`, the first solutions or all of them.
    pub shown: Vec<Answer>,
}

/// The ranged inputs, each with its name and choices.
pub type Ranges<'a> = &'a [(&'a str, Choices)];

pub fn table(screen: &mut Screen, solutions: &[Solution], ranges: Ranges, limit: usize) -> io::Result<()> {
    for solution in solutions {
        let calculator = solution.calculator;
        if solutions.len() > 1 {
            screen.heading(&calculator.version.name)?;
        }
        show_regions(screen, &solution.regions, ranges, limit)?;
        show_answers(screen, solution)?;
        if let Some(sentence) = not_applicable(calculator, solution.not_applicable) {
            screen.text(DIM, 0, &sentence)?;
        }
        if solution.found == 0 && solution.not_applicable < calculator.count {
            screen.say(&no_solution(calculator, ranges))?;
        }
    }
    Ok(())
}

/// A line for each region: `STR 120..130  with  DEF 30, 35`.
fn show_regions(screen: &mut Screen, regions: &[Region], ranges: Ranges, limit: usize) -> io::Result<()> {
    for region in regions.iter().take(limit) {
        let inputs = ranges.iter().zip(region).map(|((name, choices), runs)| {
            let values = runs.iter().map(|(first, last)| values_between(choices, *first, *last));
            format!("{name} {}", joined(values, ", "))
        });
        screen.say(&joined(inputs, "  with  "))?;
    }
    if regions.len() > limit {
        let more = counted(regions.len() - limit, "more line");
        screen.text(DIM, 0, &format!("… and {more}. Add --format csv to list every combination."))?;
    }
    Ok(())
}

/// The choices from one index to another: `10..50 step 5`, or `Scratch, Shred`.
fn values_between(choices: &Choices, first: u64, last: u64) -> String {
    match choices {
        Choices::Steps(steps) if first < last => {
            format!("{}..{}{}", steps.nth(first), steps.nth(last), step_suffix(&steps.step))
        }
        _ => joined((first..=last).map(|index| choices.nth(index)), ", "),
    }
}

fn show_answers(screen: &mut Screen, solution: &Solution) -> io::Result<()> {
    if solution.shown.is_empty() {
        return Ok(());
    }
    let mut table = AnswerTable::default();
    for answer in &solution.shown {
        table.add(solution.calculator, answer);
    }
    screen.gap()?;
    table.show(screen, solution.calculator)?;
    let more = solution.found - solution.shown.len() as u64;
    if more > 0 {
        screen.text(
            DIM,
            0,
            &format!("… and {}. Add --format csv to list them all.", counted(more, "more solution")),
        )?;
    }
    Ok(())
}

fn no_solution(calculator: &Calculator, ranges: Ranges) -> String {
    let tried = ranges
        .iter()
        .map(|(name, choices)| format!("{name} {}", values_between(choices, 0, choices.count() - 1)));
    let mut sentence = format!("No solution was found. Tried {}.", listed(tried, "with"));
    if calculator.demands_every_draw() {
        sentence +=
            " The condition had to be true for every random result. Add --possible if one result is enough.";
    }
    sentence
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    version: &'a str,
    tried: u64,
    found: u64,
    not_applicable: u64,
    solutions: Vec<Object<InputValuesJson>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown: Vec<AnswerJson<'a>>,
}

/// The values that one input takes in a region.
#[derive(Serialize)]
#[serde(untagged)]
enum InputValuesJson {
    Ranges(Vec<RangeJson>),
    List(Vec<CellJson>),
}

#[derive(Serialize)]
struct RangeJson {
    from: CellJson,
    to: CellJson,
}

pub fn to_json<'a>(solutions: &'a [Solution], ranges: Ranges) -> JsonDocument<'a> {
    let results = solutions.iter().map(|solution| SolutionJson {
        version: &solution.calculator.version.name,
        tried: solution.calculator.count,
        found: solution.found,
        not_applicable: solution.not_applicable,
        solutions: solution.regions.iter().map(|region| region_json(region, ranges)).collect(),
        shown: solution.shown.iter().map(|answer| AnswerJson::new(solution.calculator, answer)).collect(),
    });
    JsonDocument::of_results(results.collect())
}

fn region_json(region: &Region, ranges: Ranges) -> Object<InputValuesJson> {
    ranges
        .iter()
        .zip(region)
        .map(|((name, choices), runs)| (*name, input_values_json(choices, runs)))
        .collect()
}

/// Each run has the first and the last index of some choices in a row.
fn input_values_json(choices: &Choices, runs: &[(u64, u64)]) -> InputValuesJson {
    let value = |index: u64| CellJson(choices.nth(index));
    if matches!(choices, Choices::Steps(_)) {
        let ranges = runs.iter().map(|(first, last)| RangeJson { from: value(*first), to: value(*last) });
        InputValuesJson::Ranges(ranges.collect())
    } else {
        InputValuesJson::List(runs.iter().flat_map(|(first, last)| *first..=*last).map(value).collect())
    }
}
