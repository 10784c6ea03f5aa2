//! The report as one web page that works offline: scores, readings, plots and a calculator.

use super::verdict::verdict;
use super::view::View;
use super::{comparison, phrases};
use crate::base::escape::script_json;
use crate::base::wording::{counted, grouped, joined, shortened};
use crate::check::{Listed, Report, SuiteReport};
use crate::export::{bundled, field_json, formula_function, plain_field_json, runtime};
use crate::formula::Program;
use crate::grade::Grade;
use crate::odds::Odds;
use crate::plan::{Plan, Subject};
use crate::research::compare::Comparison;
use crate::schema::Cell;
use crate::schema::Role;
use crate::versions::{Engine, ReadyVersion};
use serde_json::{Value, json};
use std::io::{self, Write};

const SCRIPTS: [&str; 7] = [
    include_str!("dom.js"),
    include_str!("grading.js"),
    include_str!("kept.js"),
    include_str!("plots.js"),
    include_str!("readings.js"),
    include_str!("calculator.js"),
    include_str!("main.js"),
];

/// Together with the scripts these keep the page under 5 MB.
const READING_BYTES: usize = 3_000_000;
const CALCULATOR_BYTES: usize = 800_000;
const CHANGE_BYTES: usize = 120_000;
const TEXT: usize = 300;

fn table(headers: &[impl AsRef<str>], rows: Vec<Vec<String>>) -> Value {
    let columns = headers.iter().map(|header| json!({ "name": header.as_ref().trim_start_matches('>'), "numeric": header.as_ref().starts_with('>') }));
    let rows = rows
        .into_iter()
        .take(300)
        .map(|row| row.iter().map(|cell| shortened(cell, TEXT)).collect::<Vec<_>>());
    json!({ "columns": columns.collect::<Vec<_>>(), "rows": rows.collect::<Vec<_>>() })
}

fn changes(report: &Report) -> Vec<Value> {
    let (view, mut room) = (View::default(), CHANGE_BYTES);
    let section = |result: &crate::check::VersionReport| {
        let mut fits = |row: &Vec<String>| {
            room = room.saturating_sub(row.iter().map(|cell| cell.len() + 30).sum());
            room > 0
        };
        let shown = phrases::shown_changes(result, &view, 300);
        let all: Vec<_> = shown.iter().copied().flat_map(super::markdown::change_rows).collect();
        let rows: Vec<Vec<String>> = all.iter().take(300).take_while(|row| fits(row)).cloned().collect();
        let is_cut = rows.len() < all.len() || shown.len() < result.ruling.changed.len();
        json!({ "title": format!("{}: {}", result.label(), phrases::change_summary(result)), "switch": Some(crate::base::wording::joined(phrases::overall_changes(result), ". ")).filter(|text| !text.is_empty()), "is_cut": is_cut, "table": table(&super::markdown::CHANGE_HEADERS, rows) })
    };
    phrases::changed_results(report).into_iter().take(100).map(section).collect()
}

/// The runtime's `Version`, but for its inputs, which the suite has.
fn version_code(program: &Program, outputs: Vec<&str>) -> Result<String, String> {
    let formula = formula_function(&program.tree, false).map_err(|problems| problems.to_string())?;
    Ok(format!(
        "{{ numbers: \"{}\", outputs: {}, formula: {formula} }}",
        program.model.name(),
        script_json(&outputs)
    ))
}

fn calculator(subject: &Subject, version: &ReadyVersion) -> Result<String, String> {
    let Engine::Formula(compiled) = &version.engine else {
        return Err("it is written in Lua or is another program, which a web page cannot run".to_owned());
    };
    let applies = version
        .applies
        .as_ref()
        .map(|applies| version_code(applies.program(), vec![crate::formula::Formula::CONDITION]))
        .transpose()?;
    Ok(format!(
        "{{ version: {}, applies: {} }}",
        version_code(&compiled.program, subject.schema().output_names().collect())?,
        applies.as_deref().unwrap_or("undefined")
    ))
}

