//! `theorycheck accept` and `theorycheck review`

use super::options::Scope;
use super::output::{Console, Ending, Exit};
use super::watch::{tidy_on_interrupt, watched};
use crate::disk::lock::lock_project;
use crate::disk::snapshots;
use crate::disk::staging::Staging;
use engine::base::names::caseless;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use project::check::{Report, Settings, Update, check};
use project::plan::{Plan, Purpose};
use rayon::prelude::*;
use report::acceptance;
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

fn pending(scope: &Scope, console: &Console) -> (Plan, Report) {
    let mut plan = scope.plan(console, Purpose::Grading);
    let progress = Progress::default();
    for subject in &plan.subjects {
        let guests = subject.versions.iter().filter(|version| !version.declared).map(|version| &version.name);
        let outsiders = subject.sets.iter().filter(|set| set.key.is_none()).map(|set| &set.name);
        for name in guests.chain(outsiders) {
            let help = "only a suite's own sets and versions do: put a set under fixtures/SUITE, and a formula under formulas/SUITE";
            plan.problems.push(Problem::new(format!("`{name}` cannot have a snapshot")).help(help));
        }
    }
    let settings =
        Settings { accepting: true, keep: Some(0), keep_for_others: Some(0), ..Settings::default() };
    let report = watched("grading", &progress, || check(&plan, &settings, &progress));
    console.tell(&report.problems);
    (plan, report)
}

fn apply(plan: &Plan, report: &Report, updates: &[&Update], console: &Console) -> Ending {
    // Not every file system has locks, and snapshots can be made again, so this goes on without one.
    let _lock = plan.project.as_ref().map(|project| lock_project(project));
    let (writes, removals): (Vec<&Update>, Vec<&Update>) =
        updates.iter().partition(|update| update.lines.is_some());
    // Some systems take names that differ only in case or accents for one file, so such a removal must come first.
    let written: HashSet<String> = writes.iter().map(|update| caseless(&update.name)).collect();
    let (renamed, gone): (Vec<_>, Vec<_>) =
        removals.into_iter().partition(|update| written.contains(&caseless(&update.name)));
    let ordered = [renamed, writes, gone].concat();

    // Everything is staged first, so that a full disk changes no snapshot.
    tidy_on_interrupt();
    let staging = Staging::default();
    let staged: Vec<_> = ordered.par_iter().map(|update| snapshots::stage(update, &staging)).collect();
    let staged = staged.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut failures = Problems::default();
    let mut done = Vec::new();
    for (update, staged) in ordered.into_iter().zip(staged) {
        // After a failure an old snapshot stays, since the one that takes its place may be missing.
        let is_held_back = staged.is_none() && failures.any();
        if !is_held_back && failures.keep(snapshots::apply(update, staged)).is_some() {
            done.push(update);
        }
    }
    console.show(None, |screen| acceptance::done(screen, report, &done))?;
    failures.or(if report.problems.any() { Exit::Problem } else { Exit::Passed })
}

pub(super) fn accept(args: &AcceptArgs, console: &Console) -> Ending {
    let (plan, report) = pending(&args.scope, console);
    console.show(None, |screen| acceptance::summary(screen, &report))?;
    apply(&plan, &report, &report.updates.iter().flat_map(|set| &set.updates).collect::<Vec<_>>(), console)
}

pub(super) fn review(args: &ReviewArgs, console: &Console) -> Ending {
    if !console.is_interactive() {
        let help = format!("to accept everything, run `theorycheck accept{}`", args.scope.view().scope);
        return Err(Problem::new("`review` asks questions, and so needs a terminal").help(help).into());
    }
    let (plan, report) = pending(&args.scope, console);
    let mut accepted = Vec::new();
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
    apply(&plan, &report, &accepted, console)
}
