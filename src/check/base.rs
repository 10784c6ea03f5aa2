//! `--base`: a checkout of the base branch stands in for the snapshot lines that nobody has accepted.

use super::record::{GradedSet, Scribe};
use super::store::Store;
use crate::base::problem::{Problem, Problems};
use crate::config::{FILE_NAME, Project, Suite};
use crate::gate::{Base, Docket, Ledgers};
use crate::plan::{Purpose, Request, Subject, Wanted};
use crate::snapshot::Basis;
use crate::system::files::slashed;
use crate::system::progress::Progress;
use crate::versions::Permits;
use std::path::Path;

/// A base that is broken must not block the pull request that mends it, so that is only a warning.
fn warn(failure: &Problems, what: &str, problems: &mut Problems) {
    if let Some(first) = failure.iter().next() {
        problems.push(
            Problem::new(format!("{what} on the base branch, so it guards less than it could: {first}"))
                .warning(),
        );
    }
}

pub(super) fn open(folder: &Path, problems: &mut Problems) -> Option<Project> {
    if !folder.join(FILE_NAME).is_file() {
        let problem = Problem::new(format!("--base: there is no {FILE_NAME} in `{}`", slashed(folder)));
        return problems
            .keep(Err(problem.help("name the project's folder in a checkout of the base branch")));
    }
    Project::open(folder).map_err(|failure| warn(&failure, "the config cannot be read", problems)).ok()
}

fn ledgers(sets: Vec<GradedSet>) -> Ledgers {
    let mut ledgers = Ledgers::default();
    for ledger in sets.into_iter().flat_map(|set| set.ledgers) {
        ledgers.insert(ledger);
    }
    ledgers
}

/// One suite of the base branch.
#[derive(Clone, Copy)]
pub(super) struct BaseSuite<'a> {
    pub project: &'a Project,
    pub suite: &'a Suite,
    pub permits: &'a Permits,
    pub progress: &'a Progress,
}

impl BaseSuite<'_> {
    /// Grades the base's readings, and today's if the suite is still there, under the versions that the docket needs.
    pub fn gather(self, docket: &Docket, today: Option<&Subject>, problems: &mut Problems) -> Option<Base> {
        let needs_current = today.is_none() || docket.judged.iter().any(|name| docket.current.contains(name));
        let needed =
            self.suite.versions.iter().filter(|version| {
                docket.judged.contains(&version.name) || (version.current && needs_current)
            });
        let wanted: Vec<Wanted> = needed.map(|version| Wanted::Version(version.name.clone())).collect();
        if wanted.is_empty() {
            return None;
        }
        let request = Request {
            wanted,
            permits: self.permits.clone(),
            purpose: Purpose::StandingIn,
            ..Request::default()
        };
        let mut failure = Problems::default();
        let subject = Subject::of_suite(self.project, self.suite, &request, &mut failure);
        let store = failure.keep(Store::open(&self.project.fence, &self.suite.name));
        let base = subject.zip(store).map(|(mut subject, store)| {
            let graded = ledgers(Scribe::run(&subject, Basis::BaseReading, self.progress, &mut failure));
            let mut base = Base { graded, ..Base::default() };
            for (set, version) in store.all() {
                let like = docket.accepted.get(version, set).or(base.graded.get(version, set));
                if let Some(ledger) = store.load(set, version, like.map(|like| &**like)).ledger() {
                    base.accepted.insert(ledger.clone());
                }
            }
            if let Some(today) = today {
                subject.sets = today.sets.clone();
                // A new reading may need today's config; it then has no stand-in, and is simply added.
                base.regraded = ledgers(Scribe::run(
                    &subject,
                    Basis::BaseFormula,
                    self.progress,
                    &mut Problems::default(),
                ));
            }
            base
        });
        warn(&failure, &format!("`{}` has a problem", self.suite.name), problems);
        base
    }
}
