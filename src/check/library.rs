//! Checking a project from Rust.

use super::results::Report;
use super::run::{Settings, check};
use crate::base::problem::{Place, Problem};
use crate::config::Project;
use crate::plan::{Plan, Request, Wanted};
use crate::system::progress::Progress;
use crate::versions::{Engine, ReadyVersion, Version};
use std::path::PathBuf;
use std::sync::Arc;

/// A check that is being set up. With nothing more said, it is what `theorycheck check` does.
#[must_use]
pub struct Check {
    project: Arc<Project>,
    request: Request,
    guests: Vec<(String, ReadyVersion)>,
}

impl Project {
    /// Starts a check of this project.
    pub fn check(&self) -> Check {
        Check { project: Arc::new(self.clone()), request: Request::default(), guests: Vec::new() }
    }
}

impl Check {
    /// Narrows the check to this suite, and any others named so.
    pub fn suite(mut self, name: &str) -> Self {
        self.request.suites.push(name.to_owned());
        self
    }

    /// Narrows the check to this version, and any others named so.
    pub fn version(mut self, name: &str) -> Self {
        self.request.wanted.push(Wanted::Version(name.to_owned()));
        self
    }

    /// Grades this file, and any others named so, in place of the suite's sets.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.request.files.push(path.into());
        self
    }

    /// Grades a version written in Rust beside the suite's own. It has no snapshots, and any value
    /// that it fails turns the check red.
    pub fn with_version(mut self, suite: &str, name: &str, version: impl Version + 'static) -> Self {
        self.guests.push((
            suite.to_owned(),
            ReadyVersion::guest(name.to_owned(), Engine::outside(Place::file(name), version)),
        ));
        self
    }

    /// Lets `command` versions run.
    pub fn allow_commands(mut self) -> Self {
        self.request.permits.commands = true;
        self
    }

    /// Names the `theorycheck` binary that runs Lua versions, each in a child process. Without one they
    /// are not run.
    pub fn lua_runner(mut self, binary: impl Into<PathBuf>) -> Self {
        self.request.permits.lua_runner = Some(binary.into());
        self
    }

    /// Grades the readings and compares them with the snapshots. Nothing is printed or written.
    pub fn run(self) -> Report {
        let mut plan = Plan::in_project(self.project, &self.request);
        for (suite, guest) in self.guests {
            match plan.subjects.iter_mut().find(|subject| subject.suite.name == suite) {
                Some(subject) => subject.versions.push(guest),
                None => plan.problems.push(Problem::new(format!(
                    "the version `{}` is for `{suite}`, which is no suite of this check",
                    guest.name
                ))),
            }
        }
        check(&plan, &Settings::default(), &Progress::default())
    }
}
