//! `theorycheck review`

use super::accept::{PendingChanges, describe_for_snapshots, refuse_files_outside_suite};
use crate::cli::exit::CommandResult;
use crate::cli::options::Scope;
use crate::cli::output::Console;
use engine::base::problem::Problem;
use project::plan::Purpose;

/// Like `accept`, but show the changes to each file of readings and ask before saving them
#[derive(clap::Args)]
#[command(mut_args = describe_for_snapshots)]
#[command(after_help = "Example:
  Go through the changes in the suite `hits`:
    theorycheck review -s hits")]
pub(crate) struct Args {
    #[command(flatten)]
    scope: Scope,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    if !console.is_interactive() {
        // `accept` is suggested only if it would take the same arguments.
        let mut plan = args.scope.plan(console, Purpose::Grading);
        refuse_files_outside_suite(&mut plan);
        plan.problems.into_result(())?;
        let help = format!("to accept everything, run `theorycheck accept{}`", args.scope.view().scope);
        return Err(Problem::new("`review` asks you questions, so it must be run in a terminal")
            .help(help)
            .into());
    }
    let changes = PendingChanges::find(&args.scope, console);
    let mut accepted = Vec::new();
    for (index, set) in changes.report.updates.iter().enumerate() {
        console.show(None, |screen| report::accept::set_to_review(screen, &changes.report, index))?;
        match ask_for_decision(console) {
            Decision::Accept => accepted.extend(&set.updates),
            Decision::Skip => {}
            Decision::Quit => break,
        }
    }
    changes.apply(&accepted, console)
}

enum Decision {
    Accept,
    Skip,
    /// Skips the remaining sets. Those already accepted are still written.
    Quit,
}

fn ask_for_decision(console: &Console) -> Decision {
    while let Some(answer) = console.ask("[a]ccept, [s]kip or [q]uit?") {
        match answer.to_lowercase().as_str() {
            "a" | "accept" | "y" | "yes" => return Decision::Accept,
            "s" | "skip" | "n" | "no" => return Decision::Skip,
            "q" | "quit" => return Decision::Quit,
            _ => {}
        }
    }
    Decision::Quit
}
