//! `theorycheck discover`

use super::fit::{budget, share};
use super::options::{self, Scope};
use super::output::{Console, Destination, Ending};
use super::saving;
use super::watch::{on_interrupt, watched};
use discover::{DiscoverSettings, Discovery, discover};
use engine::base::problem::Problem;
use engine::base::progress::Progress;
use project::config::Project;
use project::plan::{Purpose, Request, Wanted};
use readings::guess::identifier;
use report::{Format, SCREENFUL, discovery};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Find a formula from the readings alone, or mend one that has the wrong shape
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck discover hits.csv --outputs damage --save found.formula
  theorycheck discover hits.csv -f rough.formula --save found.formula
  theorycheck discover -s hits --fresh")]
pub(super) struct Args {
    /// The columns to find a formula for [default: those that the config or the formula names]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    outputs: Vec<String>,
    /// The only columns that it may bring into the formula
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    inputs: Vec<String>,
    /// Start from the readings alone, and not from the current version
    #[arg(long)]
    fresh: bool,
    /// Write the formula, and copies of its tables, here
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// About how many formulas to try for each output [default: some twenty seconds' worth]
    #[arg(long, value_name = "N", value_parser = budget)]
    budget: Option<u64>,
    /// Seeds the choice of readings to keep from the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep this share of the readings from the search [default: 15%, from 20 readings on]
    #[arg(long, value_name = "N%", value_parser = share)]
    holdout: Option<f64>,
    /// List at most N slips
    #[arg(long, value_name = "N", default_value_t = SCREENFUL)]
    limit: usize,
    #[command(flatten)]
    destination: Destination<false>,
    #[command(flatten)]
    scope: Scope,
}

fn request(args: &Args, console: &Console) -> Result<Request, Problem> {
    let mut request = Request { reads_all_columns: true, ..args.scope.request(console, Purpose::Studying) };
    if request.suites.is_empty() && request.wanted.is_empty() && !request.files.is_empty() {
        if !args.outputs.is_empty() {
            // With no config, it takes a formula to say which columns are outputs.
            request.wanted.push(Wanted::Text(
                args.outputs.iter().map(|output| format!("{} = 0\n", identifier(output))).collect(),
            ));
        } else if Project::find(&console.files, Path::new(".")).is_none() {
            return Err(Problem::new("say which column the game showed as the result")
                .help("add --outputs COLUMN, or give a formula to mend with -f"));
        }
    }
    Ok(request)
}

/// The formula comes last.
fn files(found: &Discovery, path: &Path) -> Vec<(PathBuf, String)> {
    let mut files: Vec<_> =
        found.draft.tables.iter().map(|(name, text)| (path.with_file_name(name), text.clone())).collect();
    files.sort();
    let heading = if found.start.is_none() { "# Found by `theorycheck discover`.\n" } else { "" };
    files.extend(
        (!found.draft.text.is_empty()).then(|| (path.to_owned(), format!("{heading}{}", found.draft.text))),
    );
    files
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = options::plan(&request(args, console)?, console);
    let subject = plan.single()?;
    saving::reserve(console, args.save.as_deref())?;
    console.reserve_report(args.destination.output.as_deref())?;
    let settings = DiscoverSettings {
        outputs: args.outputs.clone(),
        inputs: args.inputs.clone(),
        is_fresh: args.fresh,
        budget: args.budget,
        seed: args.seed,
        holdout: args.holdout,
        stem: args
            .save
            .as_deref()
            .and_then(Path::file_stem)
            .map_or("found".into(), |stem| stem.to_string_lossy().into_owned()),
        listed: if args.destination.format == Format::Json { usize::MAX } else { args.limit },
    };
    let mut problems = plan.problems.clone();
    let progress = Arc::new(Progress::default());
    on_interrupt(Some(progress.clone()));
    let found = watched("searching; Ctrl-C keeps the best so far", &progress, || {
        discover(subject, &settings, &progress, &mut problems)
    })?;
    let to_save = args.save.as_deref().map(|path| files(&found, path)).unwrap_or_default();
    let saved = saving::save(console, &to_save, &mut problems);
    if args.save.is_some() && found.draft.text.is_empty() {
        problems.push(Problem::new("nothing was saved, since no formula was found").warning());
    }
    console.deliver(
        &args.destination,
        || discovery::to_json(&found, &saved, &problems),
        |screen| discovery::table(screen, &found, &saved),
    )?;
    console.conclude(&problems)
}
