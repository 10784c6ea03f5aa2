//! Results as text, one file for each format. Nothing here grades or decides.

pub(crate) mod answers;
pub(crate) mod comparison;
pub(crate) mod csv;
pub(crate) mod diagnosis;
pub(crate) mod explanation;
mod findings;
pub(crate) mod fit;
mod github;
pub(crate) mod json;
mod junit;
mod markdown;
pub(crate) mod page;
pub(crate) mod phrases;
pub(crate) mod problems;
pub(crate) mod suggestions;
pub(crate) mod table;
pub(crate) mod terminal;

use crate::check::{Plan, Report};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Table,
    Json,
    Markdown,
    Junit,
    Github,
    Csv,
    Html,
}

/// Readings that a table lists for each version, unless told otherwise.
pub(crate) const SCREENFUL: usize = 10;

impl Format {
    /// How many readings of a version this format lists where `--limit` is not given; none for all.
    pub fn default_limit(self, all: bool) -> Option<usize> {
        match self {
            Self::Table => (!all).then_some(SCREENFUL),
            Self::Markdown => Some(if all { 1000 } else { 50 }),
            Self::Github => Some(github::CONSIDERED),
            Self::Junit => Some(1000),
            Self::Html => Some(0),
            Self::Json | Self::Csv => None,
        }
    }

    /// Whether it lists the misses of versions that are neither current nor asked for.
    pub fn lists_every_version(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub color: bool,
    pub all: bool,
    pub limit: Option<usize>,
    /// The arguments that narrowed the run, for the commands that a report suggests.
    pub scope: String,
    /// The same without files or a condition, for `explain`.
    pub formulas: String,
    /// The project's folder within its repository, for annotations.
    pub folder: String,
}

impl View {
    fn limit_for(&self, format: Format) -> Option<usize> {
        self.limit.or(format.default_limit(self.all))
    }
}

pub(crate) fn write(
    format: Format,
    plan: &Plan,
    report: &Report,
    view: &View,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Table => table::write(report, view, out),
        Format::Json => json::write(report, view, out),
        Format::Markdown => markdown::write(report, view, out),
        Format::Junit => junit::write(report, view, out),
        Format::Github => github::write(report, view, out),
        Format::Csv => csv::write(report, view, out),
        Format::Html => page::write(plan, report, None, out),
    }
}

impl Report {
    /// Writes what `theorycheck check --format json` prints.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        json::write(self, &View::default(), &mut out)
    }
}
