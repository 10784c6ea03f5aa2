//! `theorycheck inspect`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::options::{Destination, FileOptions};
use crate::cli::output::Console;
use project::contribute::open_set;
use project::plan::{Plan, Request};
use readings::inspect::inspect;
use std::path::PathBuf;

/// Show the tables in a file, or the kinds of line in a log, and the flags that read each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  See what a workbook holds:
    theorycheck inspect farming.xlsx
  Get a template for each kind of line in a battle log:
    theorycheck inspect fight.log
  See how one table would be read as a grid:
    theorycheck inspect farming.xlsx --range B10:G --across genes")]
pub(crate) struct Args {
    /// A spreadsheet, CSV or JSON file, a pasted table, or a log
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    file_options: FileOptions,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    let request = Request { files: vec![args.file.clone()], ..Request::default() };
    console.guard.protect_inputs(&console.files, &request, &Plan::default());
    console.reserve_report(args.destination.path())?;
    let set = open_set(&console.files, &args.file, &args.file_options.facts())?;
    let found = inspect(&set)?;
    args.destination.write_json_or_table(
        console,
        || report::inspect::to_json(&set.name, &found),
        |screen| report::inspect::table(screen, &set.name, &found),
    )?;
    Ok(Exit::Passed)
}
