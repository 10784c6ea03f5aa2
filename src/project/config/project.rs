//! Finds and loads a project.

use super::model::{FILE_NAME, SuiteConfig};
use super::suite::read_suite;
use super::toml_entry::ConfigReader;
use engine::base::limits::MAX_SOURCE_BYTES;
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::files::{Fence, Files, read_source};
use engine::schema::Tolerance;
use gate::FailOn;
use readings::guess::toml_text;
use std::path::{Path, PathBuf};

/// The only value of the config's `format` that this release reads.
const FORMAT: i64 = 1;

/// A folder with a `validate.toml` that has been read and has no mistakes.
#[derive(Clone, Debug)]
pub struct Project {
    /// Keeps the config and the formulas from naming files outside the project's folder.
    pub fence: Fence,
    pub suites: Vec<SuiteConfig>,
    pub fail_on: FailOn,
}

impl Project {
    /// Loads the project that `folder` is in.
    pub fn load(files: &Files, folder: &Path) -> Result<Self, Problems> {
        let root = Self::find(files, folder).ok_or_else(|| {
            Problem::new(format!("there is no {FILE_NAME} in this folder or above it")).help(
                "start a project with `theorycheck init FILE`, or give a formula: \
                 theorycheck check hits.csv -e 'damage = 4 * STR + 12'",
            )
        })?;
        Self::open(files, &root)
    }

    /// The nearest folder that has a `validate.toml`, starting at `folder` and going up.
    pub fn find(files: &Files, folder: &Path) -> Option<PathBuf> {
        let start = files.real_path(folder);
        start.ancestors().find(|folder| files.exists(&folder.join(FILE_NAME))).map(Path::to_owned)
    }

    /// Loads the project whose `validate.toml` is in this very folder.
    pub fn open(files: &Files, root: &Path) -> Result<Self, Problems> {
        let fence = Fence::around(files, root);
        let path = fence.real_path_inside(&fence.root().join(FILE_NAME))?;
        let source = read_source(&**files, &path, FILE_NAME, MAX_SOURCE_BYTES)?;
        Self::parse(&source, fence)
    }

    pub fn parse(source: &Source, fence: Fence) -> Result<Self, Problems> {
        let document = toml_edit::Document::parse(source.text.as_str()).map_err(|error| {
            let message = format!("this is not valid TOML: {}", error.message().trim());
            let span = error.span().unwrap_or(0..0);
            let help = help_for_bare_value(&source.text, span.start);
            source.problem(span, message).maybe_help(help)
        })?;
        let reader = ConfigReader::new(source, &fence);
        let root = reader.root(document.as_item());
        if let Some(format) = root.get("format")
            && format.integer().is_some_and(|number| number != FORMAT)
        {
            let message = format!("this theorycheck can only read a config with format = {FORMAT}");
            return Err(format.problem(message).help("for a later format, update theorycheck").into());
        }
        root.allow_only(&["format", "tolerance", "fail-on", "suites"]);
        let tolerance: Tolerance = root.parse_of("tolerance").unwrap_or_default();
        let fail_on = root
            .get("fail-on")
            .and_then(|entry| entry.one_of(&FailOn::ALL, FailOn::name))
            .unwrap_or_default();
        let entries = root.entries_of("suites");
        let names: Vec<&str> = entries.iter().map(|entry| entry.key).collect();
        let suites = entries.iter().filter_map(|entry| read_suite(entry, &names, &tolerance)).collect();
        reader.finish()?;
        Ok(Self { fence, suites, fail_on })
    }

    pub fn files(&self) -> &Files {
        &self.fence.files
    }

    pub fn root(&self) -> &Path {
        self.fence.root()
    }

    pub fn suite(&self, name: &str) -> Result<&SuiteConfig, Problem> {
        self.suites.iter().find(|suite| suite.name == name).ok_or_else(|| {
            Problem::new(format!("there is no suite `{name}`"))
                .maybe_help(suggestion(name, self.suite_names()))
        })
    }

    pub(crate) fn has_suite(&self, name: &str) -> bool {
        self.suites.iter().any(|suite| suite.name == name)
    }

    pub(crate) fn suite_names(&self) -> impl Iterator<Item = &str> {
        self.suites.iter().map(|suite| suite.name.as_str())
    }

    /// The folder that holds this suite's sets.
    pub(crate) fn sets_folder(&self, suite: &SuiteConfig) -> PathBuf {
        self.root().join("fixtures").join(&suite.name)
    }
}

/// Help for a mistake at this position, if it is in a value that lacks its quotes, as in `tolerance = 1%`.
fn help_for_bare_value(text: &str, position: usize) -> Option<String> {
    let (before, after) = text.split_at_checked(position)?;
    let (_, after_equals) = before.rsplit('\n').next()?.split_once('=')?;
    let head = after_equals.rsplit(['=', '[', ',']).next()?;
    let tail = after.split([',', ']', '}', '#', '\n']).next()?;
    let value = format!("{head}{tail}");
    let value = value.trim();
    if tail.trim().is_empty() || value.contains(['"', '\'', '=', '[', '{']) {
        return None;
    }
    Some(match value.to_lowercase().as_str() {
        "true" | "false" | "yes" | "no" => "write true or false, in small letters".to_owned(),
        _ => format!("put the value in quotes: {}", toml_text(value)),
    })
}
