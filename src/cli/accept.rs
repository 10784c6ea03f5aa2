//! `theorycheck accept` and `theorycheck review`

use super::options::Scope;
use super::watch::watched;
use super::{Console, Ending, Exit};
use crate::base::problem::{Problem, Problems};
use crate::base::progress::Progress;
use crate::base::wording::{counted, grouped, joined};
use crate::check::{Purpose, Report, SetUpdates, Settings, check};
use crate::report::terminal::{DOUBTFUL, PLAIN, Screen};
use crate::report::{phrases, table};
use crate::snapshot::{Change, Update};
use rayon::prelude::*;

const FILES_NAMED: usize = 20;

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
    let settings =
        Settings { accepting: true, keep: Some(0), keep_for_others: Some(0), ..Settings::default() };
    let report = watched("grading", &progress, || check(&plan, &settings, &progress));
    console.tell(&report.problems);
    report
}

fn apply(report: &Report, updates: &[&Update], console: &Console) -> Ending {
    // Removals come last and in turn, since each may take an empty folder with it.
    let (writes, removals): (Vec<&Update>, Vec<&Update>) =
        updates.iter().partition(|update| update.text.is_some());
    let mut outcomes: Vec<_> = writes.par_iter().map(|update| update.apply().map(|()| *update)).collect();
    outcomes.extend(removals.iter().map(|update| update.apply().map(|()| *update)));
    let mut failures = Problems::default();
    let done: Vec<&Update> = outcomes.into_iter().filter_map(|outcome| failures.keep(outcome)).collect();
    console.show(None, |screen| {
        for update in done.iter().take(FILES_NAMED) {
            screen.line(
                PLAIN,
                &format!("{} {}", if update.text.is_some() { "wrote" } else { "removed" }, update.name),
            )?;
        }
        if done.len() > FILES_NAMED {
            screen.say(&format!("… and {} more", grouped(done.len() - FILES_NAMED)))?;
        }
        for summary in
            report.suites.iter().flat_map(|suite| &suite.tally.sets).filter(|summary| !summary.is_sound)
        {
            screen.text(
                DOUBTFUL,
                0,
                &format!("{} has problems, and was not accepted.", summary.set.place()),
            )?;
        }
        match done.len() {
            0 if report.problems.any() || !report.updates.is_empty() => {
                screen.say("No snapshot was changed.")
            }
            0 => screen.say("The snapshots are up to date."),
            count => {
                screen.say(&format!("{} changed; commit the snapshots folder.", counted(count, "snapshot")))
            }
        }
    })?;
    failures.or(if report.problems.any() { Exit::Problem } else { Exit::Passed })
}

pub(super) fn accept(args: &AcceptArgs, console: &Console) -> Ending {
    let report = pending(&args.scope, console);
    console.show(None, |screen| {
        let changed = report
            .results
            .iter()
            .filter(|result| !result.changes.present().is_empty() && !report.updates.is_empty());
        changed.into_iter().try_for_each(|result| {
            screen.say(&format!("{}: {}", result.label(), phrases::change_summary(result)))
        })
    })?;
    apply(&report, &report.updates.iter().flat_map(|set| &set.updates).collect::<Vec<_>>(), console)
}

fn show_set(screen: &mut Screen, report: &Report, set: &SetUpdates) -> std::io::Result<()> {
    for result in report.results_of(Some(&set.suite)) {
        let changes: Vec<&Change> = result.changed.iter().filter(|change| *change.set == set.set).collect();
        if !changes.is_empty() || result.switch.is_some() {
            table::changes(screen, result, &changes)?;
        }
    }
    screen.gap()?;
    let lines = |update: &Update| {
        update.text.as_ref().map(|text| {
            crate::snapshot::Snapshot::parse(text, "").map_or(0, |snapshot| snapshot.entries.len())
        })
    };
    let each = |update: &Update| {
        lines(update).map_or(format!("remove {}", update.name), |count| {
            format!("write {} ({})", update.name, counted(count, "reading"))
        })
    };
    screen.say(&format!("Accepting would {}.", joined(set.updates.iter().map(each), ", ")))
}

pub(super) fn review(args: &ReviewArgs, console: &Console) -> Ending {
    if !console.is_interactive() {
        let help = format!("to accept everything, run `theorycheck accept{}`", args.scope.view().scope);
        return Err(Problem::new("`review` asks questions, and so needs a terminal").help(help).into());
    }
    let (report, mut accepted) = (pending(&args.scope, console), Vec::new());
    'sets: for (index, set) in report.updates.iter().enumerate() {
        console.show(None, |screen| {
            screen.heading(&format!(
                "Set {} of {}: fixtures/{}/{}",
                index + 1,
                report.updates.len(),
                set.suite,
                set.set
            ))?;
            show_set(screen, &report, set)
        })?;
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
