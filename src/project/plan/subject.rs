//! One suite with its versions loaded and its sets found.

use super::request::{Purpose, Request, Wanted};
use super::{Breakdown, Solutions};
use crate::config::LuaConfig;
use crate::config::{FILE_NAME, Project, Suite};
use crate::sets::{sets_named, sets_of};
use crate::versions::{Engine, ReadyVersion};
use engine::base::problem::{Problem, Problems};
use engine::files::Files;
use engine::files::{Fence, extension};
use engine::grade::{Compiled, Condition};
use engine::schema::{Output, Schema, Times};
use rayon::prelude::*;
use readings::Evidence;
use readings::History;
use readings::{Reader, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::OnceLock;

/// One suite, ready to grade.
pub struct Subject {
    pub files: Files,
    pub suite: Suite,
    /// False with no config.
    pub in_project: bool,
    pub versions: Vec<ReadyVersion>,
    pub sets: Vec<Arc<Set>>,
    /// The suite's own sets that the command line left out.
    pub other_sets: Vec<Arc<Set>>,
    pub reader: Reader,
    pub condition: Option<Condition>,
    pub breakdown: Option<Breakdown>,
    pub(super) solved: OnceLock<Solutions>,
    pub has_all_versions: bool,
    /// Whether a set that is not here is gone.
    pub has_all_sets: bool,
}

impl Subject {
    pub fn name(&self) -> Option<String> {
        self.in_project.then(|| self.suite.name.clone())
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.suite.schema
    }

    /// Whether the set's values are fair evidence of odds: observed, and not picked by what was seen.
    pub fn tests_odds(&self, set: &Set) -> bool {
        set.facts.evidence.unwrap_or_default() == Evidence::Observed
            && !self.condition.as_ref().is_some_and(Condition::reads_values_seen)
    }

    /// Lower for a version that a calculator prefers. Those that were asked for keep their order.
    pub fn precedence(&self, version: &ReadyVersion) -> usize {
        self.suite
            .versions
            .iter()
            .find(|own| own.name == version.name && !version.asked)
            .map_or(0, |own| own.precedence)
    }

    pub fn may_have_snapshots(&self) -> bool {
        self.has_all_sets || self.sets.iter().any(|set| set.key.is_some())
    }

    pub(super) fn new(
        files: &Files,
        mut suite: Suite,
        sets: Vec<Set>,
        request: &Request,
    ) -> Result<Self, Problems> {
        if let Some(column) = &request.times {
            if let Some(objection) = suite.schema.objection_to_times(column) {
                return Err(Problem::new(format!("--times: {objection}")).into());
            }
            Arc::make_mut(&mut suite.schema).times =
                Some(Times { column: column.clone(), is_required: true });
        }

        if request.as_shown {
            for output in &mut Arc::make_mut(&mut suite.schema).outputs {
                output.field.is_shown = true;
            }
        }
        let with_facts = |mut set: Set| {
            set.facts.overlay(&request.facts);
            Arc::new(set)
        };
        let (sets, reader) =
            (sets.into_iter().map(with_facts).collect(), suite.reader(files, History::default())?);
        let (versions, other_sets) = (Vec::new(), Vec::new());
        Ok(Self {
            files: files.clone(),
            suite,
            in_project: false,
            versions,
            sets,
            other_sets,
            reader,
            condition: None,
            breakdown: None,
            solved: OnceLock::new(),
            has_all_versions: false,
            has_all_sets: false,
        })
    }

    pub fn of_suite(
        project: &Project,
        suite: &Suite,
        request: &Request,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut suite = suite.clone();
        if let Some(tolerance) = &request.tolerance {
            for output in &mut Arc::make_mut(&mut suite.schema).outputs {
                output.tolerance = Output::new(output.field.clone(), tolerance.clone()).tolerance;
            }
        }
        let mut listing = Problems::default();
        let (sets, others) = match (request.purpose, &request.files[..]) {
            (Purpose::Calculating, _) => (Vec::new(), Vec::new()),
            (_, []) => (sets_of(project, &suite, &mut listing), Vec::new()),
            (_, files) => (
                sets_named(project.files(), files, Some((project, &suite)), &mut listing),
                sets_of(project, &suite, &mut Problems::default()),
            ),
        };
        let has_all_sets = request.files.is_empty() && !listing.any();
        problems.absorb(listing);
        let other_sets = others
            .into_iter()
            .filter(|other| !sets.iter().any(|set| set.key == other.key))
            .map(Arc::new)
            .collect();
        let subject = problems.keep(Self::new(project.files(), suite, sets, request))?;
        let versions = ready_versions(project, &subject.suite, request, problems);
        let mut subject = Self {
            in_project: true,
            versions,
            other_sets,
            has_all_versions: request.wanted.is_empty(),
            has_all_sets,
            ..subject
        };
        problems.keep(subject.complete(request)).map(|()| subject)
    }

    /// What there is to say of versions that can run.
    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.versions
            .iter()
            .filter_map(ReadyVersion::compiled)
            .flat_map(|compiled| &compiled.program.tree.warnings)
            .chain(self.versions.iter().flat_map(|version| &version.warning))
    }

    /// Every file that the run reads, and so must not write.
    pub fn paths_read(&self) -> impl Iterator<Item = &PathBuf> {
        let sets = self.sets.iter().chain(&self.other_sets).map(|set| &set.path);
        sets.chain(self.versions.iter().flat_map(|version| &version.files)).chain(&self.suite.tables)
    }
}