fn reading(subject: &Subject, across: &[Option<Listed>]) -> Option<Value> {
    let first = across.iter().flatten().next()?;
    let schema = subject.schema();
    let value_of =
        |listed: &Listed, name: &str| listed.values.iter().find(|value| value.name == name).cloned();
    let under = |listed: &Listed| {
        let values = schema.output_names().map(|name| {
            let value = value_of(listed, name)?;
            let grade = if value.grade == Grade::Unchanged { "unchanged" } else { value.grade.name() };
            let sizes = [&value.difference, &value.percent]
                .map(|size| size.as_ref().map(crate::number::Number::to_f64));
            Some(json!([grade, phrases::predicted(&value), phrases::off_by(&value), sizes[0], sizes[1]]))
        });
        let bare = Listed { remarks: Default::default(), ..listed.clone() };
        json!({ "values": values.collect::<Vec<_>>(), "notes": phrases::notes(&bare, true) })
    };
    let input = |name: &str| {
        first
            .inputs
            .iter()
            .find(|(own, _)| own == name && !first.defaulted.contains(own))
            .map(|(_, cell)| shortened(&cell.to_string(), 2000))
    };
    let matched = first
        .hidden
        .iter()
        .filter(|(name, _)| first.inputs.iter().any(|(own, cell)| own == name && cell.is_hidden()));
    let is_unknown =
        |name: &str| schema.input(name).is_some_and(|input| schema.inputs[input].role == Role::Unknown);
    // Last wins, so the current version's values come last.
    let mut solvers: Vec<_> = subject.versions.iter().zip(across).collect();
    solvers.sort_by_key(|(version, _)| version.current);
    let matched = matched.chain(
        solvers
            .into_iter()
            .flat_map(|(_, listed)| listed)
            .flat_map(|listed| &listed.hidden)
            .filter(|(name, _)| is_unknown(name)),
    );
    let remarks = Listed { values: Vec::new(), hidden: Vec::new(), ..first.clone() };
    Some(json!({
        "place": first.place.to_string().trim_start_matches(&format!("fixtures/{}/", subject.suite.name)),
        "id": first.remarks.id.as_ref().map(|id| shortened(id, TEXT)),
        "evidence": first.evidence,
        "inputs": schema.input_names().map(|name| input(name).unwrap_or_default()).collect::<Vec<_>>(),
        "matched": matched.map(|(name, cell)| [name.clone(), cell.to_string()]).collect::<Vec<_>>(),
        "seen": schema.output_names().map(|name| value_of(first, name).map_or(Cell::Blank, |value| value.observed).to_string()).collect::<Vec<_>>(),
        "notes": phrases::notes(&remarks, true),
        "versions": across.iter().map(|listed| listed.as_ref().map(under)).collect::<Vec<_>>(),
    }))
}

/// As many readings as there is room for, and a sentence on which they are if that is not all.
fn readings(subject: &Subject, suite: &SuiteReport, room: &mut usize) -> (Vec<Value>, Option<String>) {
    let (mut kept, mut misses) = (Vec::new(), 0);
    for (position, is_miss, reading) in suite
        .sample
        .by_priority()
        .filter_map(|(position, is_miss, across)| Some((position, is_miss, reading(subject, across)?)))
    {
        let Some(left) = room.checked_sub(script_json(&reading).len() + 1) else { break };
        (*room, misses) = (left, misses + usize::from(is_miss));
        kept.push((position, reading));
    }
    kept.sort_by_key(|(position, _)| *position);
    let [all_misses, others] = suite.sample.totals;
    let note = ((kept.len() as u64) < all_misses + others).then(|| {
        format!(
            "The list and plots show a random sample: {} of the {} that some version misses, and {} of the other {}. The scores count every reading.",
            grouped(misses), counted(all_misses, "reading"), grouped(kept.len() - misses), grouped(others)
        )
    });
    (kept.into_iter().map(|(_, reading)| reading).collect(), note)
}

/// Builds each suite's data, and the code of its calculators, within the page's room.
#[derive(Default)]
struct Suites {
    data: Vec<Value>,
    calculators: Vec<String>,
    code_bytes: usize,
    reading_bytes: usize,
}

impl Suites {
    fn add(&mut self, subject: &Subject, suite: &SuiteReport, suites_left: usize) {
        let schema = subject.schema();
        let mut inputs: Vec<Value> =
            (0..schema.inputs.len()).map(|input| field_json(subject, input)).collect();
        let too_large = || "its tables are too large for this page".to_owned();
        let has_room = self.code_bytes + script_json(&inputs).len() <= CALCULATOR_BYTES;
        if !has_room {
            inputs = schema.inputs.iter().map(plain_field_json).collect();
        }
        self.code_bytes += script_json(&inputs).len();
        let version = |version: &ReadyVersion| {
            let code = calculator(subject, version).and_then(|code| {
                if has_room && self.code_bytes + code.len() <= CALCULATOR_BYTES {
                    Ok(code)
                } else {
                    Err(too_large())
                }
            });
            let index = code.map(|code| {
                self.code_bytes += code.len();
                self.calculators.push(code);
                self.calculators.len() - 1
            });
            json!({ "name": version.name, "current": version.current, "calculator": index.as_ref().ok(), "why": index.as_ref().err() })
        };
        let versions: Vec<Value> = subject.versions.iter().map(version).collect();
        let outputs = schema.outputs.iter().map(|output| {
            json!({ "field": plain_field_json(&output.field), "tolerance": output.tolerance.to_string(), "baseline": output.baseline.map(|input| &schema.inputs[input].name) })
        });
        let share = (READING_BYTES - self.reading_bytes) / suites_left;
        let mut room = share;
        let (readings, sample) = readings(subject, suite, &mut room);
        self.reading_bytes += share - room;
        self.data.push(json!({
            "name": suite.name.clone().unwrap_or_else(|| joined(schema.output_names(), "-")),
            "title": suite.title,
            "inputs": inputs,
            "outputs": outputs.collect::<Vec<_>>(),
            "versions": versions,
            "readings": readings,
            "sample": sample,
        }));
    }
}

