//! Mistakes in a project, as the library's users see them.

use engine::base::problem as inner;
use engine::base::wording::joined;
use std::fmt;

/// Something in a config, formula, set or snapshot that cannot be used, with its place and cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem(inner::Problem);

impl Problem {
    /// The cause, in words.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.file()
    }

    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.0.line()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Problem {}

/// The first hundred problems of a run.
#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub(super) fn new(problems: &inner::Problems) -> Self {
        Self(problems.iter().cloned().map(Problem).collect())
    }

    /// The problems, in the order found.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&joined(self.iter(), "\n"))
    }
}

impl std::error::Error for Problems {}
