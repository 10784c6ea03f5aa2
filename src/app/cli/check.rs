//! `theorycheck check`

use super::options::Scope;
use super::output::formats;
use super::output::{Console, Ending, Exit};
use super::publishing::{Publishing, name_published_columns};
use super::watch::watched;
use crate::disk::files::real_path;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use engine::base::progress::Progress;
use engine::files::slashed;
use gate::FailOn;
use project::check::{Settings, check};
use project::plan::{Plan, Purpose};
use report::{self, Format, View};
use std::path::{Path, PathBuf};

/// Grade the readings, and compare the grades with the snapshots
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck check
  theorycheck check -s hits -f v2 --where 'STR > 100'
  theorycheck check hits.csv -e 'damage = 4 * STR + 12'")]
pub(super) struct Args {
    /// List exact readings too
    #[arg(long)]
    all: bool,
    /// List at most N readings for each version; the counts stay whole
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// What turns the run red [default: the config's, or change]
    #[arg(long, value_name = "LEVEL", value_parser = fail_on())]
    fail_on: Option<FailOn>,
    /// A checkout of the base branch, to guard readings that nobody has accepted
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
    /// The form of the report
    #[arg(long, default_value = "table", value_parser = formats(&Format::ALL))]
    format: Format,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report in this form; repeatable
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = extra_report)]
    reports: Vec<(Format, PathBuf)>,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    scope: Scope,
}

fn fail_on() -> impl TypedValueParser<Value = FailOn> {
    let level = |name: String| FailOn::ALL.into_iter().find(|level| level.name() == name).unwrap_or_default();
    PossibleValuesParser::new(FailOn::ALL.map(FailOn::name)).map(level)
}

fn extra_report(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = text
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("write FORMAT=FILE, as in junit=report.xml")?;
    let help = engine::base::names::suggestion(format, Format::ALL.map(Format::name)).unwrap_or_default();
    Ok((Format::named(format).ok_or(format!("`{format}` is not a format; {help}"))?, file.into()))
}

/// GitHub wants paths from the top of the repository.
fn folder_in_workspace(plan: &Plan) -> Option<String> {
    let root =
        plan.project.as_ref().map_or_else(|| real_path(Path::new(".")), |project| project.root().to_owned());
    let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
    let folder = slashed(root.strip_prefix(top).ok()?);
    (!folder.is_empty()).then(|| folder + "/")
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let mut plan = args.scope.plan(console, Purpose::Grading);
    args.publishing.add_to(&mut plan);
    let extras = args.reports.iter().map(|(format, path)| (*format, Some(path.as_path())));
    let targets: Vec<(Format, Option<&Path>)> =
        [(args.format, args.output.as_deref())].into_iter().chain(extras).collect();
    if let Some(base) = &args.base {
        console.guard.protect_project(base);
    }
    targets.iter().try_for_each(|(_, path)| console.reserve_report(*path))?;
    // The most that any of these formats lists; none, for all of them, beats any number.
    let most = |formats: &mut dyn Iterator<Item = Format>| {
        formats
            .map(|format| args.limit.or(format.default_limit(args.all)))
            .try_fold(0, |most, limit| Some(limit?.max(most)))
    };
    let formats = || targets.iter().map(|(format, _)| *format);
    let settings = Settings {
        fail_on: args.fail_on,
        base: args.base.clone().map(|folder| (console.files.clone(), folder)),
        all: args.all,
        keep: most(&mut formats()),
        keep_for_others: most(&mut formats().filter(|format| format.lists_every_version())),
        sample: formats().any(|format| format == Format::Html),
        accepting: false,
    };
    let progress = Progress::default();
    let report = watched("grading", &progress, || check(&plan, &settings, &progress));
    console.tell(&report.problems);
    let view = View {
        all: args.all,
        limit: args.limit,
        folder: folder_in_workspace(&plan).unwrap_or_default(),
        ..args.scope.view()
    };
    let mut failures = engine::base::problem::Problems::default();
    for (format, path) in targets {
        let mut published = Vec::new();
        let written = console.write(path, |out, color| {
            published = report::write(format, &plan, &report, &View { color, ..view.clone() }, out)?;
            Ok(())
        });
        if failures.keep(written).is_some() {
            name_published_columns(&published);
        }
    }
    let exit = if report.problems.any() {
        Exit::Problem
    } else if report.passed() {
        Exit::Passed
    } else {
        Exit::GateFailed
    };
    failures.or(exit)
}
