//! `theorycheck explain`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::options::{Destination, Scope};
use crate::cli::output::Console;
use engine::base::problem::Problem;
use engine::base::wording::joined;
use project::config::Project;
use project::plan::Purpose;
use research::explain::{ReadingQuery, explain, find_readings};
use std::path::Path;

/// One line can name any number of readings, as in minified JSON. Only this many of them are shown.
const MOST_READINGS_SHOWN: usize = 5;

/// Show how the formula works out one reading, step by step; with two versions, show where they first differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Explain the reading on line 4 of a file:
    theorycheck explain fixtures/hits/a.csv:4
  See where v2 and v3 differ on the reading whose id is `third`:
    theorycheck explain third -s hits -f v2 -f v3")]
pub(crate) struct Args {
    /// The reading to explain: a file and line (hits.csv:4), a workbook's sheet and row (hits.xlsx:Sheet1!4), or the
    /// reading's id
    #[arg(value_name = "READING")]
    reading: String,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    scope: Scope,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    let project_root = Project::find(&console.files, Path::new("."));
    let query = ReadingQuery::parse(&*console.files, &args.reading, project_root.as_deref());
    let mut scope = args.scope.clone();
    if let ReadingQuery::Place { file, .. } = &query {
        scope.files = vec![file.clone()];
    }
    let plan = scope.plan(console, Purpose::Studying);
    if plan.problems.has_errors() {
        return Err(plan.problems);
    }

    let found = find_readings(&plan.suites, &query)?;
    let shown = &found[..found.len().min(MOST_READINGS_SHOWN)];
    let is_in_several_sets = found.iter().any(|reading| reading.set.place() != found[0].set.place());
    if is_in_several_sets {
        let places = shown.iter().map(|reading| reading.set.place().at(reading.batch.lines[0]));
        return Err(Problem::new(format!("`{}` matches more than one reading", args.reading))
            .help(format!("name one of them by its place: {}", joined(places, ", ")))
            .into());
    }
    // Each reading has an explanation for each version.
    let explained = shown.iter().map(explain).collect::<Result<Vec<_>, _>>()?;
    args.destination.write_json_or_table(
        console,
        || report::explain::readings_to_json(explained.iter().flatten()),
        |screen| explained.iter().try_for_each(|versions| report::explain::table(screen, versions)),
    )?;
    Ok(Exit::Passed)
}
