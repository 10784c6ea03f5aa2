//! What a run was asked for.

use crate::config::{Project, Suite};
use crate::versions::Launcher;
use engine::base::limits::SOURCE_BYTES;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::files::Files;
use engine::files::{Fence, extension, read_source, slashed};
use engine::formula::Formula;
use engine::schema::Tolerance;
use readings::Facts;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Version(String),
    Path(PathBuf),
    Text(String),
}

impl Wanted {
    /// What `-f` names.
    pub fn from_word(word: &str) -> Self {
        let is_path =
            word.contains(['/', '\\']) || matches!(extension(Path::new(word)).as_str(), "formula" | "lua");
        if is_path { Self::Path(word.into()) } else { Self::Version(word.to_owned()) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// Every version, or those asked for, over the readings.
    #[default]
    Grading,
    /// As `Grading`, but only the current versions unless others are asked for.
    Studying,
    /// As `Studying`, with readings if there are any.
    Suggesting,
    /// As `Grading`, for the base branch, whose commands need not be allowed to run.
    StandingIn,
    /// No readings; the condition is the command's own business.
    Calculating,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub suites: Vec<String>,
    pub wanted: Vec<Wanted>,
    pub files: Vec<PathBuf>,
    pub condition: Option<String>,
    /// An input, step or expression to break scores down by.
    pub by: Option<String>,
    /// Expressions to work out beside the outputs.
    pub shown: Vec<String>,
    /// The names that the command line gives values to, some of which may be steps.
    pub given: Vec<String>,
    /// With no config, whether the columns that no formula uses are read as inputs too.
    pub reads_all_columns: bool,
    /// The column of tallies.
    pub times: Option<String>,
    pub tolerance: Option<Tolerance>,
    /// Every output is taken as the game displayed it.
    pub as_shown: bool,
    /// Laid over what the config says of each set.
    pub facts: Facts,
    /// With none, Lua and command versions are not run.
    pub launcher: Option<Arc<dyn Launcher>>,
    pub purpose: Purpose,
}

impl Request {
    pub fn is_standalone(&self) -> bool {
        self.suites.is_empty() && !self.wanted.is_empty() && self.version_names().next().is_none()
    }

    pub fn condition_source(&self) -> Option<Arc<Source>> {
        self.condition.as_ref().map(|text| Arc::new(Source::new("--where", text)))
    }

    pub(super) fn by_source(text: &str) -> Arc<Source> {
        Arc::new(Source::new("--by", text))
    }

    pub fn shown_sources(&self) -> Vec<Arc<Source>> {
        self.shown.iter().map(|text| Arc::new(Source::new("--show", text))).collect()
    }

    pub(super) fn version_names(&self) -> impl Iterator<Item = &str> {
        self.wanted
            .iter()
            .filter_map(|wanted| if let Wanted::Version(name) = wanted { Some(name.as_str()) } else { None })
    }

    /// The name for the formula at this position of `wanted`.
    pub(super) fn guest_name(&self, position: usize, suite: Option<&Suite>) -> String {
        let stem = |wanted: &Wanted| {
            if let Wanted::Path(path) = wanted {
                Some(path.file_stem()?.to_string_lossy().into_owned())
            } else {
                None
            }
        };
        match (&self.wanted[position], stem(&self.wanted[position])) {
            (Wanted::Path(path), Some(name)) => {
                let twins = self.wanted.iter().filter(|other| stem(other).as_ref() == Some(&name)).count();
                let is_taken = twins > 1 || (suite.is_some() && self.version_names().any(|own| own == name));
                if is_taken { slashed(path) } else { name }
            }
            _ => format!(
                "e{}",
                self.wanted[..=position].iter().filter(|wanted| matches!(wanted, Wanted::Text(_))).count()
            ),
        }
    }

    /// A formula from the command line may use files of the project, the working folder and its own.
    pub(super) fn guest_formula(
        &self,
        files: &Files,
        position: usize,
        project: Option<&Project>,
    ) -> Result<Formula, Problems> {
        let here = Fence::around(files, Path::new("."));
        let fence = project.map_or(here.clone(), |project| here.and(project.root()));
        match &self.wanted[position] {
            Wanted::Path(path) => {
                let real = files.real_path(path);
                Formula::load(
                    read_source(&**files, path, &slashed(path), SOURCE_BYTES)?,
                    &fence.and(real.parent().unwrap_or(&real)),
                )
            }
            Wanted::Text(text) if text.len() > SOURCE_BYTES => {
                Err(Problem::new("-e is past the limit of 1 MiB").into())
            }
            Wanted::Text(text) => Formula::load(Source::new(self.guest_name(position, None), text), &fence),
            Wanted::Version(name) => Err(Problem::new(format!("`{name}` is a version of a suite"))
                .help("name the suite with -s")
                .into()),
        }
    }
}
