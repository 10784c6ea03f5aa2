//! What a config says of a suite, its versions and its sets.

use super::patterns::Patterns;
use crate::base::problem::Problem;
use crate::base::source::Source;
use crate::schema::{Decimal, Raw, Schema};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) const FILE_NAME: &str = "validate.toml";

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

/// Whether a suite or version of this name can be a folder or part of a file name on any system.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['.', '-', ' '])
        && name.chars().all(|c| crate::base::names::continues_identifier(c) || "-.+ ()".contains(c))
}
