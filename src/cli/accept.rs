//! `theorycheck accept` and `theorycheck review`

use super::options::Scope;
use super::output::{Console, Ending, Exit};
use super::watch::watched;
use crate::base::names::caseless;
use crate::base::problem::{Problem, Problems};
use crate::check::{Report, Settings, Update, check};
use crate::plan::Purpose;
use crate::report::acceptance;
use crate::system::progress::Progress;
use rayon::prelude::*;
use std::collections::HashSet;

/// Write today's grades as the snapshots, and remove those of sets and versions that are gone
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  theorycheck accept\n  theorycheck accept fixtures/hits/new.csv")]
pub(super) struct AcceptArgs {
    #[command(flatten)]
    scope: Scope,
}

/// Go through the changes set by set, accepting or skipping each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  theorycheck review -s hits")]
pub(super) struct ReviewArgs {
    #[command(flatten)]
    scope: Scope,
}

fn pending(scope: &Scope, console: &Console) -> Report {
    let (mut plan, progress) = (scope.plan(console, Purpose::Grading), Progress::default());
    for subject in &plan.subjects {
        let guests = subject.versions.iter().filter(|version| !version.declared).map(|version| &version.name);
        let outsiders = subject.sets.iter().filter(|set| set.key.is_none()).map(|set| &set.name);
        for name in guests.chain(outsiders) {
            let help = "only a suite's own sets and versions do: put a set under fixtures/SUITE, and a formula under formulas/SUITE";
            plan.problems.push(Problem::new(format!("`{name}` cannot have a snapshot")).help(help));
        }
    }
    if let Some(project) = &plan.project {
        project.clear_leftovers();
    }
    let settings =
        Settings { accepting: true, keep: Some(0), keep_for_others: Some(0), ..Settings::default() };
    let report = watched("grading", &progress, || check(&plan, &settings, &progress));
    console.tell(&report.problems);
    report
}

fn apply<'a>(report: &Report, updates: &[&'a Update], console: &Console) -> Ending {
    let (writes, removals): (Vec<&'a Update>, Vec<&'a Update>) =
        updates.iter().partition(|update| update.lines.is_some());
    // Some systems take names that differ only in case or accents for one file, so such a removal must come first.
    let written: HashSet<String> = writes.iter().map(|update| caseless(&update.name)).collect();
    let (renamed, gone): (Vec<_>, Vec<_>) =
        removals.into_iter().partition(|update| written.contains(&caseless(&update.name)));
    let applied = |update: &'a Update| update.apply().map(|()| update);
    // Removals go in turn, since each may take an empty folder with it.
    let mut outcomes: Vec<_> = renamed.into_iter().map(applied).collect();
    outcomes.par_extend(writes.into_par_iter().map(applied));
    outcomes.extend(gone.into_iter().map(applied));
    let mut failures = Problems::default();
    let done: Vec<&Update> = outcomes.into_iter().filter_map(|outcome| failures.keep(outcome)).collect();
    console.show(None, |screen| acceptance::done(screen, report, &done))?;
    failures.or(if report.problems.any() { Exit::Problem } else { Exit::Passed })
}

pub(super) fn accept(args: &AcceptArgs, console: &Console) -> Ending {
    let report = pending(&args.scope, console);
    console.show(None, |screen| acceptance::summary(screen, &report))?;
    apply(&report, &report.updates.iter().flat_map(|set| &set.updates).collect::<Vec<_>>(), console)
}

pub(super) fn review(args: &ReviewArgs, console: &Console) -> Ending {
    if !console.is_interactive() {
        let help = format!("to accept everything, run `theorycheck accept{}`", args.scope.view().scope);
        return Err(Problem::new("`review` asks questions, and so needs a terminal").help(help).into());
    }
    let (report, mut accepted) = (pending(&args.scope, console), Vec::new());
    'sets: for (index, set) in report.updates.iter().enumerate() {
        console.show(None, |screen| acceptance::set_to_review(screen, &report, index))?;
        loop {
            match console.ask("[a]ccept, [s]kip or [q]uit?").map(|answer| answer.to_lowercase()).as_deref() {
                Some("a" | "accept" | "y" | "yes") => break accepted.extend(&set.updates),
                Some("s" | "skip" | "n" | "no") => break,
                Some("q" | "quit") | None => break 'sets,
                Some(_) => {}
            }
        }
    }
    apply(&report, &accepted, console)
}
