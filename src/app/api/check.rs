//! Checking a project from Rust.

use super::problem::Problems;
use super::report::Report;
use crate::disk::files::Disk;
use crate::programs::ProgramLauncher;
use engine::base::problem::{Place, Problem};
use engine::base::progress::Progress;
use project::check::{CheckSettings, check};
use project::plan::{Plan, Request, RequestedVersion};
use project::versions::{Implementation, ReadyVersion, Version};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder with a `validate.toml`, loaded and checked.
#[derive(Clone, Debug)]
pub struct Project(Arc<project::config::Project>);

/// A check that is being set up. With no further settings, it does what `theorycheck check` does.
#[must_use]
pub struct Check {
    project: Arc<project::config::Project>,
    request: Request,
    launcher: ProgramLauncher,
    /// Versions written in Rust, each with the name of its suite.
    rust_versions: Vec<(String, ReadyVersion)>,
}

impl Project {
    /// Loads the project that holds `folder`: the nearest `validate.toml` there or above.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Problems> {
        match project::config::Project::load(&Disk::shared(), folder.as_ref()) {
            Ok(project) => Ok(Self(Arc::new(project))),
            Err(problems) => Err(Problems::new(&problems)),
        }
    }

    /// Starts a check of this project.
    pub fn check(&self) -> Check {
        Check {
            project: self.0.clone(),
            request: Request::default(),
            launcher: ProgramLauncher::default(),
            rust_versions: Vec::new(),
        }
    }
}

impl Check {
    /// Narrows the check to this suite. Call it again to add another.
    pub fn suite(mut self, name: &str) -> Self {
        self.request.suites.push(name.to_owned());
        self
    }

    /// Narrows the check to this version. Call it again to add another.
    pub fn version(mut self, name: &str) -> Self {
        self.request.versions.push(RequestedVersion::Declared(name.to_owned()));
        self
    }

    /// Grades this file in place of the suite's sets. Call it again to add another.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.request.files.push(path.into());
        self
    }

    /// Grades a version written in Rust beside the suite's own. It has no snapshots, so the check fails
    /// if any value is graded as failed under it.
    pub fn with_version(mut self, suite: &str, name: &str, version: impl Version + 'static) -> Self {
        let engine = Implementation::outside(Place::file(name), Box::new(version), self.project.files());
        self.rust_versions.push((suite.to_owned(), ReadyVersion::undeclared(name.to_owned(), engine)));
        self
    }

    /// Lets `command` versions run.
    pub fn allow_commands(mut self) -> Self {
        self.launcher.allows_commands = true;
        self
    }

    /// Names the `theorycheck` binary that runs Lua versions, each in a child process. Without one they
    /// are not run.
    pub fn lua_runner(mut self, binary: impl Into<PathBuf>) -> Self {
        self.launcher.lua_runner = Some(binary.into());
        self
    }

    /// Grades the readings and compares them with the snapshots. Nothing is printed or written.
    pub fn run(self) -> Report {
        let request = Request { launcher: Some(Arc::new(self.launcher)), ..self.request };
        let mut plan = Plan::in_project(self.project, &request);
        for (suite_name, version) in self.rust_versions {
            match plan.suites.iter_mut().find(|suite| suite.config.name == suite_name) {
                Some(suite) => suite.versions.push(version),
                None => {
                    let name = &version.name;
                    let message = format!(
                        "the version `{name}` is for `{suite_name}`, but this check has no such suite"
                    );
                    plan.problems.push(Problem::new(message));
                }
            }
        }
        Report::new(check(&plan, &CheckSettings::default(), &Progress::default()))
    }
}
