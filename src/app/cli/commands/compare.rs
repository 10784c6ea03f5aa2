//! `theorycheck compare`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::options::{PublishOptions, Scope, format_parser, make_plan, print_published_columns};
use crate::cli::output::{Console, with_progress_bar};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use gate::FailOn;
use project::check::{CheckSettings, Report, check};
use project::plan::{Plan, Purpose, Request, no_readings};
use report::{Format, View, page};
use research::compare::{Comparison, compare};
use std::path::PathBuf;

const FORMATS: [Format; 5] = [Format::Table, Format::Json, Format::Markdown, Format::Csv, Format::Html];
const MOST_BREAKDOWNS: usize = 2;
const READINGS_IN_TABLE: usize = 5;
const READINGS_IN_MARKDOWN: usize = 50;

/// Rank the versions of a formula, and show which readings each one fixes or breaks compared with the first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  See what v3 fixes and breaks compared with v2:
    theorycheck compare -s hits -f v2 -f v3
  Compare all the versions, skill by skill:
    theorycheck compare -s hits --by skill
  Show seen ÷ predicted as a grid, with a row for each target and a column for each skill:
    theorycheck compare -s hits -f v3 --by target --by skill")]
pub(crate) struct Args {
    /// Also show the scores and seen ÷ predicted for each value of this input, step or expression, such as skill.
    /// Give it twice for a grid
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    by: Vec<String>,
    /// List at most N readings of each kind: fixed, broken and still missed
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The format of the report
    #[arg(long, default_value = "table", value_parser = format_parser(&FORMATS))]
    format: Format,
    /// Write the report to this file instead of the screen
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    publishing: PublishOptions,
    #[command(flatten)]
    scope: Scope,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    if args.by.len() > MOST_BREAKDOWNS {
        let problem =
            Problem::new("--by can be given only twice: for the rows of a grid, and for its columns");
        return Err(problem.help("use --where to pick one value of the third").into());
    }
    let request = Request { by: args.by.clone(), ..args.scope.request(console, Purpose::Grading) };
    let mut plan = make_plan(&request, console);
    args.publishing.add_to(&mut plan);
    console.reserve_report(args.output.as_deref())?;

    let limit = args.limit.unwrap_or(default_limit(args.format));
    let progress = Progress::default();
    let mut problems = plan.problems.clone();
    let comparisons =
        with_progress_bar("grading", &progress, || compare_suites(&plan, limit, &progress, &mut problems));
    console.print_problems(&problems);

    let mut published = Vec::new();
    console.write(args.output.as_deref(), |out, color| match args.format {
        Format::Json => report::compare::json(&comparisons, &problems, out),
        Format::Markdown => report::compare::markdown(&comparisons, &problems, out),
        Format::Csv => report::compare::csv(&comparisons, out),
        Format::Html => {
            let view = View { workbench: args.publishing.workbench.clone(), ..View::default() };
            published =
                page::write(&plan, &check_for_page(&plan, &progress), Some(&comparisons), &view, out)?;
            Ok(())
        }
        _ => report::compare::table(&comparisons, &View { color, ..View::default() }, out),
    })?;
    print_published_columns(&published);
    Ok(Exit::after(&problems))
}

fn default_limit(format: Format) -> usize {
    match format {
        Format::Json => usize::MAX,
        Format::Table => READINGS_IN_TABLE,
        Format::Markdown => READINGS_IN_MARKDOWN,
        _ => 0,
    }
}

fn compare_suites(
    plan: &Plan,
    limit: usize,
    progress: &Progress,
    problems: &mut Problems,
) -> Vec<Comparison> {
    // A suite with one version has nothing to compare. It is skipped, unless all the suites are like that.
    let any_has_several_versions = plan.suites.iter().any(|suite| suite.versions.len() > 1);
    let mut comparisons = Vec::new();
    for suite in &plan.suites {
        if suite.versions.len() > 1 || !any_has_several_versions {
            comparisons.push(compare(suite, limit, progress, problems));
        }
    }
    if !problems.has_errors() && comparisons.iter().all(|comparison| comparison.tally.readings == 0) {
        problems.push(no_readings(comparisons.iter().map(|comparison| &comparison.tally)));
    }
    comparisons
}

/// The HTML page is built on the report of a check, even when it is for a comparison.
fn check_for_page(plan: &Plan, progress: &Progress) -> Report {
    let settings = CheckSettings {
        fail_on: Some(FailOn::Never),
        keep: Some(0),
        keep_for_others: Some(0),
        keeps_sample: true,
        ..CheckSettings::default()
    };
    check(plan, &settings, progress)
}
