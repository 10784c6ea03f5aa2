//! A project in memory, and the suite and version that the user has open.

use crate::graded_rows::GradedRows;
use crate::setup::Setup;
use crate::table::CachedTable;
use engine::base::problem::Problems;
use engine::files::{Files, MemoryFiles};
use project::config::Project;
use project::plan::{Plan, Purpose, ReadySuite, Request, RequestedVersion};
use readings::ReadingMemory;
use serde::Deserialize;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use tsify::Tsify;

#[derive(Clone, Default, Deserialize, Tsify)]
pub struct Focus {
    pub suite: String,
    pub version: String,
    /// Only a project that was made here from one file has this.
    pub setup: Option<Setup>,
}

#[derive(Default)]
pub struct Workspace {
    /// By path from the project's folder.
    pub(crate) contents: BTreeMap<String, Arc<[u8]>>,
    pub(crate) focus: Focus,
    /// What the user should be told about the edit that is being made.
    pub(crate) notes: Vec<String>,
    plan: OnceCell<Plan>,
    rows: OnceCell<GradedRows>,
    pub(crate) cached_table: RefCell<Option<CachedTable>>,
    memory: Arc<ReadingMemory>,
}

impl Workspace {
    /// With no bytes, the file is removed.
    pub fn set_file(&mut self, path: String, bytes: Option<Arc<[u8]>>) {
        if !path.ends_with(".formula") {
            self.forget_readings();
        }
        match bytes {
            Some(bytes) => self.contents.insert(path, bytes),
            None => self.contents.remove(&path),
        };
        self.forget_grades();
    }

    pub fn set_focus(&mut self, focus: Focus) {
        if focus.suite != self.focus.suite || focus.setup != self.focus.setup {
            self.forget_readings();
        }
        self.focus = focus;
        self.forget_grades();
    }

    fn forget_readings(&mut self) {
        self.cached_table.take();
        self.memory = Arc::default();
    }

    fn forget_grades(&mut self) {
        self.plan.take();
        self.rows.take();
    }

    /// A copy to try changes in.
    pub(crate) fn copy(&self) -> Self {
        Self {
            contents: self.contents.clone(),
            focus: self.focus.clone(),
            notes: self.notes.clone(),
            memory: self.memory.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        str::from_utf8(self.contents.get(path)?).ok()
    }

    /// Snapshots matter only for publishing. Without them, grading is quicker and says nothing about `accept`.
    pub(crate) fn files_without_snapshots(&self) -> Files {
        in_memory(self.contents.iter().filter(|(path, _)| !path.starts_with("snapshots/")))
    }

    pub(crate) fn all_files(&self) -> Files {
        in_memory(&self.contents)
    }

    pub(crate) fn project(&self) -> Result<Project, Problems> {
        Project::load(&self.files_without_snapshots(), Path::new("."))
    }

    /// A request for the open suite, with every version that the purpose calls for.
    pub(crate) fn request_for_suite(&self, purpose: Purpose) -> Request {
        Request { suites: vec![self.focus.suite.clone()], purpose, ..Request::default() }
    }

    pub(crate) fn request_for_version(&self, purpose: Purpose) -> Request {
        let versions = vec![RequestedVersion::Declared(self.focus.version.clone())];
        Request { versions, ..self.request_for_suite(purpose) }
    }

    pub(crate) fn plan_for(&self, request: &Request) -> Plan {
        let mut plan = Plan::new(&self.files_without_snapshots(), request);
        for suite in plan.suites.iter_mut().filter(|suite| suite.config.name == self.focus.suite) {
            suite.reader.memory = Some(self.memory.clone());
        }
        plan
    }

    /// The plan for grading the open version. If that has a mistake, its suite has readings but no versions.
    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| self.plan_for(&self.request_for_version(Purpose::Grading)))
    }

    /// `None` if the config has a mistake.
    pub(crate) fn suite(&self) -> Option<&ReadySuite> {
        self.plan().suites.first()
    }

    pub(crate) fn rows(&self) -> &GradedRows {
        self.rows.get_or_init(|| self.suite().map(GradedRows::of).unwrap_or_default())
    }
}

pub(crate) fn in_memory<'a>(contents: impl IntoIterator<Item = (&'a String, &'a Arc<[u8]>)>) -> Files {
    let mut files = MemoryFiles::default();
    for (path, bytes) in contents {
        files.insert(path, bytes.clone());
    }
    Arc::new(files)
}
