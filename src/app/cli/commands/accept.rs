//! `theorycheck accept`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::interrupts::remove_unfinished_files_on_interrupt;
use crate::cli::options::Scope;
use crate::cli::output::{Console, with_progress_bar};
use crate::disk::lock::lock_project;
use crate::disk::snapshots;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use project::check::{CheckSettings, Report, SnapshotUpdate, check};
use project::plan::{Plan, Purpose};

/// Save today's grades as the snapshots that `check` compares with, and delete the snapshots of files and versions
/// that no longer exist
#[derive(clap::Args)]
#[command(mut_args = describe_for_snapshots)]
#[command(after_help = "Examples:
  Accept the grades of the whole project:
    theorycheck accept
  Accept the grades of one file of readings:
    theorycheck accept fixtures/hits/new.csv")]
pub(crate) struct Args {
    #[command(flatten)]
    scope: Scope,
}

/// Only a suite's own files and versions have snapshots, so the help must not offer any others.
pub(super) fn describe_for_snapshots(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "files" => option.help("Use only these of the suite's files of readings"),
        "formulas" => option
            .value_name("VERSION")
            .help("Use only this version of the formula, such as v2; can be repeated"),
        "expressions" => option.hide(true),
        _ => option,
    }
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    let changes = PendingChanges::find(&args.scope, console);
    console.show(None, |screen| report::accept::summary(screen, &changes.report))?;
    let updates: Vec<&SnapshotUpdate> = changes.report.updates.iter().flat_map(|set| &set.updates).collect();
    changes.apply(&updates, console)
}

/// How the snapshots would have to change to hold today's grades. `review` uses this too.
pub(super) struct PendingChanges {
    plan: Plan,
    pub report: Report,
}

impl PendingChanges {
    /// Grades the readings, and prints any problems.
    pub fn find(scope: &Scope, console: &Console) -> Self {
        let mut plan = scope.plan(console, Purpose::Grading);
        refuse_files_outside_suite(&mut plan);
        let settings = CheckSettings {
            is_accepting: true,
            keep: Some(0),
            keep_for_others: Some(0),
            ..CheckSettings::default()
        };
        let progress = Progress::default();
        let report = with_progress_bar("grading", &progress, || check(&plan, &settings, &progress));
        console.print_problems(&report.problems);
        Self { plan, report }
    }

    /// Makes these of the report's updates, and says what was done.
    pub fn apply(&self, updates: &[&SnapshotUpdate], console: &Console) -> CommandResult {
        // Not every file system has locks, and snapshots can be made again, so this goes on without one.
        let _lock = self.plan.project.as_ref().map(|project| lock_project(project));
        remove_unfinished_files_on_interrupt();
        let mut failures = Problems::default();
        let done = snapshots::apply_updates(updates, &mut failures)?;
        console.show(None, |screen| report::accept::done(screen, &self.report, &done))?;
        failures.into_result(Exit::after(&self.report.problems))
    }
}

pub(super) fn refuse_files_outside_suite(plan: &mut Plan) {
    let help = "only readings and formulas that belong to a suite have snapshots; put a file of readings in fixtures/SUITE, and a formula in formulas/SUITE. If you gave --range, --across, --line or --column, put that in the config instead";
    for suite in &plan.suites {
        let versions =
            suite.versions.iter().filter(|version| !version.is_declared).map(|version| &version.name);
        let sets = suite.sets.iter().filter(|set| set.key.is_none()).map(|set| &set.name);
        for name in versions.chain(sets) {
            plan.problems.push(Problem::new(format!("`{name}` cannot have a snapshot")).help(help));
        }
    }
}
