//! `--base`: a checkout of the base branch stands in for the snapshot lines that nobody has accepted.

use super::record::{GradedSet, LineCollector};
use super::store::Store;
use crate::config::{FILE_NAME, Project, Suite};
use crate::plan::Grounds;
use crate::plan::{Purpose, Request, Subject, Wanted};
use crate::versions::Launcher;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::files::Files;
use engine::files::slashed;
use gate::Seniority;
use gate::snapshot::Basis;
use gate::{BaseLines, GateInput, SuiteLines};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// A base that is broken must not block the pull request that mends it, so that is only a warning.
fn warn(failure: &Problems, what: &str, problems: &mut Problems) {
    if let Some(first) = failure.iter().next() {
        problems.push(
            Problem::new(format!("{what} on the base branch, so it guards less than it could: {first}"))
                .warning(),
        );
    }
}

pub(super) fn open(files: &Files, folder: &Path, problems: &mut Problems) -> Option<Project> {
    if !files.is_file(&folder.join(FILE_NAME)) {
        let problem = Problem::new(format!("--base: there is no {FILE_NAME} in `{}`", slashed(folder)));
        return problems
            .keep(Err(problem.help("name the project's folder in a checkout of the base branch")));
    }
    Project::open(files, folder).map_err(|failure| warn(&failure, "the config cannot be read", problems)).ok()
}

/// The base's suite that is gone today and has this new suite's columns, if each has just one such match.
pub(super) fn renamed_from<'a>(base: &'a Project, today: &Project, name: &str) -> Option<&'a Suite> {
    let columns =
        |suite: &Suite| suite.schema.fields().map(|field| field.name.clone()).collect::<BTreeSet<_>>();
    let own = columns(today.suite(name).ok()?);
    let is_alike =
        |suite: &Suite, others: &Project| others.suite(&suite.name).is_err() && columns(suite) == own;
    let gone: Vec<&Suite> = base.suites.iter().filter(|suite| is_alike(suite, today)).collect();
    let new = today.suites.iter().filter(|suite| is_alike(suite, base)).count();
    (gone.len() == 1 && new == 1).then(|| gone[0])
}

/// Most sets are the same on both branches, so their texts are shared with those already `known`.
fn suite_lines(sets: Vec<GradedSet>, known: &[&SuiteLines]) -> SuiteLines {
    let mut all = SuiteLines::default();
    for mut own in sets.into_iter().flat_map(|set| set.by_version) {
        for known in known {
            if let Some(other) = known.get(&own.version, &own.set) {
                Arc::make_mut(&mut own).share_with(other);
            }
        }
        all.insert(own);
    }
    all
}

/// One suite of the base branch.
#[derive(Clone, Copy)]
pub(super) struct BaseSuite<'a> {
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub launcher: Option<&'a Arc<dyn Launcher>>,
    pub progress: &'a Progress,
}

impl BaseSuite<'_> {
    /// Grades the base's readings, and today's if the suite is still there, under the versions that the gate needs.
    pub fn gather(
        self,
        input: &GateInput,
        today: Option<&Subject>,
        seniority: &Seniority,
        problems: &mut Problems,
    ) -> Option<BaseLines> {
        let needs_current = today.is_none() || input.judged.iter().any(|name| input.current.contains(name));
        let needed = self
            .suite
            .versions
            .iter()
            .filter(|version| input.judged.contains(&version.name) || (version.current && needs_current));
        let wanted: Vec<Wanted> = needed.map(|version| Wanted::Version(version.name.clone())).collect();
        if wanted.is_empty() {
            return None;
        }
        let request = Request {
            wanted,
            launcher: self.launcher.cloned(),
            purpose: Purpose::StandingIn,
            ..Request::default()
        };
        let mut failure = Problems::default();
        let subject = Subject::of_suite(self.project, self.suite, &request, &mut failure);
        let store = failure.keep(Store::open(&self.project.fence, &self.suite.name));
        let base = subject.zip(store).map(|(mut subject, store)| {
            let graded = suite_lines(
                LineCollector::run(
                    &subject,
                    Grounds::Gate(seniority),
                    Basis::BaseReading,
                    self.progress,
                    &mut failure,
                ),
                &[&input.today],
            );
            let mut base = BaseLines { graded, ..BaseLines::default() };
            for (set, version) in store.all() {
                let like = input.accepted.get(version, set).or(base.graded.get(version, set));
                if let Some(set_lines) = store.load(set, version, like.map(|like| &**like)).set_lines() {
                    base.accepted.insert(set_lines.clone());
                }
            }
            if let Some(today) = today {
                subject.sets = today.sets.clone();
                if subject.has_unknowns() {
                    subject.other_sets = today.other_sets.clone();
                }
                // A new reading may need today's config; it then has no stand-in, and is simply added.
                base.regraded = suite_lines(
                    LineCollector::run(
                        &subject,
                        Grounds::Gate(seniority),
                        Basis::BaseFormula,
                        self.progress,
                        &mut Problems::default(),
                    ),
                    &[&input.today, &base.graded],
                );
            }
            base
        });
        warn(&failure, &format!("`{}` has a problem", self.suite.name), problems);
        base
    }
}
