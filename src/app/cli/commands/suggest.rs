//! `theorycheck suggest`

use crate::cli::exit::CommandResult;
use crate::cli::options::{
    DestinationWithCsv, FormulaOptions, ListLimits, ReadingOptions, Scope, SearchOptions,
    split_values_and_files,
};
use crate::cli::output::Console;
use engine::base::problem::Problems;
use project::calculator::Assignments;
use project::plan::Purpose;
use report::terminal::Screen;
use report::{Format, SCREENFUL};
use research::suggest::suggest;

/// Suggest which reading to record next, for example to tell two versions apart
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Find readings that tell the versions `guide` and `wiki` apart:
    theorycheck suggest -s hits -f guide -f wiki
  Make a sheet to fill in, with STR from 1 to 200:
    theorycheck suggest -s hits STR=1..200 --format csv
  Find readings that decide between equally good roundings:
    theorycheck suggest -s hits --ties --rounding")]
pub(crate) struct Args {
    /// The values that you are able to test, such as STR=1..200, and any files of readings already recorded
    #[arg(value_name = "INPUT=VALUE|FILE")]
    words: Vec<String>,
    /// Run `fit` first, and suggest readings that tell its equally good formulas apart
    #[arg(long)]
    ties: bool,
    /// Suggest at most N readings
    #[arg(long, value_name = "N", default_value_t = SCREENFUL)]
    limit: usize,
    #[command(flatten)]
    destination: DestinationWithCsv,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten)]
    readings: ReadingOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    let (values, files) = split_values_and_files(&args.words);
    let scope = Scope { files, formulas: args.formulas.clone(), readings: args.readings.clone() };
    let plan = scope.plan(console, Purpose::Suggesting);
    let suite = plan.single_suite()?;
    console.reserve_report(args.destination.path())?;
    let assignments = Assignments::parse(&values, suite)?;
    let mut problems = plan.problems.clone();
    problems.absorb(assignments.warnings.clone());

    let fit = if args.ties || args.search.says_what_to_vary() {
        // The search's problems are dropped, since `suggest` goes through the same readings below.
        Some(args.search.run_fit(suite, ListLimits::default(), &mut Problems::default())?)
    } else {
        None
    };
    let tied_versions = fit.as_ref().map(|fit| fit.versions()).transpose()?;
    let versions: Vec<_> = tied_versions.as_ref().unwrap_or(&suite.versions).iter().collect();
    let found = suggest(suite, &versions, &assignments, args.limit, &mut problems)?;

    let schema = suite.schema();
    if args.destination.format == Format::Csv {
        console.write(args.destination.path(), |out, _| report::suggest::csv(out, schema, &found))?;
    } else {
        let table = |screen: &mut Screen| {
            if let Some(fit) = &fit {
                report::fit::ties(screen, fit)?;
            }
            report::suggest::table(screen, schema, &found)
        };
        args.destination.write_json_or_table(
            console,
            || report::suggest::to_json(schema, &found, &problems),
            table,
        )?;
    }
    console.finish(&problems)
}
