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
        let root = Self::find(files, folder).ok_or_else(Self::not_found)?;
        Self::open(files, &root)
    }

    pub(crate) fn not_found() -> Problem {
        Problem::new(format!("there is no {FILE_NAME} in this folder or above it")).help(
            "start a project with `theorycheck init FILE`, or give a formula: \
             theorycheck check hits.csv -e 'damage = 4 * STR + 12'",
        )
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
            let cause = match error.message().trim() {
                // The parser takes any word that starts with `n` or `i` for one of these two numbers.
                "invalid float, expected `nan`" | "invalid float, expected `inf`" => {
                    "a word with no quotes must be true or false"
                }
                cause => cause,
            };
            let span = error.span().unwrap_or(0..0);
            let help = help_for_syntax(cause, &source.text, span.start);
            source.problem(span, format!("this is not valid TOML: {cause}")).maybe_help(help)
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

/// Help for the mistake that the TOML parser found at this position. `cause` is the parser's message.
fn help_for_syntax(cause: &str, text: &str, position: usize) -> Option<String> {
    const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
    let (before, after) = text.split_at_checked(position)?;
    let before = before.rsplit('\n').next()?;
    let after = after.split('\n').next()?;
    let is_unclosed = cause.starts_with("invalid basic string");
    let help = if after.starts_with(CURLY_QUOTES) || (is_unclosed && before.contains(CURLY_QUOTES)) {
        "use straight quotes (\") in place of curly ones"
    } else if cause.contains("escaped value") || cause.contains("unicode value") {
        "in a path, write / in place of \\; anywhere else, write \\\\ for one backslash"
    } else if cause.starts_with("key with no value")
        && after.starts_with(char::is_alphanumeric)
        && after.contains('=')
    {
        "a name cannot have spaces; join its words with _, as in Attack_Power"
    } else {
        return help_for_bare_value(before, after);
    };
    Some(help.to_owned())
}

/// Help for a value that lacks its quotes, as in `tolerance = 1%`. The arguments are its line, cut at the mistake.
fn help_for_bare_value(before: &str, after: &str) -> Option<String> {
    let (_, after_equals) = before.split_once('=')?;
    let head = after_equals.rsplit(['=', '[', ',']).next()?;
    let tail = after.split([',', ']', '}', '#']).next()?;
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
