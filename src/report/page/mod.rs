//! The report as one web page that works offline: scores, readings, plots and a calculator.
//!
//! The template `page.html` shows the scores and the changes. The scripts in `view` draw the rest from the
//! suites' data, whose shape `view/model.js` describes. `reopen` turns that data back into a project.

mod changes;
mod formula_tables;
mod inputs;
mod listed_sets;
mod look_backs;
mod new_file;
mod privacy;
mod readings;
mod reopen;
mod scores;
mod scripts;
mod suites;
mod table;
mod unknowns;
mod workbench;

pub use reopen::{PageProject, project_of_page};
pub use workbench::WorkbenchAddress;

use crate::check::{caveats, verdict};
use crate::{View, compare};
use engine::base::escape::{script_json, terminal_safe};
use privacy::{redact, rewrite_texts};
use project::check::Report;
use project::plan::Plan;
use research::compare::Comparison;
use serde_json::{Value, json};
use std::io::{self, Write};
use suites::Suites;
use table::PageTable;

const MOST_CAVEATS: usize = 100;

/// `compare` gives its comparisons, which take the place of the verdict. Returns a sentence for each suite that
/// names the columns that the page publishes.
pub fn write(
    plan: &Plan,
    report: &Report,
    comparisons: Option<&[Comparison]>,
    view: &View,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let mut suites = Suites::default();
    for (suite, suite_report) in plan.suites.iter().zip(&report.suites) {
        suites.add(suite, suite_report, report);
    }
    let mut data = Value::from(suites.data);
    redact(&mut data, plan);

    let mut context = template_context(plan, report, comparisons);
    redact(&mut context, plan);
    // The template escapes markup, but a page may also be printed into a CI log, where other text is a command.
    rewrite_texts(&mut context, &terminal_safe);
    context["workbench"] = view.workbench.as_ref().map(WorkbenchAddress::as_str).into();
    context["scripts"] = json!({
        "style": concat!(include_str!("theme.css"), include_str!("page.css")),
        "suites": script_json(&data),
        "shared": scripts::shared(),
        "worker": scripts::worker(&suites.calculators),
        "view": scripts::view(),
    });

    let page = minijinja::Environment::new()
        .render_named_str("page.html", include_str!("page.html"), minijinja::value::Serde(&context))
        .map_err(io::Error::other)?;
    writeln!(out, "{page}")?;
    Ok(suites.published_columns)
}

fn template_context(plan: &Plan, report: &Report, comparisons: Option<&[Comparison]>) -> Value {
    let verdict = if comparisons.is_none() { Some(verdict::headline(report)) } else { None };
    let comparisons: Vec<Value> = comparisons.unwrap_or_default().iter().map(comparison_section).collect();
    let mut caveats = caveats::all(report);
    let doubted_odds = scores::doubted_odds(report);
    caveats.retain(|caveat| !doubted_odds.contains(caveat));
    caveats.truncate(MOST_CAVEATS);
    json!({
        "verdict": verdict,
        "passed": report.passed(),
        "problems": privacy::problem_places(&report.problems),
        "has_snapshots": plan.suites.iter().any(|suite| suite.in_project && suite.config.keeps_snapshots),
        "scores": scores::scores(report),
        "doubted_odds": doubted_odds,
        "caveats": caveats,
        "evidence": scores::evidence(report),
        "changes": changes::sections(plan, report),
        "comparisons": comparisons,
    })
}

fn comparison_section(comparison: &Comparison) -> Value {
    let summary = compare::summary(comparison);
    let breakdowns = summary
        .breakdowns
        .iter()
        .map(|breakdown| json!({ "title": breakdown.title, "table": PageTable::new(&breakdown.table()) }));
    json!({
        "title": summary.title,
        "table": PageTable::new(&summary.ranking),
        "sentences": summary.sentences,
        "breakdowns": breakdowns.collect::<Vec<_>>(),
    })
}
