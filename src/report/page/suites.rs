//! What the page holds of each suite: its columns, its versions and the code of their calculators.

use super::readings::readings;
use super::unknowns::{describe_unknowns, solved_lookups};
use crate::base::escape::script_json;
use crate::base::wording::joined;
use crate::check::{Report, SuiteReport, VersionReport};
use crate::export::{field_json, plain_field_json, version_code};
use crate::formula::Program;
use crate::odds::Odds;
use crate::plan::Subject;
use crate::report::{phrases, unknowns};
use crate::versions::{Engine, ReadyVersion};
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
        .map(|applies| code_of(applies.program(), vec![crate::formula::Formula::CONDITION]))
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

fn odds_of(result: &VersionReport) -> Vec<Value> {
    let one = |odds: &Odds| {
        let shares = odds.gap.as_ref().map(|gap| [gap.seen, gap.predicted]);
        json!({ "verdict": odds.verdict.name(), "sentence": phrases::odds_sentence(result, odds), "shares": shares })
    };
    result.odds.iter().map(one).collect()
}

/// Filled in a suite at a time, within the page's room.
#[derive(Default)]
pub(super) struct Suites {
    pub data: Vec<Value>,
    pub calculators: Vec<String>,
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
        has_lookups: bool,
    ) -> Value {
        let (mut files, mut lookups) = (files_of(version), solved_lookups(subject, result));
        let other_bytes = script_json(&files).len() + script_json(&lookups).len();
        let index = match calculator(subject, version) {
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
            "odds": result.map(odds_of).unwrap_or_default(),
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
        let has_lookups = self.take_room(script_json(&inputs).len());
        if !has_lookups {
            inputs = schema.inputs.iter().map(plain_field_json).collect();
        }
        let result_of = |version: &ReadyVersion| {
            report.results_of(suite.name.as_deref()).find(|result| result.version == version.name)
        };
        let versions: Vec<Value> = subject
            .versions
            .iter()
            .map(|version| self.version(subject, version, result_of(version), has_lookups))
            .collect();
        let outputs = schema.outputs.iter().map(|output| {
            let baseline = output.baseline.map(|input| &schema.inputs[input].name);
            let (field, tolerance) = (plain_field_json(&output.field), output.tolerance.to_string());
            json!({ "field": field, "tolerance": tolerance, "baseline": baseline })
        });
        let share = (READING_BYTES - self.reading_bytes) / (report.suites.len() - self.data.len());
        let mut room = share;
        let (readings, sample) = readings(subject, suite, &mut room);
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
            "readings": readings,
            "sample": sample,
        }));
    }
}
