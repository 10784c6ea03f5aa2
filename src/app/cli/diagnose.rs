//! `theorycheck diagnose`

use super::options::Scope;
use super::output::{Console, Destination, Ending};
use super::watch::watched;
use engine::base::progress::Progress;
use project::plan::{Plan, Purpose, Request};
use report::{Format, SCREENFUL, diagnosis};
use research::diagnose::{diagnose, overview};

const MISSES_IN_JSON: usize = 1000;

/// Ask whether a miss is the reading's fault or the formula's, and what no reading exercises
#[derive(clap::Args)]
#[command(after_help = "Example:\n  theorycheck diagnose -s hits -f v3")]
pub(super) struct Args {
    /// Look for slips in at most N misses [default: 10, or 1000 in JSON]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    destination: Destination<false>,
    #[command(flatten)]
    scope: Scope,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.scope.plan(console, Purpose::Studying);
    console.reserve_report(args.destination.output.as_deref())?;
    let mut problems = plan.problems.clone();
    let limit = args.limit.unwrap_or(if args.destination.format == Format::Json {
        MISSES_IN_JSON
    } else {
        SCREENFUL
    });
    let subject = plan.single()?;
    let progress = Progress::default();
    let mut found = watched("diagnosing", &progress, || diagnose(subject, limit, &progress, &mut problems))?;
    if found.is_mostly_missed() {
        // The other columns are read only now, so that a slip in one of them troubles no ordinary run.
        let wider = Plan::new(
            &console.files,
            &Request { reads_all_columns: true, ..args.scope.request(console, Purpose::Studying) },
        );
        found.add_overview(wider.single().ok().and_then(|subject| overview(subject, &progress)));
    }
    console.deliver(
        &args.destination,
        || diagnosis::to_json(&found, &problems),
        |screen| diagnosis::table(screen, &found),
    )?;
    console.conclude(&problems)
}
