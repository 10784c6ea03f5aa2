//! What the page holds of each suite: its columns, its versions and the code of their calculators.

use super::privacy::public_odds;
use super::readings::{Readings, readings};
use super::unknowns::{describe_unknowns, solved_lookups};
use crate::{phrases, unknowns};
use engine::base::escape::script_json;
use engine::base::wording::{joined, listed, quoted};
use engine::formula::Program;
use engine::odds::Odds;
use export::{field_json, plain_field_json, version_code};
use project::check::{Report, SuiteReport, VersionReport};
use project::plan::{Published, Subject};
use project::versions::{Engine, ReadyVersion};
use readings::personal::ADDRESS;
use serde_json::{Value, json};

/// Together with the scripts these keep the page under 5 MB.
const READING_BYTES: usize = 3_000_000;
const CALCULATOR_BYTES: usize = 1_000_000;
const GROUPS_SHOWN: usize = 200;

fn code_of(program: &Program, outputs: Vec<&str>) -> Result<String, String> {
    version_code(&program.tree, &outputs, false).map_err(|problems| problems.to_string())
}

fn calculator(subject: &Subject, version: &ReadyVersion) -> Result<String, String> {
    let Engine::Formula(compiled) = &version.engine else {
        return Err("it is written in Lua or is another program, which a web page cannot run".to_owned());
    };
    let applies = version
        .applies
        .as_ref()
        .map(|applies| code_of(applies.program(), vec![engine::formula::Formula::CONDITION]))
        .transpose()?;
    Ok(format!(
        "{{ version: {}, applies: {} }}",
        code_of(&compiled.program, subject.schema().output_names().collect())?,
        applies.as_deref().unwrap_or("undefined")
    ))
}

/// The name and text of its file, and of those that it extends.
fn files_of(version: &ReadyVersion) -> Vec<[&str; 2]> {
    let parts = version.compiled().into_iter().flat_map(|compiled| &compiled.program.tree.formula.parts);
    parts.map(|part| [file_name(&part.source.name), part.source.text.trim()]).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn odds_of(result: &VersionReport, published: &Published) -> Vec<Value> {
    let one = |odds: &Odds| {
        let shares = odds.gap.as_ref().map(|gap| [gap.seen, gap.predicted]);
        json!({ "verdict": odds.verdict.name(), "sentence": phrases::odds_sentence(result, &public_odds(odds, published)), "shares": shares })
    };
    result.odds.iter().map(one).collect()
}

fn published_sentence(subject: &Subject, published: &Published, readings: &Readings) -> String {
    let schema = subject.schema();
    let inputs =
        published.inputs.iter().map(|input| &schema.inputs[*input]).filter(|input| !input.role.is_derived());
    let columns: indexmap::IndexSet<&String> = (schema.id.iter())
        .chain(inputs.map(|input| &input.name))
        .chain(schema.outputs.iter().map(|output| &output.field.name))
        .chain(schema.times.iter().map(|times| &times.column))
        .chain(&readings.other_columns)
        .collect();
    let suite = subject.name().map(|name| format!(" of {name}")).unwrap_or_default();
    format!(
        "The page publishes these columns{suite}: {}.",
        listed(columns.into_iter().map(|name| quoted(name)), "and")
    )
}

/// Filled in a suite at a time, within the page's room.
#[derive(Default)]
pub(super) struct Suites {
    pub data: Vec<Value>,
    pub calculators: Vec<String>,
    /// For each suite, a sentence that names the columns that the page shows.
    pub published: Vec<String>,
    code_bytes: usize,
    reading_bytes: usize,
}

impl Suites {
    /// Whether there was room.
    fn take_room(&mut self, bytes: usize) -> bool {
        let has_room = self.code_bytes + bytes <= CALCULATOR_BYTES;
        if has_room {
            self.code_bytes += bytes;
        }
        has_room
    }

    fn version(
        &mut self,
        subject: &Subject,
        version: &ReadyVersion,
        result: Option<&VersionReport>,
        published: &Published,
        has_lookups: bool,
    ) -> Value {
        let (mut files, mut lookups) = (files_of(version), solved_lookups(subject, result));
        let other_bytes = script_json(&files).len() + script_json(&lookups).len();
        let index = match calculator(subject, version) {
            Ok(code) if ADDRESS.is_match(&code) => Err("it holds an e-mail address".to_owned()),
            Ok(code) if has_lookups && self.take_room(code.len() + other_bytes) => {
                self.calculators.push(code);
                Ok(self.calculators.len() - 1)
            }
            Ok(_) => Err("it is too large for this page".to_owned()),
            Err(cause) => Err(cause),
        };
        if index.is_err() {
            files.clear();
            lookups.clear();
        }
        json!({
            "name": version.name,
            "current": version.current,
            "precedence": subject.precedence(version).min(subject.versions.len()),
            "calculator": index.as_ref().ok(),
            "why": index.as_ref().err(),
            "applies": version.applies.as_ref().map(|applies| applies.text()),
            "files": files,
            "lookups": lookups,
            "odds": result.map(|result| odds_of(result, published)).unwrap_or_default(),
            "unknowns": result.map(|own| unknowns::sentences(&own.unknowns, GROUPS_SHOWN)).unwrap_or_default(),
        })
    }

    pub fn add(&mut self, subject: &Subject, suite: &SuiteReport, report: &Report) {
        let schema = subject.schema();
        let mut inputs: Vec<Value> =
            (0..schema.inputs.len()).map(|input| field_json(subject, input)).collect();
        let results = report.results_of(suite.name.as_deref());
        let solved =
            results.filter(|result| !result.unknowns.is_empty()).min_by_key(|result| !result.current);
        describe_unknowns(&mut inputs, subject, solved);
        let published = Published::of(subject);
        let mut inputs: Vec<Value> = published.inputs.iter().map(|input| inputs[*input].take()).collect();
        let has_lookups = self.take_room(script_json(&inputs).len());
        if !has_lookups {
            inputs = published.inputs.iter().map(|input| plain_field_json(&schema.inputs[*input])).collect();
        }
        let result_of = |version: &ReadyVersion| {
            report.results_of(suite.name.as_deref()).find(|result| result.version == version.name)
        };
        let versions: Vec<Value> = subject
            .versions
            .iter()
            .map(|version| self.version(subject, version, result_of(version), &published, has_lookups))
            .collect();
        let outputs = schema.outputs.iter().map(|output| {
            let baseline =
                output.baseline.map(|input| &schema.inputs[input].name).filter(|name| published.has(name));
            let (field, tolerance) = (plain_field_json(&output.field), output.tolerance.to_string());
            json!({ "field": field, "tolerance": tolerance, "baseline": baseline })
        });
        let share = (READING_BYTES - self.reading_bytes) / (report.suites.len() - self.data.len());
        let mut room = share;
        let readings = readings(subject, &published, suite, &mut room);
        self.published.push(published_sentence(subject, &published, &readings));
        self.reading_bytes += share - room;
        self.data.push(json!({
            "name": suite.name.clone().unwrap_or_else(|| joined(schema.output_names(), "-")),
            "title": suite.title,
            "inProject": subject.in_project,
            "firstSet": subject.sets.first().map_or("", |set| file_name(&set.name)),
            "inputs": inputs,
            "outputs": outputs.collect::<Vec<_>>(),
            "times": schema.times.as_ref().map(|times| &times.column),
            "versions": versions,
            "readings": readings.listed,
            "sample": readings.note,
        }));
    }
}
