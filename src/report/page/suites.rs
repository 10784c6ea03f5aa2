//! What the page holds of each suite: its columns, its versions and the code of their calculators.

use super::formula_tables::FormulaTables;
use super::inputs::describe_input;
use super::look_backs::{LookBackCall, SinceCondition};
use super::new_file::NewFile;
use super::privacy::public_odds;
use super::readings::{Readings, readings};
use super::unknowns::{allowed_with_misses, declarations_json};
use crate::phrases::{odds, unknowns};
use engine::base::escape::script_json;
use engine::base::names::text_code;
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
use readings::summary_words;
use serde_json::{Value, json};

/// Together with the scripts and the tables, these keep the page under 5 MB. The first also covers what the readings
/// allow for unknowns.
const MOST_READING_BYTES: usize = 2_800_000;
const MOST_CALCULATOR_BYTES: usize = 1_000_000;
const GROUPS_SHOWN: usize = 200;

/// Is filled in a suite at a time, and keeps count of the page's room.
#[derive(Default)]
pub struct Suites {
    /// Each is a `Suite` of `view/model.js`.
    pub data: Vec<Value>,
    /// The JavaScript of each version that has a calculator, and of the condition of each `since`.
    pub calculators: Vec<String>,
    /// For each suite, a sentence that names the columns that the page shows.
    pub published_columns: Vec<String>,
    tables: FormulaTables,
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

        let mut inputs: Vec<Value> = published.inputs.iter().map(|input| input_json(suite, *input)).collect();
        let has_lookups = self.take_calculator_room(script_json(&inputs).len());
        if !has_lookups {
            inputs = published.inputs.iter().map(|input| plain_field_json(&schema.inputs[*input])).collect();
        }
        let context = SuiteContext { suite, published: &published, has_lookups };
        for (description, input) in inputs.iter_mut().zip(&published.inputs) {
            describe_input(description, suite, *input);
            if let Some(call) = LookBackCall::of(suite, &schema.inputs[*input].name) {
                self.describe_look_back(description, &context, &call);
            }
        }
        let outputs: Vec<Value> =
            schema.outputs.iter().map(|output| output_json(schema, output, &published)).collect();

        // The suites that are left share the room that is left equally.
        let share = (MOST_READING_BYTES - self.reading_bytes) / (report.suites.len() - self.data.len());
        let mut room = share;
        let mut versions = Vec::new();
        for (version, allowed) in suite.versions.iter().zip(suite.allowed_tables()) {
            let result = results.iter().copied().find(|result| result.version == version.name);
            let mut description = self.add_version(&context, version, result);
            let allowed = allowed_with_misses(schema, &allowed.unwrap_or_default());
            description["allowed"] = if_there_is_room(allowed, &mut room);
            versions.push(description);
        }
        let readings = readings(suite, &published, suite_report, &mut room);
        self.reading_bytes += share - room;

        self.published_columns.push(published_sentence(suite, &published, &readings));
        let name = suite_report.name.clone().unwrap_or_else(|| joined(schema.output_names(), "-"));
        self.data.push(json!({
            "name": name,
            "title": suite_report.title,
            "inProject": suite.in_project,
            "firstSet": suite.sets.first().map_or("", |set| file_name(&set.name)),
            "inputs": inputs,
            "outputs": outputs,
            "times": schema.times.as_ref().map(|times| &times.column),
            "idColumns": schema.id,
            "summaryWords": summary_words_json(suite),
            "newFile": NewFile::of(suite, &name).json(suite, &published),
            "versions": versions,
            "tables": self.tables.finish_suite(),
            "readings": readings.listed,
            "sets": readings.sets,
            "sample": readings.sample,
        }));
    }

    fn describe_look_back(&mut self, description: &mut Value, context: &SuiteContext, call: &LookBackCall) {
        let mut look_back = json!({ "previous": call.column_recalled() });
        if let Some(SinceCondition { code, reads }) =
            call.condition(context.suite.schema(), context.published)
            && let Ok(calculator) = self.add_calculator(context, code, 0)
        {
            look_back["condition"] = json!({ "calculator": calculator, "reads": reads });
        }
        description["lookBack"] = look_back;
        description["label"] = call.label().into();
        description["help"] = call.help().into();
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
        let mut declarations = declarations_json(suite.schema(), version);
        let data_bytes = script_json(&files).len() + script_json(&declarations).len();
        let calculator =
            calculator_code(suite, version).and_then(|code| self.add_calculator(context, code, data_bytes));
        let mut tables = Vec::new();
        match version.compiled() {
            Some(compiled) if calculator.is_ok() => tables = self.tables.add(&compiled.program.tree),
            _ => {
                files.clear();
                declarations.clear();
            }
        }
        let groups = result.map_or(&[][..], |result| &result.unknowns);
        let mut odds = Vec::new();
        if let Some(result) = result {
            odds.extend(result.odds.iter().map(|odds| odds_json(result, odds, context.published)));
        }
        json!({
            "name": version.name,
            "current": version.is_current,
            "precedence": suite.precedence(version).min(suite.versions.len()),
            "calculator": calculator.as_ref().ok(),
            "why": calculator.as_ref().err(),
            "applies": version.applies.as_ref().map(|applies| applies.text()),
            "files": files,
            "tables": tables,
            "declarations": declarations,
            "readingsInGroups": groups.iter().map(|group| group.readings).sum::<u64>(),
            "odds": odds,
            "unknowns": unknowns::sentences(groups, GROUPS_SHOWN),
        })
    }

    /// Returns the code's index, or why the page cannot hold it. `data_bytes` is the size of what comes with it.
    fn add_calculator(
        &mut self,
        context: &SuiteContext,
        code: String,
        data_bytes: usize,
    ) -> Result<usize, String> {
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

/// Takes the room for the allowed values of unknowns, or gives null. At least a quarter is left for the readings.
fn if_there_is_room(allowed: Value, room: &mut usize) -> Value {
    let bytes = script_json(&allowed).len();
    if bytes > *room - *room / 4 {
        return Value::Null;
    }
    *room -= bytes;
    allowed
}

/// The words that may label a row as a summary, and those of them that `check` takes for names because a formula
/// mentions them.
fn summary_words_json(suite: &ReadySuite) -> Value {
    let formula_texts = &suite.reader.rows.formula_texts;
    let is_in_formula = |word: &&str| formula_texts.iter().any(|texts| texts.get(text_code(word)).is_some());
    json!({
        "all": Vec::from_iter(summary_words()),
        "inFormulas": Vec::from_iter(summary_words().filter(is_in_formula)),
    })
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
