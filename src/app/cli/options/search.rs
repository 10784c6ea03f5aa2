//! The options of a search, which `fit` and `suggest` share. `discover` shares two of the parsers.

use crate::cli::output::with_stoppable_search;
use engine::base::problem::Problems;
use engine::number::Number;
use project::plan::ReadySuite;
use research::fit::{Fit, FitSettings, fit};

const FEWEST_TIES_KEPT: usize = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchOptions {
    /// Also try each way of rounding, and not rounding, at every step, every function's result and every place that
    /// already rounds
    #[arg(long)]
    rounding: bool,
    /// Also try the stages of each pipeline, such as x |> f |> g, in every order
    #[arg(long)]
    order: bool,
    /// Also try each kind of arithmetic: exact fractions, and 64-bit and 32-bit floating point (f64 and f32)
    #[arg(long)]
    numbers: bool,
    /// Also try other values in a table's column or cell, such as 'rules.divisor in 1..8'; can be repeated
    #[arg(long, value_name = "CELLS in RANGE")]
    vary: Vec<String>,
    /// Change only these params, steps, functions and tables, such as cap,bonus
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Try at most N variants of the formula; one with many random outcomes counts as several [default: several
    /// seconds' worth]
    #[arg(long, value_name = "N", value_parser = parse_budget)]
    budget: Option<u64>,
    /// Use another number to get other random choices in a large search and in --holdout
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Hide this share of the readings from the search, such as 20%, and then test the result on them
    #[arg(long, value_name = "N%", value_parser = parse_share)]
    holdout: Option<f64>,
}

/// How much of a search's result will be listed, and so must be kept.
#[derive(Default)]
pub(crate) struct ListLimits {
    pub ties: usize,
    /// This many values that were fixed, and as many that were broken.
    pub changed_values: usize,
}

impl SearchOptions {
    pub fn says_what_to_vary(&self) -> bool {
        self.rounding || self.order || self.numbers || !self.vary.is_empty() || !self.only.is_empty()
    }

    pub fn run_fit(
        &self,
        suite: &ReadySuite,
        limits: ListLimits,
        problems: &mut Problems,
    ) -> Result<Fit, Problems> {
        let settings = FitSettings {
            rounding: self.rounding,
            order: self.order,
            numbers: self.numbers,
            vary: self.vary.clone(),
            only: self.only.iter().map(|name| name.trim().to_owned()).collect(),
            budget: self.budget,
            seed: self.seed,
            holdout: self.holdout.unwrap_or(0.0),
            ties: limits.ties.max(FEWEST_TIES_KEPT),
            listed: limits.changed_values,
        };
        with_stoppable_search(|progress| fit(suite, &settings, progress, problems))
    }
}

pub(crate) fn parse_budget(text: &str) -> Result<u64, &'static str> {
    let number = text.replace([',', '_'], "").parse::<Number>().ok();
    match number.and_then(|number| number.to_i64()) {
        Some(count @ 1..) => Ok(count as u64),
        _ => Err("write a whole number of 1 or more, such as 100000 or 1e7"),
    }
}

/// Reads both `20%` and `0.2` as 0.2.
pub(crate) fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().map(|percent| percent / 100.0),
        None => text.parse(),
    };
    match share {
        Ok(share) if share > 0.0 && share < 1.0 => Ok(share),
        _ => Err("write a percentage above 0% and below 100%, such as 20%"),
    }
}
