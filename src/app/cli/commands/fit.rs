//! `theorycheck fit`

use crate::cli::exit::CommandResult;
use crate::cli::options::{Destination, ListLimits, Scope, SearchOptions};
use crate::cli::output::{Console, reserve_saved_formula, save_files};
use project::plan::Purpose;
use report::Format;
use std::path::PathBuf;

/// Find the numbers that make a formula match the readings best; can also try other roundings and orders
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Find the best value of each `param` in v2, and the best roundings:
    theorycheck fit -s hits -f v2 --rounding --save formulas/hits/v3.formula
  Find the best values for the column `divisor` of the table `rules`:
    theorycheck fit -s hits --vary 'rules.divisor in 1..8 step 0.01'
  Find the best b from 0 to 99, without a project:
    theorycheck fit hits.csv -e 'param b = 0 in 0..99; damage = 4 * STR + b'")]
pub(crate) struct Args {
    /// Save the best formula to this file, with any changed tables beside it
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// List at most N of each: values fixed, values broken, and formulas that tie with the best
    #[arg(long, value_name = "N", default_value_t = 5)]
    limit: usize,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    scope: Scope,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    let plan = args.scope.plan(console, Purpose::Studying);
    let suite = plan.single_suite()?;
    reserve_saved_formula(console, args.save.as_deref())?;
    console.reserve_report(args.destination.path())?;

    let limits = ListLimits {
        ties: args.limit,
        changed_values: if args.destination.format == Format::Json { usize::MAX } else { args.limit },
    };
    let mut problems = plan.problems.clone();
    let fit = args.search.run_fit(suite, limits, &mut problems)?;
    let saved = match &args.save {
        Some(path) => save_files(console, &fit.files(&*console.files, path), &mut problems),
        None => Vec::new(),
    };
    args.destination.write_json_or_table(
        console,
        || report::fit::to_json(&fit, &saved, &problems),
        |screen| report::fit::table(screen, &fit, args.limit, &saved),
    )?;
    console.finish(&problems)
}