fn evidence(report: &Report) -> Value {
    let mut groups: indexmap::IndexMap<_, (u64, usize)> = indexmap::IndexMap::new();
    for (suite, summary) in report.suites.iter().flat_map(|suite| {
        suite.tally.sets.iter().filter(|summary| summary.readings > 0).map(move |summary| (suite, summary))
    }) {
        let facts = &summary.set.facts;
        let group = groups
            .entry([
                suite.name.clone().unwrap_or_default(),
                facts.evidence.unwrap_or_default().name().to_owned(),
                facts.credit.clone().unwrap_or_default(),
            ])
            .or_default();
        *group = (group.0 + summary.readings, group.1 + 1);
    }
    let rows = groups.into_iter().map(|([suite, evidence, credit], (readings, sets))| {
        vec![suite, evidence, grouped(readings), grouped(sets), credit]
    });
    table(&["suite", "evidence", ">readings", ">sets", "credit"], rows.collect())
}

pub(crate) fn write(
    plan: &Plan,
    report: &Report,
    comparisons: Option<&[Comparison]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut suites = Suites::default();
    for (index, (subject, suite)) in plan.subjects.iter().zip(&report.suites).enumerate() {
        suites.add(subject, suite, report.suites.len() - index);
    }
    let (headers, rows) = phrases::scores(report, " (current)");
    let compared = comparisons.unwrap_or_default().iter().map(|own| {
        let (title, (headers, rows), sentences) = comparison::summary(own);
        json!({ "title": title, "table": table(&headers, rows), "sentences": sentences })
    });
    let problems = report
        .problems
        .iter()
        .chain(&report.problems.warnings.listed)
        .map(|problem| shortened(&problem.to_string(), TEXT));
    let context = json!({
        "verdict": comparisons.is_none().then_some(verdict(report, &View::default())?.headline),
        "passed": report.passed(),
        "problems": problems.collect::<Vec<_>>(),
        "scores": table(&headers, rows),
        "caveats": phrases::caveats(report).into_iter().chain(odds_sentences(report)).take(100).collect::<Vec<_>>(),
        "evidence": evidence(report),
        "changes": changes(report),
        "comparisons": compared.collect::<Vec<_>>(),
        "style": include_str!("page.css"),
        "script": format!("{}{}start({}, [{}]);", runtime(), bundled(&SCRIPTS), script_json(&suites.data), suites.calculators.join(",\n")),
    });
    let page = minijinja::Environment::new().render_named_str(
        "page.html",
        include_str!("page.html"),
        minijinja::value::Serde(&defused(context)),
    );
    writeln!(out, "{}", page.map_err(io::Error::other)?)
}

/// The template escapes markup; this also disarms text for a CI log, since a page may be printed into one.
fn defused(mut context: Value) -> Value {
    fn walk(value: &mut Value) {
        match value {
            Value::String(text) => *text = crate::base::escape::plain(text),
            Value::Array(items) => items.iter_mut().for_each(walk),
            Value::Object(members) => members
                .iter_mut()
                .filter(|(key, _)| !["style", "script"].contains(&key.as_str()))
                .for_each(|(_, own)| walk(own)),
            _ => {}
        }
    }
    walk(&mut context);
    context
}

fn odds_sentences(report: &Report) -> impl Iterator<Item = String> {
    report.results.iter().filter(|result| result.matters).flat_map(|result| {
        let sentence = |odds: &Odds| {
            format!(
                "Odds under {}, {}: {}.",
                result.label(),
                odds.verdict.name(),
                phrases::odds_sentence(result, odds)
            )
        };
        let groups = super::unknowns::sentences(&result.unknowns, 50).into_iter();
        result
            .odds
            .iter()
            .map(sentence)
            .chain(groups.map(|group| format!("Under {}, the readings allow {group}", result.label())))
    })
}
