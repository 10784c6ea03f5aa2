//! Finding and loading a project.

use super::model::{FILE_NAME, Suite};
use super::section::Reader;
use super::suite;
use engine::base::limits::SOURCE_BYTES;
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::files::Files;
use engine::files::{Fence, read_source};
use engine::schema::Tolerance;
use gate::FailOn;
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;

/// A folder with a `validate.toml`, loaded and checked.
#[derive(Clone, Debug)]
pub struct Project {
    pub fence: Fence,
    pub suites: Vec<Suite>,
    pub fail_on: FailOn,
}

impl Project {
    /// Loads the project that holds `folder`: the nearest `validate.toml` there or above.
    pub fn load(files: &Files, folder: &Path) -> Result<Self, Problems> {
        let root = Self::find(files, folder).ok_or_else(|| {
            Problem::new(format!("there is no {FILE_NAME} in this folder or above it")).help(
                "start a project with `theorycheck init FILE`, or give a formula: \
                 theorycheck check hits.csv -e 'damage = 4 * STR + 12'",
            )
        })?;
        Self::open(files, &root)
    }

    pub fn find(files: &Files, folder: &Path) -> Option<PathBuf> {
        files
            .real_path(folder)
            .ancestors()
            .find(|folder| files.exists(&folder.join(FILE_NAME)))
            .map(Path::to_owned)
    }

    pub fn open(files: &Files, root: &Path) -> Result<Self, Problems> {
        let fence = Fence::around(files, root);
        let source =
            read_source(&**files, &fence.admit(&fence.root().join(FILE_NAME))?, FILE_NAME, SOURCE_BYTES)?;
        Self::parse(&source, fence)
    }

    pub fn parse(source: &Source, fence: Fence) -> Result<Self, Problems> {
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

    pub fn files(&self) -> &Files {
        &self.fence.files
    }

    pub fn root(&self) -> &Path {
        self.fence.root()
    }

    pub fn suite(&self, name: &str) -> Result<&Suite, Problem> {
        self.suites.iter().find(|suite| suite.name == name).ok_or_else(|| {
            Problem::new(format!("there is no suite `{name}`"))
                .maybe_help(suggestion(name, self.suites.iter().map(|suite| suite.name.as_str())))
        })
    }
}
