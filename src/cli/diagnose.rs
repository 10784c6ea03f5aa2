//! `theorycheck diagnose`

use super::options::Scope;
use super::output::{Console, Destination, Ending};
use super::watch::watched;
use crate::plan::Purpose;
use crate::report::{Format, SCREENFUL, diagnosis};
use crate::research::diagnose::diagnose;
use crate::system::progress::Progress;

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
    let mut problems = plan.problems.clone();
    let limit = args.limit.unwrap_or(if args.destination.format == Format::Json {
        MISSES_IN_JSON
    } else {
        SCREENFUL
    });
    let (subject, progress) = (plan.single()?, Progress::default());
    let found = watched("diagnosing", &progress, || diagnose(subject, limit, &progress, &mut problems))?;
    console.deliver(
        &args.destination,
        || diagnosis::to_json(&found, &problems),
        |screen| diagnosis::table(screen, &found),
    )?;
    console.conclude(&problems)
}
