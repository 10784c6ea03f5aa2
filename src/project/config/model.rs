//! What a config says of a suite, its versions and its sets.

use engine::base::names::caseless;
use engine::base::problem::Problem;
use engine::base::problem::Problems;
use engine::base::source::Source;
use engine::files::Files;
use engine::schema::Schema;
use readings::{Facts, Patterns};
use readings::{History, Reader, Set};
use std::path::PathBuf;
use std::sync::Arc;

pub const FILE_NAME: &str = "validate.toml";

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: String,
    pub title: Option<String>,
    pub schema: Arc<Schema>,
    pub snapshots: bool,
    pub versions: Vec<VersionConfig>,
    pub sets: Vec<SetRule>,
    pub patterns: Option<Arc<Patterns>>,
    /// The files of its lookups and choices.
    pub tables: Vec<PathBuf>,
    /// The columns that the page shows although no version reads them.
    pub publish: Vec<String>,
}

impl Suite {
    /// The file as a set of this suite, with all that the `sets` entries say about it.
    pub fn set(&self, files: &Files, path: PathBuf, name: String) -> Set {
        let mut set = Set::new(files, path, name, self.patterns.is_some());
        for rule in self.sets.iter().filter(|rule| rule.matches(&set.name)) {
            set.facts.overlay(&rule.facts);
        }
        set
    }

    pub fn reader(&self, files: &Files, history: History) -> Result<Reader, Problems> {
        Reader::new(&**files, self.schema.clone(), self.patterns.clone(), history)
    }
}

#[derive(Clone, Debug)]
pub struct VersionConfig {
    pub name: String,
    pub current: bool,
    /// Its place in the list of current versions. Where several apply, a calculator takes the first.
    pub precedence: usize,
    pub kind: VersionKind,
    pub applies: Option<Arc<Source>>,
}

#[derive(Clone, Debug)]
pub enum VersionKind {
    Formula(PathBuf),
    Lua(LuaConfig),
    Command(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub struct LuaConfig {
    pub files: Vec<PathBuf>,
    pub integers: bool,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Lua51,
    Lua54,
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::Lua51, Self::Lua54];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lua51 => "5.1",
            Self::Lua54 => "5.4",
        }
    }
}

/// One `[[suites.NAME.sets]]` entry.
#[derive(Clone, Debug)]
pub struct SetRule {
    pub(super) files: globset::GlobSet,
    /// The patterns as they are written, in the form of `caseless`.
    pub(super) patterns: Vec<String>,
    pub facts: Facts,
    /// Shown when the entry matches no file.
    pub unused: Problem,
}

impl SetRule {
    /// Whatever its case and the form of its accents, which some systems change.
    pub fn matches(&self, file: &str) -> bool {
        self.files.is_match(caseless(file))
    }

    /// Whether it names this very file, with no wildcard.
    pub fn names(&self, file: &str) -> bool {
        self.patterns.contains(&caseless(file))
    }
}

/// Whether a suite or version of this name can be a folder or part of a file name on any system.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['.', '-', ' '])
        && name.chars().all(|c| engine::base::names::continues_identifier(c) || "-.+ ()".contains(c))
}
