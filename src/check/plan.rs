//! From what was asked for to what will be graded: suites, their versions and their sets.

use super::standalone;
use crate::base::files::{Fence, extension, real_path, slashed};
use crate::base::limits::SOURCE_BYTES;
use crate::base::names::suggestion;
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::listed;
use crate::config::{Facts, Project, Suite};
use crate::formula::{Formula, Options};
use crate::readings::{Reader, Set, sets_named, sets_of, stray_files};
use crate::schema::{Output, Schema, Tolerance};
use crate::versions::{Compiled, Condition, Contender, Engine, Permits};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wanted {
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
pub(crate) enum Purpose {
    /// Every version, or those asked for, over the readings.
    #[default]
    Grading,
    /// As `Grading`, but only the current versions unless others are asked for.
    Studying,
    /// As `Studying`, with readings if there are any.
    Suggesting,
    /// No readings; the condition is the command's own business.
    Calculating,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub suites: Vec<String>,
    pub wanted: Vec<Wanted>,
    pub files: Vec<PathBuf>,
    pub condition: Option<String>,
    pub tolerance: Option<Tolerance>,
    /// Laid over what the config says of each set.
    pub facts: Facts,
    pub permits: Permits,
    pub purpose: Purpose,
}

impl Request {
    pub fn is_standalone(&self) -> bool {
        self.suites.is_empty() && self.wanted.iter().any(|wanted| !matches!(wanted, Wanted::Version(_)))
    }

    pub fn condition_source(&self) -> Option<Arc<Source>> {
        self.condition.as_ref().map(|text| Arc::new(Source::new("--where", text)))
    }

    fn version_names(&self) -> impl Iterator<Item = &str> {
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
        position: usize,
        project: Option<&Project>,
    ) -> Result<Formula, Problems> {
        let here = Fence::around(Path::new("."));
        let fence = project.map_or(here.clone(), |project| here.and(project.root()));
        match &self.wanted[position] {
            Wanted::Path(path) => {
                let real = real_path(path);
                Formula::from_file(path, &slashed(path), &fence.and(real.parent().unwrap_or(&real)))
            }
            Wanted::Text(text) if text.len() > SOURCE_BYTES => {
                Err(Problem::new("-e is past the limit of 1 MiB").into())
            }
            Wanted::Text(text) => {
                Formula::from_source(Source::new(self.guest_name(position, None), text), None, &fence)
            }
            Wanted::Version(name) => Err(Problem::new(format!("`{name}` is a version of a suite"))
                .help("name the suite with -s")
                .into()),
        }
    }
}

/// One suite, ready to grade.
pub(crate) struct Subject {
    pub suite: Suite,
    /// False with no config.
    pub in_project: bool,
    pub versions: Vec<Contender>,
    pub sets: Vec<Arc<Set>>,
    /// The suite's own sets that the command line left out.
    pub other_sets: Vec<Arc<Set>>,
    pub reader: Reader,
    pub condition: Option<Condition>,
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

    pub fn may_have_snapshots(&self) -> bool {
        self.has_all_sets || self.sets.iter().any(|set| set.key.is_some())
    }

    pub(super) fn new(suite: Suite, sets: Vec<Set>, request: &Request) -> Result<Self, Problems> {
        let source = request.condition_source().filter(|_| request.purpose != Purpose::Calculating);
        let condition = source.map(|source| Condition::on_readings(source, &suite.schema)).transpose()?;
        let with_facts = |mut set: Set| {
            set.facts.overlay(&request.facts);
            Arc::new(set)
        };
        let (sets, reader) = (sets.into_iter().map(with_facts).collect(), Reader::new(&suite)?);
        let (versions, other_sets) = (Vec::new(), Vec::new());
        Ok(Self {
            suite,
            in_project: false,
            versions,
            sets,
            other_sets,
            reader,
            condition,
            has_all_versions: false,
            has_all_sets: false,
        })
    }

    pub(super) fn of_suite(
        project: &Project,
        suite: &Suite,
        request: &Request,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut suite = suite.clone();
        if let Some(tolerance) = &request.tolerance {
            let outputs = &mut Arc::make_mut(&mut suite.schema).outputs;
            outputs.iter_mut().for_each(|output| {
                output.tolerance = Output::new(output.field.clone(), tolerance.clone()).tolerance
            });
        }
        let mut listing = Problems::default();
        let (sets, others) = match (request.purpose, &request.files[..]) {
            (Purpose::Calculating, _) => (Vec::new(), Vec::new()),
            (_, []) => (sets_of(project, &suite, &mut listing), Vec::new()),
            (_, files) => (
                sets_named(files, Some((project, &suite)), &mut listing),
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
        let subject = problems.keep(Self::new(suite, sets, request))?;
        let versions = contenders(project, &subject.suite, request, problems);
        Some(Self {
            in_project: true,
            versions,
            other_sets,
            has_all_versions: request.wanted.is_empty(),
            has_all_sets,
            ..subject
        })
    }

    /// Every file that the run reads, and so must not write.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let lookups = self.schema().inputs.iter().filter_map(|input| Some(&input.lookup.as_ref()?.path));
        let sets = self.sets.iter().chain(&self.other_sets).map(|set| &set.path);
        sets.chain(self.versions.iter().flat_map(|version| &version.files)).chain(lookups)
    }
}

fn contenders(
    project: &Project,
    suite: &Suite,
    request: &Request,
    problems: &mut Problems,
) -> Vec<Contender> {
    let own = |name: &str, asked| {
        let config = suite.versions.iter().find(|version| version.name == name)?;
        Some(
            Contender::from_config(config, &suite.schema, &project.fence, &request.permits)
                .map(|contender| Contender { asked, ..contender }),
        )
    };
    let asked = |(position, wanted): (usize, &Wanted)| match wanted {
        _ if request.wanted[..position].contains(wanted) && !matches!(wanted, Wanted::Text(_)) => None,
        Wanted::Version(name) => own(name, true),
        Wanted::Path(path) if extension(path) == "lua" => {
            let engine = Engine::lua(
                std::slice::from_ref(path),
                false,
                &Fence::around(Path::new(".")),
                &request.permits,
            );
            Some(
                engine
                    .map(|engine| Contender {
                        files: vec![path.clone()],
                        ..Contender::guest(request.guest_name(position, Some(suite)), engine)
                    })
                    .map_err(Problems::from),
            )
        }
        _ => Some(request.guest_formula(position, Some(project)).and_then(|formula| {
            let (compiled, _) = Compiled::new(&Arc::new(formula), &suite.schema, false, Options::default())?;
            Ok(Contender::guest(request.guest_name(position, Some(suite)), Engine::Formula(compiled)))
        })),
    };
    let loaded: Vec<Result<Contender, Problems>> = if request.wanted.is_empty() {
        let chosen = suite
            .versions
            .par_iter()
            .filter(|version| version.current || request.purpose == Purpose::Grading);
        chosen.filter_map(|version| own(&version.name, false)).collect()
    } else {
        request.wanted.par_iter().enumerate().filter_map(asked).collect()
    };
    if suite.versions.is_empty() && request.wanted.is_empty() {
        let problem = Problem::new(format!("the suite `{}` has no formula", suite.name))
            .in_file(crate::config::FILE_NAME);
        problems.push(problem.help(format!("write formulas/{}/v1.formula", suite.name)));
    }
    let versions: Vec<Contender> = loaded.into_iter().filter_map(|version| problems.keep(version)).collect();
    for version in versions.iter().filter(|version| version.matters()) {
        if let Engine::NotRun(reason) = &version.engine {
            problems.push(
                Problem::new(format!("the version `{}` was not run: {reason}", version.name))
                    .in_file(crate::config::FILE_NAME),
            );
        }
    }
    versions
}

#[derive(Default)]
pub(crate) struct Plan {
    pub project: Option<Arc<Project>>,
    pub subjects: Vec<Subject>,
    pub problems: Problems,
    pub permits: Permits,
    /// Nothing narrows the run.
    pub is_whole: bool,
}

impl Plan {
    /// Finds the project from the working folder, unless the request needs none.
    pub fn new(request: &Request) -> Self {
        let plan = match request.is_standalone() {
            true => standalone::plan(request),
            false => Project::load(".").map(|project| Self::in_project(Arc::new(project), request)),
        };
        plan.unwrap_or_else(|problems| Self { problems, ..Self::default() })
    }

    pub fn in_project(project: Arc<Project>, request: &Request) -> Self {
        let mut problems = Problems::default();
        let suites = problems.keep(chosen_suites(&project, request)).unwrap_or_default();
        let planned = suites.par_iter().map(|suite| {
            let mut problems = Problems::default();
            (Subject::of_suite(&project, suite, request, &mut problems), problems)
        });
        let mut subjects = Vec::new();
        for (subject, own) in planned.collect::<Vec<_>>() {
            problems.absorb(own);
            subjects.extend(subject);
        }
        let is_whole = request.suites.is_empty()
            && request.wanted.is_empty()
            && request.files.is_empty()
            && request.condition.is_none();
        if is_whole && request.purpose == Purpose::Grading {
            stray_files(&project, &mut problems);
        }
        Self { project: Some(project), subjects, problems, permits: request.permits.clone(), is_whole }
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
            request
                .files
                .iter()
                .all(|file| real_path(file).starts_with(project.root().join("fixtures").join(&suite.name)))
        };
        suites =
            vec![suites.iter().copied().find(holds_all).ok_or_else(|| which_suite(suites.iter().copied()))?];
    }
    let has = |suite: &Suite, name: &str| suite.versions.iter().any(|version| version.name == name);
    if let Some(name) = request.version_names().find(|name| !suites.iter().any(|suite| has(suite, name))) {
        let known = suites.iter().flat_map(|suite| &suite.versions).map(|version| version.name.as_str());
        let as_file = Path::new(name).is_file().then(|| format!("for the file of that name, write ./{name}"));
        return Err(Problem::new(format!("there is no version `{name}`"))
            .maybe_help(as_file.or(suggestion(name, known))));
    }
    if request.version_names().count() == request.wanted.len() && !request.wanted.is_empty() {
        suites.retain(|suite| request.version_names().any(|name| has(suite, name)));
    }
    Ok(suites)
}
