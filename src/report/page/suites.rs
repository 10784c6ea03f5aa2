//! What the page holds of each suite: its columns, its versions and the code of their calculators.

use super::privacy::public_odds;
use super::readings::{Readings, readings};
use super::unknowns::{describe_unknowns, solved_lookups};
use crate::phrases::{odds, unknowns};
use engine::base::escape::script_json;
use engine::base::wording::{joined, listed, quoted};
use engine::formula::{Formula, Program};
use engine::odds::Odds;
use engine::schema::{Output, Schema};
use export::{input_json, plain_field_json, version_code};
use indexmap::IndexSet;
use project::check::{Report, SuiteReport, VersionReport};
use project::plan::{Published, ReadySuite};
use project::versions::{Implementation, ReadyVersion};
use readings::personal::ADDRESS;
use serde_json::{Value, json};

/// Together with the scripts, these keep the page under 5 MB.
const MOST_READING_BYTES: usize = 3_000_000;
const MOST_CALCULATOR_BYTES: usize = 1_000_000;
const GROUPS_SHOWN: usize = 200;

/// Is filled in a suite at a time, and keeps count of the page's room.
#[derive(Default)]
pub struct Suites {
    /// Each is a `Suite` of `view/model.js`.
    pub data: Vec<Value>,
    /// The JavaScript of each version that has a calculator.
    pub calculators: Vec<String>,
    /// For each suite, a sentence that names the columns that the page shows.
    pub published_columns: Vec<String>,
    calculator_bytes: usize,
    reading_bytes: usize,
}

/// What all the versions of one suite share.
struct SuiteContext<'a> {
    suite: &'a ReadySuite,
    published: &'a Published,
    /// No version can have a calculator if there was no room for the lookup tables of the suite's inputs.
    has_lookups: bool,
}

impl Suites {
    pub fn add(&mut self, suite: &ReadySuite, suite_report: &SuiteReport, report: &Report) {
        let schema = suite.schema();
        let published = Published::of(suite);
        let results: Vec<&VersionReport> = report.results_of(suite_report.name.as_deref()).collect();

        let mut inputs = inputs_with_lookups(suite, &published, &results);
        let has_lookups = self.take_calculator_room(script_json(&inputs).len());
        if !has_lookups {
            inputs = published.inputs.iter().map(|input| plain_field_json(&schema.inputs[*input])).collect();
        }
        let outputs: Vec<Value> =
            schema.outputs.iter().map(|output| output_json(schema, output, &published)).collect();

        let context = SuiteContext { suite, published: &published, has_lookups };
        let mut versions = Vec::new();
        for version in &suite.versions {
            let result = results.iter().copied().find(|result| result.version == version.name);
            versions.push(self.add_version(&context, version, result));
        }

        // The suites that are left share the room that is left equally.
        let share = (MOST_READING_BYTES - self.reading_bytes) / (report.suites.len() - self.data.len());
        let mut room = share;
        let readings = readings(suite, &published, suite_report, &mut room);
        self.reading_bytes += share - room;

        self.published_columns.push(published_sentence(suite, &published, &readings));
        self.data.push(json!({
            "name": suite_report.name.clone().unwrap_or_else(|| joined(schema.output_names(), "-")),
            "title": suite_report.title,
            "inProject": suite.in_project,
            "firstSet": suite.sets.first().map_or("", |set| file_name(&set.name)),
            "inputs": inputs,
            "outputs": outputs,
            "times": schema.times.as_ref().map(|times| &times.column),
            "versions": versions,
            "readings": readings.listed,
            "sample": readings.sample_note,
        }));
    }

    /// Adds the version's calculator if it can, and returns a `PageVersion` of `view/model.js`.
    fn add_version(
        &mut self,
        context: &SuiteContext,
        version: &ReadyVersion,
        result: Option<&VersionReport>,
    ) -> Value {
        let suite = context.suite;
        let mut files = formula_files(version);
        let mut lookups = solved_lookups(suite, result);
        let data_bytes = script_json(&files).len() + script_json(&lookups).len();
        let calculator = self.add_calculator(context, version, data_bytes);
        if calculator.is_err() {
            files.clear();
            lookups.clear();
        }
        let mut odds = Vec::new();
        let mut unknowns = Vec::new();
        if let Some(result) = result {
            odds.extend(result.odds.iter().map(|odds| odds_json(result, odds, context.published)));
            unknowns = unknowns::sentences(&result.unknowns, GROUPS_SHOWN);
        }
        json!({
            "name": version.name,
            "current": version.is_current,
            "precedence": suite.precedence(version).min(suite.versions.len()),
            "calculator": calculator.as_ref().ok(),
            "why": calculator.as_ref().err(),
            "applies": version.applies.as_ref().map(|applies| applies.text()),
            "files": files,
            "lookups": lookups,
            "odds": odds,
            "unknowns": unknowns,
        })
    }

