//! How a report was asked to look.

/// How many misses of each grade the worst are picked from, for annotations.
pub(super) const CONSIDERED: usize = 1000;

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

/// Readings that a table lists for each version, unless told otherwise.
pub const SCREENFUL: usize = 10;

/// Readings that a formula moved one way, which a table lists unless told otherwise.
pub const CHANGES_OF_A_KIND: usize = 100;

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

    /// How many readings of a version this format lists where `--limit` is not given; none for all.
    pub fn default_limit(self, all: bool) -> Option<usize> {
        match self {
            Self::Table => (!all).then_some(SCREENFUL),
            Self::Markdown => Some(if all { 1000 } else { 50 }),
            Self::Github => Some(CONSIDERED),

            Self::Html => Some(0),
            Self::Json | Self::Csv | Self::Junit => None,
        }
    }

    /// Whether it lists the misses of versions that are neither current nor asked for.
    pub fn lists_every_version(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

#[derive(Clone, Debug, Default)]
pub struct View {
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
    pub(super) fn limit_for(&self, format: Format) -> Option<usize> {
        self.limit.or(format.default_limit(self.all))
    }
}
