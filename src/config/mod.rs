//! `validate.toml`, read into a checked description of a project.

mod fields;
mod patterns;
mod section;
mod suite;
mod versions;

pub(crate) use fields::RESERVED;
pub(crate) use patterns::{Pattern, Patterns};

use crate::base::files::{self, Fence};
use crate::base::limits::SOURCE_BYTES;
use crate::base::names::suggestion;
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::schema::{Decimal, Raw, Schema, Tolerance};
use encoding_rs::Encoding;
use section::Reader;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const FILE_NAME: &str = "validate.toml";
const FORMAT: i64 = 1;

/// A folder with a `validate.toml`, loaded and checked.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) fence: Fence,
    pub(crate) suites: Vec<Suite>,
    pub(crate) fail_on: FailOn,
}

#[derive(Clone, Debug)]
pub(crate) struct Suite {
    pub name: String,
    pub title: Option<String>,
    pub schema: Arc<Schema>,
    pub snapshots: bool,
    pub versions: Vec<VersionConfig>,
    pub sets: Vec<SetRule>,
    pub patterns: Option<Arc<Patterns>>,
}

#[derive(Clone, Debug)]
pub(crate) struct VersionConfig {
    pub name: String,
    pub current: bool,
    pub kind: VersionKind,
    pub applies: Option<Arc<Source>>,
}

#[derive(Clone, Debug)]
pub(crate) enum VersionKind {
    Formula(PathBuf),
    Lua { files: Vec<PathBuf>, integers: bool },
    Command(Vec<String>),
}

/// One `[[suites.NAME.sets]]` entry.
#[derive(Clone, Debug)]
pub(crate) struct SetRule {
    pub files: globset::GlobSet,
    pub facts: Facts,
    /// Shown when the entry matches no file.
    pub unused: Problem,
}

/// What the config says about a file of readings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub evidence: Option<Evidence>,
    pub credit: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub decimal: Option<Decimal>,
    pub inputs: Vec<(String, Raw<'static>)>,
}

impl Facts {
    /// Lets what `later` says win.
    pub fn overlay(&mut self, later: &Self) {
        self.evidence = later.evidence.or(self.evidence);
        self.credit = later.credit.clone().or(self.credit.take());
        self.encoding = later.encoding.or(self.encoding);
        self.decimal = later.decimal.or(self.decimal);
        self.inputs.splice(..0, later.inputs.iter().cloned());
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evidence {
    #[default]
    Observed,
    Documented,
    Synthetic,
}

impl Evidence {
    pub const ALL: [Self; 3] = [Self::Observed, Self::Documented, Self::Synthetic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Observed => "observed",
            Self::Documented => "documented",
            Self::Synthetic => "synthetic",
        }
    }
}

/// What turns a run red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FailOn {
    #[default]
    Change,
    Regression,
    Failed,
    Lenient,
    Never,
}

impl FailOn {
    pub const ALL: [Self; 5] = [Self::Change, Self::Regression, Self::Failed, Self::Lenient, Self::Never];

    pub fn name(self) -> &'static str {
        match self {
            Self::Change => "change",
            Self::Regression => "regression",
            Self::Failed => "failed",
            Self::Lenient => "lenient",
            Self::Never => "never",
        }
    }
}

impl Project {
    /// Loads the project that holds `folder`: the nearest `validate.toml` there or above.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Problems> {
        let root = Self::find(folder.as_ref()).ok_or_else(|| {
            Problem::new(format!("there is no {FILE_NAME} in this folder or above it")).help(
                "start a project with `theorycheck init FILE`, or give a formula: \
                 theorycheck check hits.csv -e 'damage = 4 * STR + 12'",
            )
        })?;
        Self::open(&root)
    }

    pub(crate) fn find(folder: &Path) -> Option<PathBuf> {
        files::real_path(folder)
            .ancestors()
            .find(|folder| folder.join(FILE_NAME).exists())
            .map(Path::to_owned)
    }

    pub(crate) fn open(root: &Path) -> Result<Self, Problems> {
        let fence = Fence::around(root);
        let source = Source::read(&fence.admit(&fence.root().join(FILE_NAME))?, FILE_NAME, SOURCE_BYTES)?;
        Self::parse(&source, fence)
    }

    pub(crate) fn parse(source: &Source, fence: Fence) -> Result<Self, Problems> {
        let document = toml_edit::Document::parse(source.text.as_str()).map_err(|error| {
            source.problem(
                error.span().unwrap_or(0..0),
                format!("this is not valid TOML: {}", error.message().trim()),
            )
        })?;
        let reader = Reader::new(source, &fence);
        let top = reader.root(document.as_item());
        if let Some(format) = top.get("format").filter(|format| format.integer().is_some_and(|n| n != FORMAT))
        {
            let message = format!("this theorycheck reads format {FORMAT}");
            return Err(format.problem(message).help("a later format needs a newer theorycheck").into());
        }
        top.allow(&["format", "tolerance", "fail-on", "suites"]);
        let tolerance: Tolerance = top.get("tolerance").and_then(|entry| entry.parsed()).unwrap_or_default();
        let fail_on =
            top.get("fail-on").and_then(|entry| entry.one_of(&FailOn::ALL, FailOn::name)).unwrap_or_default();
        let suites =
            top.children("suites").iter().filter_map(|entry| suite::read(entry, &tolerance)).collect();
        reader.finish()?;
        Ok(Self { fence, suites, fail_on })
    }

    pub(crate) fn root(&self) -> &Path {
        self.fence.root()
    }

    pub(crate) fn suite(&self, name: &str) -> Result<&Suite, Problem> {
        self.suites.iter().find(|suite| suite.name == name).ok_or_else(|| {
            Problem::new(format!("there is no suite `{name}`"))
                .maybe_help(suggestion(name, self.suites.iter().map(|suite| suite.name.as_str())))
        })
    }
}

/// Whether a suite or version of this name can be a folder or part of a file name on any system.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['.', '-', ' '])
        && name.chars().all(|c| crate::base::names::continues_identifier(c) || "-.+ ()".contains(c))
}