fn own_version(
    project: &Project,
    suite: &Suite,
    name: &str,
    request: &Request,
) -> Option<Result<ReadyVersion, Problems>> {
    let config = suite.versions.iter().find(|version| version.name == name)?;
    let loaded =
        ReadyVersion::from_config(config, &suite.schema, &project.fence, request.launcher.as_deref());
    Some(loaded.map(|version| ReadyVersion { asked: !request.wanted.is_empty(), ..version }))
}

/// The formula or Lua file at this position of what the request wants.
fn guest_version(
    project: &Project,
    suite: &Suite,
    position: usize,
    request: &Request,
) -> Result<ReadyVersion, Problems> {
    let name = request.guest_name(position, Some(suite));
    if let Wanted::Path(path) = &request.wanted[position]
        && extension(path) == "lua"
    {
        let lua = LuaConfig { files: vec![path.clone()], ..LuaConfig::default() };
        return Ok(ReadyVersion::lua(
            name,
            &lua,
            &Fence::around(project.files(), Path::new(".")),
            request.launcher.as_deref(),
        )?);
    }
    let formula = Arc::new(request.guest_formula(project.files(), position, Some(project))?);
    Ok(ReadyVersion::guest(name, Engine::Formula(Compiled::new(&formula, &suite.schema, false)?)))
}

fn ready_versions(
    project: &Project,
    suite: &Suite,
    request: &Request,
    problems: &mut Problems,
) -> Vec<ReadyVersion> {
    let asked = |(position, wanted): (usize, &Wanted)| match wanted {
        _ if request.wanted[..position].contains(wanted) && !matches!(wanted, Wanted::Text(_)) => None,
        Wanted::Version(name) => own_version(project, suite, name, request),
        _ => Some(guest_version(project, suite, position, request)),
    };
    let loaded: Vec<Result<ReadyVersion, Problems>> = if request.wanted.is_empty() {
        let chosen = suite
            .versions
            .par_iter()
            .filter(|version| version.current || request.purpose == Purpose::Grading);
        chosen.filter_map(|version| own_version(project, suite, &version.name, request)).collect()
    } else {
        request.wanted.par_iter().enumerate().filter_map(asked).collect()
    };
    if suite.versions.is_empty() && request.wanted.is_empty() {
        let problem = Problem::new(format!("the suite `{}` has no formula", suite.name)).in_file(FILE_NAME);
        problems.push(problem.help(format!("write formulas/{}/v1.formula", suite.name)));
    }
    let versions: Vec<ReadyVersion> =
        loaded.into_iter().filter_map(|version| problems.keep(version)).collect();
    for version in
        versions.iter().filter(|version| version.matters() && request.purpose != Purpose::StandingIn)
    {
        if let Some(reason) = version.not_run() {
            let message = format!("the version `{}` was not run: {}", version.name, reason.cause());
            problems.push(Problem::new(message).in_file(FILE_NAME));
        }
    }
    versions
}
