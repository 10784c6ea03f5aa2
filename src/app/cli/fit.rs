//! `theorycheck fit`

use super::options::Scope;
use super::output::{Console, Destination, Ending};
use super::saving;
use super::watch::{on_interrupt, watched};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::number::Number;
use project::plan::{Purpose, Subject};
use report::{self, Format};
use research::fit::{Fit, FitSettings, fit};
use std::path::PathBuf;
use std::sync::Arc;

const USUAL_TIES: usize = 8;

/// Search a formula's constants, roundings and order for the best score
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck fit -s hits -f v2 --rounding --save formulas/hits/v3.formula
  theorycheck fit -s hits --vary 'rules.divisor in 1..8 step 0.01'
  theorycheck fit hits.csv -e 'param b = 0 in 0..99; damage = 4 * STR + b'")]
pub(super) struct Args {
    /// Write the best formula, and any changed table, here
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// List at most N values fixed, N broken and N ties
    #[arg(long, value_name = "N", default_value_t = 5)]
    limit: usize,
    #[command(flatten)]
    destination: Destination<false>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct Search {
    /// Also try each rounding, and none, at every rounding, step and function result
    #[arg(long)]
    rounding: bool,
    /// Also try every order of each pipeline's stages
    #[arg(long)]
    order: bool,
    /// Also try exact, f64 and f32 numbers
    #[arg(long)]
    numbers: bool,
    /// Also vary a table's column or cell, as in 'rules.divisor in 1..8'; repeatable
    #[arg(long, value_name = "CELLS in RANGE")]
    vary: Vec<String>,
    /// Vary only these params, steps, functions and tables
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// The most candidates to try; one with many draws counts for several [default: some seconds' worth]
    #[arg(long, value_name = "N", value_parser = budget)]
    budget: Option<u64>,
    /// Seeds the search of a large space, and the holdout
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep this share of the readings from the search, and score on them too
    #[arg(long, value_name = "N%", value_parser = share)]
    holdout: Option<f64>,
}

pub(super) fn budget(text: &str) -> Result<u64, &'static str> {
    let number = text.replace([',', '_'], "").parse::<Number>().ok().and_then(|number| number.to_i64());
    number
        .and_then(|number| u64::try_from(number).ok())
        .filter(|number| *number > 0)
        .ok_or("write a count of 1 or more, such as 100000 or 1e7")
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|share| *share > 0.0 && *share < 1.0)
        .ok_or("write a share between 0% and 100%, such as 20%")
}

impl Search {
    pub fn is_set(&self) -> bool {
        self.rounding || self.order || self.numbers || !self.vary.is_empty() || !self.only.is_empty()
    }

    /// Keeps at least `ties` ties, and the readings for `listed` values fixed and as many broken.
    pub fn run(
        &self,
        subject: &Subject,
        ties: usize,
        listed: usize,
        problems: &mut Problems,
    ) -> Result<Fit, Problems> {
        let &Self { rounding, order, numbers, budget, seed, .. } = self;
        let only = self.only.iter().map(|name| name.trim().to_owned()).collect();
        let settings = FitSettings {
            rounding,
            order,
            numbers,
            vary: self.vary.clone(),
            only,
            budget,
            seed,
            holdout: self.holdout.unwrap_or(0.0),
            ties: ties.max(USUAL_TIES),
            listed,
        };
        let progress = Arc::new(Progress::default());
        on_interrupt(Some(progress.clone()));
        watched("searching; Ctrl-C keeps the best so far", &progress, || {
            fit(subject, &settings, &progress, problems)
        })
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.scope.plan(console, Purpose::Studying);
    let subject = plan.single()?;
    saving::reserve(console, args.save.as_deref())?;
    console.reserve_report(args.destination.output.as_deref())?;
    let mut problems = plan.problems.clone();
    let listed = if args.destination.format == Format::Json { usize::MAX } else { args.limit };
    let fit = args.search.run(subject, args.limit, listed, &mut problems)?;
    let files = args.save.as_ref().map(|path| fit.files(&*console.files, path)).unwrap_or_default();
    let saved = saving::save(console, &files, &mut problems);
    console.deliver(
        &args.destination,
        || report::fit::to_json(&fit, &saved, &problems),
        |screen| report::fit::table(screen, &fit, args.limit, &saved),
    )?;
    console.conclude(&problems)
}
