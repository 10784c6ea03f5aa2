//! Which suites a request is about.

use super::given::give_steps;
use super::request::{Purpose, Request};
use super::standalone;
use super::subject::Subject;
use crate::config::{Project, Suite};
use crate::sets::stray_files;
use crate::versions::Launcher;
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::listed;
use engine::files::Files;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

#[derive(Default)]
pub struct Plan {
    pub project: Option<Arc<Project>>,
    pub subjects: Vec<Subject>,
    pub problems: Problems,
    pub launcher: Option<Arc<dyn Launcher>>,
    /// Nothing narrows the run.
    pub is_whole: bool,
}

impl Plan {
    /// Finds the project from the working folder, unless the request needs none.
    pub fn new(files: &Files, request: &Request) -> Self {
        let plan = if request.is_standalone() {
            Self::standalone(files, request)
        } else {
            Project::load(files, Path::new(".")).map(|project| Self::in_project(Arc::new(project), request))
        };
        plan.unwrap_or_else(|problems| Self { problems, ..Self::default() })
    }

    fn standalone(files: &Files, request: &Request) -> Result<Self, Problems> {
        let (subject, problems) = standalone::subject(files, request)?;
        let mut plan = Self { problems, ..Self::default() };
        plan.add(subject, request);
        Ok(plan)
    }

    fn add(&mut self, mut subject: Subject, request: &Request) {
        let (Ok(problems) | Err(problems)) =
            give_steps(&request.given, &mut subject.suite.schema, &mut subject.versions);
        self.problems.absorb(problems);
        self.problems.extend(subject.warnings().cloned());
        self.subjects.push(subject);
    }

    pub fn in_project(project: Arc<Project>, request: &Request) -> Self {
        let mut problems = Problems::default();
        let suites = problems.keep(chosen_suites(&project, request)).unwrap_or_default();
        let planned = suites.par_iter().map(|suite| {
            let mut problems = Problems::default();
            (Subject::of_suite(&project, suite, request, &mut problems), problems)
        });
        let planned: Vec<_> = planned.collect();
        let is_whole = request.suites.is_empty()
            && request.wanted.is_empty()
            && request.files.is_empty()
            && request.condition.is_none();
        let mut plan = Self {
            project: Some(project.clone()),
            subjects: Vec::new(),
            problems,
            launcher: request.launcher.clone(),
            is_whole,
        };
        for (subject, own) in planned {
            plan.problems.absorb(own);
            if let Some(subject) = subject {
                plan.add(subject, request);
            }
        }
        if is_whole && request.purpose == Purpose::Grading {
            stray_files(&project, &mut plan.problems);
        }
        plan
    }

    /// For the commands that work on one suite, and that cannot go on past a problem.
    pub fn single(&self) -> Result<&Subject, Problems> {
        match &self.subjects[..] {
            _ if self.problems.any() => Err(self.problems.clone()),
            [only] => Ok(only),
            several => Err(which_suite(several.iter().map(|subject| &subject.suite)).into()),
        }
    }
}

fn which_suite<'a>(suites: impl Iterator<Item = &'a Suite>) -> Problem {
    match listed(suites.map(|suite| format!("-s {}", suite.name)), "or") {
        none if none.is_empty() => {
            Problem::new("the project has no suites").help("start one with `theorycheck init FILE`")
        }
        choices => Problem::new("say which suite is meant").help(format!("add {choices}")),
    }
}

fn chosen_suites<'a>(project: &'a Project, request: &Request) -> Result<Vec<&'a Suite>, Problem> {
    request.suites.iter().try_for_each(|name| project.suite(name).map(drop))?;
    let mut suites: Vec<&Suite> = project
        .suites
        .iter()
        .filter(|suite| request.suites.is_empty() || request.suites.contains(&suite.name))
        .collect();
    if !request.files.is_empty() && suites.len() > 1 {
        let holds_all = |suite: &&Suite| {
            request.files.iter().all(|file| {
                project.files().real_path(file).starts_with(project.root().join("fixtures").join(&suite.name))
            })
        };
        suites =
            vec![suites.iter().copied().find(holds_all).ok_or_else(|| which_suite(suites.iter().copied()))?];
    }
    let has = |suite: &Suite, name: &str| suite.versions.iter().any(|version| version.name == name);
    if let Some(name) = request.version_names().find(|name| !suites.iter().any(|suite| has(suite, name))) {
        let known = suites.iter().flat_map(|suite| &suite.versions).map(|version| version.name.as_str());
        let as_file = project
            .files()
            .is_file(Path::new(name))
            .then(|| format!("for the file of that name, write ./{name}"));
        return Err(Problem::new(format!("there is no version `{name}`"))
            .maybe_help(as_file.or(suggestion(name, known))));
    }
    let names = request.version_names().count();
    if names > 0 && (request.suites.is_empty() || names == request.wanted.len()) {
        suites.retain(|suite| request.version_names().any(|name| has(suite, name)));
    }
    Ok(suites)
}
