//! `theorycheck explain`

use super::options::Scope;
use super::output::{Console, Destination, Ending, Exit};
use engine::base::problem::Problem;
use engine::base::wording::joined;
use project::config::Project;
use project::plan::Purpose;
use report::explanation;
use report::json::Node;
use research::explain::explain;
use research::{Sought, find};
use std::path::Path;

/// One line of minified JSON may hold any number of readings.
const READINGS: usize = 5;

/// Show every step of one reading; with two versions, where they part
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck explain fixtures/hits/a.csv:4
  theorycheck explain third -s hits -f v2 -f v3")]
pub(super) struct Args {
    /// The reading: FILE:LINE, FILE:Sheet!ROW, or its id
    #[arg(value_name = "READING")]
    reading: String,
    #[command(flatten)]
    destination: Destination<false>,
    #[command(flatten)]
    scope: Scope,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let sought = Sought::parse(
        &*console.files,
        &args.reading,
        Project::find(&console.files, Path::new(".")).as_deref(),
    );
    let mut scope = args.scope.clone();
    if let Sought::Place { file, .. } = &sought {
        scope.files = vec![file.clone()];
    }
    let plan = scope.plan(console, Purpose::Studying);
    plan.problems.clone().or(())?;
    let found = find(&plan.subjects, &sought)?;
    let is_spread = found.iter().any(|reading| reading.set.place() != found[0].set.place());
    if is_spread {
        let places =
            found.iter().take(READINGS).map(|reading| reading.set.place().at(reading.batch.lines[0]));
        return Err(Problem::new(format!("`{}` names several readings", args.reading))
            .help(format!("choose from {}", joined(places, ", ")))
            .into());
    }
    let explained = found.iter().take(READINGS).map(explain).collect::<Result<Vec<_>, _>>()?;
    let json =
        || Node::document().node("results", Node::list(explained.iter().flatten(), explanation::to_json));
    console.deliver(&args.destination, json, |screen| {
        explained.iter().try_for_each(|versions| explanation::table(screen, versions))
    })?;
    Ok(Exit::Passed)
}
