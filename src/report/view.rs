//! How a report was asked to look.

use crate::page::WorkbenchAddress;

/// How many readings a table lists for each version, unless it is told otherwise.
pub const SCREENFUL: usize = 10;
/// How many readings Markdown lists for each version, without `--all` and with it.
const MARKDOWN_READINGS: usize = 50;
const MARKDOWN_READINGS_WITH_ALL: usize = 1000;
/// GitHub shows only a few annotations, which are picked from this many of each version's worst misses.
pub(crate) const ANNOTATION_CANDIDATES: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Table,
    Json,
    Markdown,
    Junit,
    Github,
    Csv,
    Html,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Table, Self::Json, Self::Markdown, Self::Junit, Self::Github, Self::Csv, Self::Html];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Markdown => "markdown",
            Self::Junit => "junit",
            Self::Github => "github",
            Self::Csv => "csv",
            Self::Html => "html",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// How many readings of a version this format lists where `--limit` is not given. `None` means no limit.
    pub fn default_limit(self, has_all_flag: bool) -> Option<usize> {
        match self {
            Self::Table if has_all_flag => None,
            Self::Table => Some(SCREENFUL),
            Self::Markdown if has_all_flag => Some(MARKDOWN_READINGS_WITH_ALL),
            Self::Markdown => Some(MARKDOWN_READINGS),
            Self::Github => Some(ANNOTATION_CANDIDATES),
            // The page lists a sample of its own.
            Self::Html => Some(0),
            Self::Json | Self::Csv | Self::Junit => None,
        }
    }

    /// Whether this format lists the misses of versions that are neither current nor asked for.
    pub fn lists_every_version(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

/// The options of the command line that shape a report.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub color: bool,
    /// `--all`: exact readings are listed too, and so are details such as odds that fit.
    pub all: bool,
    /// `--limit`
    pub limit: Option<usize>,
    /// The arguments that narrowed the run, such as ` -s hits a.csv`, to repeat in a command that a report suggests.
    pub scope: String,
    /// The same arguments without the files and `--where`.
    pub formulas: String,
    /// The project's folder within its repository, for annotations.
    pub folder: String,
    /// `--workbench`: the page offers to open its suites there.
    pub workbench: Option<WorkbenchAddress>,
}

impl View {
    pub(crate) fn limit_for(&self, format: Format) -> Option<usize> {
        self.limit.or(format.default_limit(self.all))
    }

    /// As many of the items as `--limit` allows.
    pub(crate) fn limited<'a, T>(&self, items: &'a [T]) -> &'a [T] {
        &items[..items.len().min(self.limit.unwrap_or(usize::MAX))]
    }
}
