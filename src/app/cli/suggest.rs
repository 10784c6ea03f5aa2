//! `theorycheck suggest`

use super::fit::Search;
use super::options::{Formulas, Readings, Scope, split_files};
use super::output::{Console, Destination, Ending};
use project::calculator::Assignments;
use project::plan::Purpose;
use report::{Format, SCREENFUL, suggestions};
use research::suggest::suggest;

/// Say which reading to record next
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck suggest -s hits -f guide -f wiki
  theorycheck suggest -s hits STR=1..200 --format csv
  theorycheck suggest -s hits --ties --rounding")]
pub(super) struct Args {
    /// Values or ranges that the reading must keep to, and files of recorded readings
    #[arg(value_name = "INPUT=VALUE|FILE")]
    words: Vec<String>,
    /// Run `fit`, and tell apart the candidates that tie
    #[arg(long)]
    ties: bool,
    /// List at most N readings
    #[arg(long, value_name = "N", default_value_t = SCREENFUL)]
    limit: usize,
    #[command(flatten)]
    destination: Destination<true>,
    #[command(flatten)]
    formulas: Formulas,
    #[command(flatten)]
    readings: Readings,
    #[command(flatten)]
    search: Search,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let (values, files) = split_files(&args.words);
    let plan = Scope { files, formulas: args.formulas.clone(), readings: args.readings.clone() }
        .plan(console, Purpose::Suggesting);
    let subject = plan.single()?;
    console.reserve_report(args.destination.output.as_deref())?;
    let schema = subject.schema();
    let assignments = Assignments::parse(&values, subject)?;
    let mut problems = plan.problems.clone();
    problems.absorb(assignments.warnings.clone());
    let runs_fit = args.ties || args.search.is_set();
    let fit = runs_fit.then(|| args.search.run(subject, 0, 0, &mut Default::default())).transpose()?;
    let ties = fit.as_ref().map(|fit| fit.versions()).transpose()?;
    let found = suggest(
        subject,
        &ties.as_ref().unwrap_or(&subject.versions).iter().collect::<Vec<_>>(),
        &assignments,
        args.limit,
        &mut problems,
    )?;
    if args.destination.format == Format::Csv {
        console.write(args.destination.output.as_deref(), |out, _| suggestions::csv(out, schema, &found))?;
    } else {
        let table = |screen: &mut report::terminal::Screen| {
            fit.iter().try_for_each(|fit| report::fit::ties(screen, fit))?;
            suggestions::table(screen, schema, &found)
        };
        console.deliver(&args.destination, || suggestions::to_json(schema, &found, &problems), table)?;
    }
    console.conclude(&problems)
}