    /// Returns the calculator's index, or why the version has none. `data_bytes` is the size of what comes with it.
    fn add_calculator(
        &mut self,
        context: &SuiteContext,
        version: &ReadyVersion,
        data_bytes: usize,
    ) -> Result<usize, String> {
        let code = calculator_code(context.suite, version)?;
        if ADDRESS.is_match(&code) {
            return Err("it contains an e-mail address, which the page does not publish".to_owned());
        }
        if !context.has_lookups || !self.take_calculator_room(code.len() + data_bytes) {
            return Err("it is too large for this page".to_owned());
        }
        self.calculators.push(code);
        Ok(self.calculators.len() - 1)
    }

    /// Returns whether there was room.
    fn take_calculator_room(&mut self, bytes: usize) -> bool {
        let has_room = self.calculator_bytes + bytes <= MOST_CALCULATOR_BYTES;
        if has_room {
            self.calculator_bytes += bytes;
        }
        has_room
    }
}

/// The published inputs, each with its lookup table if it has one.
fn inputs_with_lookups(suite: &ReadySuite, published: &Published, results: &[&VersionReport]) -> Vec<Value> {
    let mut inputs: Vec<Value> =
        (0..suite.schema().inputs.len()).map(|input| input_json(suite, input)).collect();
    // The boxes of unknowns show what a current version solved, or else the first version that solved any.
    let with_unknowns = results.iter().copied().filter(|result| !result.unknowns.is_empty());
    describe_unknowns(&mut inputs, suite, with_unknowns.min_by_key(|result| !result.is_current));
    published.inputs.iter().map(|input| inputs[*input].take()).collect()
}

fn output_json(schema: &Schema, output: &Output, published: &Published) -> Value {
    let baseline = output.baseline.map(|input| &schema.inputs[input].name).filter(|name| published.has(name));
    json!({ "field": plain_field_json(&output.field), "tolerance": output.tolerance.to_string(), "baseline": baseline })
}

fn odds_json(result: &VersionReport, odds: &Odds, published: &Published) -> Value {
    json!({
        "verdict": odds.verdict.name(),
        "sentence": odds::details_in_check(result, &public_odds(odds, published)),
        "shares": odds.gap.as_ref().map(|gap| [gap.seen, gap.predicted]),
    })
}

/// A `Conditional` of the runtime, or why the version cannot be one.
fn calculator_code(suite: &ReadySuite, version: &ReadyVersion) -> Result<String, String> {
    let Implementation::Formula(compiled) = &version.implementation else {
        return Err("it is written in Lua or is another program, which a web page cannot run".to_owned());
    };
    let applies = match &version.applies {
        Some(condition) => program_code(condition.program(), &[Formula::CONDITION])?,
        None => "undefined".to_owned(),
    };
    let outputs: Vec<&str> = suite.schema().output_names().collect();
    Ok(format!("{{ version: {}, applies: {applies} }}", program_code(&compiled.program, &outputs)?))
}

fn program_code(program: &Program, outputs: &[&str]) -> Result<String, String> {
    version_code(&program.tree, outputs).map_err(|problems| problems.to_string())
}

/// The name and the text of the version's file, and of each file that it extends.
fn formula_files(version: &ReadyVersion) -> Vec<[&str; 2]> {
    let parts = version.compiled().into_iter().flat_map(|compiled| &compiled.program.tree.formula.files);
    parts.map(|part| [file_name(&part.source.name), part.source.text.trim()]).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn published_sentence(suite: &ReadySuite, published: &Published, readings: &Readings) -> String {
    let schema = suite.schema();
    let inputs = published.inputs.iter().map(|input| &schema.inputs[*input]);
    let mut columns: IndexSet<&String> = IndexSet::new();
    columns.extend(&schema.id);
    columns.extend(inputs.filter(|input| !input.role.is_derived()).map(|input| &input.name));
    columns.extend(schema.outputs.iter().map(|output| &output.field.name));
    columns.extend(schema.times.iter().map(|times| &times.column));
    columns.extend(&readings.other_columns);
    let of_suite = suite.name().map(|name| format!(" of {name}")).unwrap_or_default();
    let columns = listed(columns.into_iter().map(|name| quoted(name)), "and");
    format!("The page publishes these columns{of_suite}: {columns}.")
}
