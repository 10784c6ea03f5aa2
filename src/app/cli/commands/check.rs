//! `theorycheck check`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::options::{PublishOptions, Scope, format_parser, print_published_columns};
use crate::cli::output::{Console, print_note, with_progress_bar};
use crate::disk::files::real_path;
use crate::disk::output_target::OutputTarget;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::files::with_slashes;
use gate::FailOn;
use project::check::{CheckSettings, Report, check};
use project::plan::{Plan, Purpose};
use report::{Format, View};
use std::path::{Path, PathBuf};

/// Test the formulas against the readings, and report any grades that have changed since the last `accept`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Check the whole project:
    theorycheck check
  Check one version against some of the readings:
    theorycheck check -s hits -f v2 --where 'STR > 100'
  Check a formula against a file, without a project:
    theorycheck check hits.csv -e 'damage = 4 * STR + 12'
  Make a web page with a calculator for players:
    theorycheck check --format html -o page.html")]
pub(crate) struct Args {
    /// List the exact readings too, and show the details of the odds
    #[arg(long)]
    all: bool,
    /// List at most N readings for each version; the totals still count all of them
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// What makes the check fail: a `change` from the snapshots, a `regression` (a change for the worse), any
    /// `failed` value, any `lenient` or failed value, or `never` [default: `fail-on` in the config, or else change]
    #[arg(long, value_name = "LEVEL", value_parser = fail_on_parser())]
    fail_on: Option<FailOn>,
    /// For CI: a folder with the base branch checked out; readings that have no snapshot yet are compared with their
    /// grades there
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
    /// The format of the report
    #[arg(long, default_value = "table", value_parser = format_parser(&Format::ALL))]
    format: Format,
    /// Write the report to this file instead of the screen
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the report in another format, such as html=page.html; can be repeated
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse_extra_report)]
    reports: Vec<WantedReport>,
    #[command(flatten)]
    publishing: PublishOptions,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Clone)]
struct WantedReport {
    format: Format,
    /// `None` stands for standard output.
    path: Option<PathBuf>,
}

fn fail_on_parser() -> impl TypedValueParser<Value = FailOn> {
    let level_named =
        |name: String| FailOn::ALL.into_iter().find(|level| level.name() == name).unwrap_or_default();
    PossibleValuesParser::new(FailOn::ALL.map(FailOn::name)).map(level_named)
}

fn parse_extra_report(text: &str) -> Result<WantedReport, String> {
    let Some((name, file)) = text.split_once('=').filter(|(_, file)| !file.is_empty()) else {
        return Err("write FORMAT=FILE, as in junit=report.xml".to_owned());
    };
    let Some(format) = Format::named(name) else {
        let help = suggestion(name, Format::ALL.map(Format::name)).unwrap_or_default();
        return Err(format!("`{name}` is not a format; {help}"));
    };
    Ok(WantedReport { format, path: Some(file.into()) })
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    console.warn_of_misleading_file_name::<Args>();
    let mut plan = args.scope.plan(console, Purpose::Grading);
    args.publishing.add_to(&mut plan);
    if let Some(base) = &args.base {
        console.guard.protect_project(base);
    }
    let mut wanted_reports = vec![WantedReport { format: args.format, path: args.output.clone() }];
    wanted_reports.extend_from_slice(&args.reports);
    for wanted in &wanted_reports {
        console.reserve_report(wanted.path.as_deref())?;
    }

    let settings = settings(args, &wanted_reports, console);
    let progress = Progress::default();
    let report = with_progress_bar("grading", &progress, || check(&plan, &settings, &progress));
    console.print_problems(&report.problems);

    let view = View {
        all: args.all,
        limit: args.limit,
        folder: folder_in_repository(&plan).unwrap_or_default(),
        workbench: args.publishing.workbench.clone(),
        ..args.scope.view()
    };
    // If one report cannot be written, the others still are.
    let mut failures = Problems::default();
    for wanted in &wanted_reports {
        if let Err(problem) = write_report(wanted, &plan, &report, &view, console) {
            failures.push(problem);
        }
    }
    let exit = if report.problems.has_errors() {
        Exit::Problem
    } else if report.passed() {
        Exit::Passed
    } else {
        Exit::CheckFailed
    };
    let is_on_screen =
        args.output.as_deref().is_none_or(|path| OutputTarget::of(path) == OutputTarget::StandardOutput);
    if !is_on_screen && !matches!(exit, Exit::Passed) {
        print_note(&report::check::headline(&report));
    }
    failures.into_result(exit)
}

fn settings(args: &Args, wanted_reports: &[WantedReport], console: &Console) -> CheckSettings {
    let formats = || wanted_reports.iter().map(|wanted| wanted.format);
    CheckSettings {
        fail_on: args.fail_on,
        base: args.base.clone().map(|folder| (console.files.clone(), folder)),
        lists_all: args.all,
        keep: most_readings_listed(args, formats()),
        keep_for_others: most_readings_listed(args, formats().filter(|format| format.lists_every_version())),
        keeps_sample: formats().any(|format| format == Format::Html),
        is_accepting: false,
    }
}

/// The most readings that any of these formats lists, or `None` if one of them lists all.
fn most_readings_listed(args: &Args, formats: impl Iterator<Item = Format>) -> Option<usize> {
    let mut most = 0;
    for format in formats {
        let limit = args.limit.or(format.default_limit(args.all))?;
        most = most.max(limit);
    }
    Some(most)
}

/// The project's folder below the top of its git repository, such as `games/hits/`. GitHub wants paths from the top.
fn folder_in_repository(plan: &Plan) -> Option<String> {
    let root = match &plan.project {
        Some(project) => project.root().to_owned(),
        None => real_path(Path::new(".")),
    };
    let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
    let folder = with_slashes(root.strip_prefix(top).ok()?);
    if folder.is_empty() { None } else { Some(folder + "/") }
}

fn write_report(
    wanted: &WantedReport,
    plan: &Plan,
    report: &Report,
    view: &View,
    console: &Console,
) -> Result<(), Problem> {
    let mut published = Vec::new();
    console.write(wanted.path.as_deref(), |out, color| {
        published = report::check::write(wanted.format, plan, report, &View { color, ..view.clone() }, out)?;
        Ok(())
    })?;
    print_published_columns(&published);
    Ok(())
}
