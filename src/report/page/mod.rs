//! The report as one web page that works offline: scores, readings, plots and a calculator.

mod changes;
mod privacy;
mod readings;
mod suites;
mod table;
mod unknowns;

use super::verdict::verdict;
use super::view::View;
use super::{comparison, phrases};
use engine::base::escape::script_json;
use engine::base::wording::grouped;
use export::{bundled, runtime};
use project::check::Report;
use project::plan::Plan;
use research::compare::Comparison;
use serde_json::{Value, json};
use std::io::{self, Write};

use privacy::{redact, rewrite_texts};
use suites::Suites;
use table::table;

const VIEW: [&str; 19] = [
    include_str!("view/model.js"),
    include_str!("view/dom.js"),
    include_str!("view/marks.js"),
    include_str!("view/background.js"),
    include_str!("view/address.js"),
    include_str!("view/boxes.js"),
    include_str!("view/figure.js"),
    include_str!("view/chances.js"),
    include_str!("view/results.js"),
    include_str!("view/storage.js"),
    include_str!("view/kept.js"),
    include_str!("view/pasted.js"),
    include_str!("view/calculator.js"),
    include_str!("view/formula.js"),
    include_str!("view/search.js"),
    include_str!("view/readings.js"),
    include_str!("view/scatter.js"),
    include_str!("view/plots.js"),
    include_str!("view/main.js"),
];
const WORKER: [&str; 7] = [
    include_str!("worker/numerals.js"),
    include_str!("worker/cells.js"),
    include_str!("worker/rows.js"),
    include_str!("worker/grading.js"),
    include_str!("worker/steps.js"),
    include_str!("worker/totals.js"),
    include_str!("worker/jobs.js"),
];
const CURRENT_MARK: &str = " (current)";

/// Each row's suite and version link to its readings.
fn scores(report: &Report) -> Value {
    let (headers, rows) = phrases::scores(report, CURRENT_MARK);
    let names = headers.iter().take_while(|header| ["suite", "version"].contains(header)).count();
    let (mut scores, mut suite) = (table(&headers, rows.clone()), "");
    for (row, cells) in scores["rows"].as_array_mut().into_iter().flatten().zip(&rows) {
        if names == 2 && !cells[0].is_empty() {
            suite = &cells[0];
        }
        let version = cells[names - 1].trim_end_matches(CURRENT_MARK);
        row["link"] = format!("?suite={}&under={}#readings", in_address(suite), in_address(version)).into();
    }
    scores["linked"] = names.into();
    scores
}

fn in_address(text: &str) -> String {
    text.bytes()
        .map(|byte| {
            if byte.is_ascii_alphanumeric() || byte == b'-' {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        })
        .collect()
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

/// Returns a sentence for each suite that names the columns that were published.
pub fn write(
    plan: &Plan,
    report: &Report,
    comparisons: Option<&[Comparison]>,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let mut suites = Suites::default();
    for (subject, suite) in plan.subjects.iter().zip(&report.suites) {
        suites.add(subject, suite, report);
    }
    let compared = comparisons.unwrap_or_default().iter().map(|own| {
        let (title, (headers, rows), sentences) = comparison::summary(own);
        json!({ "title": title, "table": table(&headers, rows), "sentences": sentences })
    });
    let mut context = json!({
    "verdict": comparisons.is_none().then_some(verdict(report, &View::default())?.headline),
    "passed": report.passed(),
    "problems": privacy::problem_places(&report.problems),
    "has_snapshots": plan.subjects.iter().any(|subject| subject.in_project && subject.suite.snapshots),
    "scores": scores(report),
    "caveats": phrases::caveats(report).into_iter().take(100).collect::<Vec<_>>(),
    "evidence": evidence(report),
    "changes": changes::changes(plan, report),
    "comparisons": compared.collect::<Vec<_>>(),
    });
    let mut data = Value::from(suites.data);
    redact(&mut data, plan);
    redact(&mut context, plan);
    // The template escapes markup. This also disarms text for a CI log, since a page may be printed into one.
    rewrite_texts(&mut context, &engine::base::escape::plain);
    context["scripts"] = json!({
        "style": include_str!("page.css"),
        "suites": script_json(&data),
        "worker": format!("{}{}serve([{}]);", runtime(), bundled(&WORKER), suites.calculators.join(",\n")),
        "view": format!("{}start();", bundled(&VIEW)),
    });
    let page = minijinja::Environment::new().render_named_str(
        "page.html",
        include_str!("page.html"),
        minijinja::value::Serde(&context),
    );
    writeln!(out, "{}", page.map_err(io::Error::other)?)?;
    Ok(suites.published)
}
