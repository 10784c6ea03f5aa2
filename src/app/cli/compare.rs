//! `theorycheck compare`

use super::options::Scope;
use super::output::{Console, Ending, Exit, formats};
use super::publishing::{Publishing, name_published_columns};
use super::watch::watched;
use engine::base::progress::Progress;
use gate::FailOn;
use project::check::{Settings, check};
use project::plan::Request;
use project::plan::{Purpose, no_readings};
use report::{Format, View, comparison, page};
use research::compare::{Comparison, compare};
use std::path::PathBuf;

/// Rank versions, and show what each fixes and breaks against the first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  theorycheck compare -s hits -f v2 -f v3\n  theorycheck compare -s hits --by skill"
)]
pub(super) struct Args {
    /// Break the score down by this input, step or expression
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    by: Option<String>,
    /// List at most N readings fixed, N broken and N still missed
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The form of the report
    #[arg(long, default_value = "table", value_parser = formats(&[Format::Table, Format::Json, Format::Markdown, Format::Csv, Format::Html]))]
    format: Format,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    scope: Scope,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let request = Request { by: args.by.clone(), ..args.scope.request(console, Purpose::Grading) };
    let mut plan = super::options::plan(&request, console);
    args.publishing.add_to(&mut plan);
    let progress = Progress::default();
    console.reserve_report(args.output.as_deref())?;
    let limit = args.limit.unwrap_or(match args.format {
        Format::Json => usize::MAX,
        Format::Table => 5,
        Format::Markdown => 50,
        _ => 0,
    });
    let mut problems = plan.problems.clone();
    // With no suite named, those with nothing to compare are passed over.
    let has_rivals = plan.subjects.iter().any(|subject| subject.versions.len() > 1);
    let subjects = plan.subjects.iter().filter(|subject| subject.versions.len() > 1 || !has_rivals);
    let comparisons: Vec<Comparison> = watched("grading", &progress, || {
        subjects.map(|subject| compare(subject, limit, &progress, &mut problems)).collect()
    });
    if !problems.any() && comparisons.iter().all(|comparison| comparison.tally.readings == 0) {
        problems.push(no_readings(comparisons.iter().map(|comparison| &comparison.tally)));
    }
    console.tell(&problems);
    let mut published = Vec::new();
    console.write(args.output.as_deref(), |out, color| match args.format {
        Format::Json => comparison::json(&comparisons, &problems, out),
        Format::Markdown => comparison::markdown(&comparisons, &problems, out),
        Format::Csv => comparison::csv(&comparisons, out),
        Format::Html => {
            let settings = Settings {
                fail_on: Some(FailOn::Never),
                keep: Some(0),
                keep_for_others: Some(0),
                sample: true,
                ..Settings::default()
            };
            published = page::write(&plan, &check(&plan, &settings, &progress), Some(&comparisons), out)?;
            Ok(())
        }
        _ => comparison::table(&comparisons, &View { color, ..View::default() }, out),
    })?;
    name_published_columns(&published);
    Ok(if problems.any() { Exit::Problem } else { Exit::Passed })
}
