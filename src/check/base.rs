//! `--base`: a checkout of the base branch stands in for the snapshot lines that nobody has accepted.

use super::gate::{load, located, merged};
use super::record::{Recorded, Recorder};
use super::{Plan, Request, Subject, Wanted};
use crate::base::files::slashed;
use crate::base::problem::{Place, Problem, Problems};
use crate::base::progress::Progress;
use crate::config::{FILE_NAME, Project};
use crate::snapshot::{Located, Store, pair};
use std::collections::{BTreeSet, HashMap, VecDeque};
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

/// The lines that are none of the others.
fn without(lines: Vec<Located>, others: &[Located]) -> Vec<Located> {
    let partners = pair(others, &lines);
    lines.into_iter().zip(partners).filter(|(_, partner)| partner.is_none()).map(|(line, _)| line).collect()
}

pub(super) struct StandIns {
    suite: String,
    store: Store,
    /// The base's versions that were run.
    names: Vec<String>,
    /// For each of today's versions, the base's that it is compared with, and whether they are others.
    counterparts: Vec<(Vec<String>, bool)>,
    base_readings: Vec<Recorded>,
    todays_readings: Vec<Recorded>,
}

impl StandIns {
    pub fn gather(
        base: &Project,
        plan: &Plan,
        today: &Subject,
        progress: &Progress,
        problems: &mut Problems,
    ) -> Option<Self> {
        let suite = base.suite(&today.suite.name).ok()?;
        let is_current = |suite: &crate::config::Suite, name: &str| {
            suite.versions.iter().any(|version| version.current && version.name == name)
        };
        let retired: Vec<String> = suite
            .versions
            .iter()
            .filter(|old| old.current && !is_current(&today.suite, &old.name))
            .map(|old| old.name.clone())
            .collect();
        let counterpart = |version: &crate::versions::Contender| match version.current
            && !is_current(suite, &version.name)
            && !retired.is_empty()
        {
            true => (retired.clone(), true),
            false => (
                suite
                    .versions
                    .iter()
                    .map(|old| old.name.clone())
                    .filter(|name| version.declared && *name == version.name)
                    .collect(),
                false,
            ),
        };
        let counterparts: Vec<(Vec<String>, bool)> = today.versions.iter().map(counterpart).collect();
        let wanted: BTreeSet<&String> = counterparts.iter().flat_map(|(names, _)| names).collect();
        wanted.first()?;

        let request = Request {
            wanted: wanted.into_iter().cloned().map(Wanted::Version).collect(),
            permits: plan.permits.clone(),
            ..Request::default()
        };
        let mut failure = Problems::default();
        let subject = Subject::of_suite(base, suite, &request, &mut failure);
        let store = failure.keep(Store::open(&base.fence, &suite.name));
        let stand_ins = subject.zip(store).map(|(mut subject, store)| {
            let base_readings = Recorder::run(&subject, progress, &mut failure);
            subject.sets = today.sets.clone();
            // A new reading may need today's config; it then has no stand-in, and is simply added.
            let todays_readings = Recorder::run(&subject, progress, &mut Problems::default());
            let names = subject.versions.iter().map(|version| version.name.clone()).collect();
            Self { suite: suite.name.clone(), store, names, counterparts, base_readings, todays_readings }
        });
        failure.errors.listed.retain(|problem| !problem.message().contains("--allow-commands"));
        warn(&failure, &format!("`{}` has a problem", suite.name), problems);
        stand_ins
    }

    pub fn predecessors(&self, version: usize) -> &[String] {
        if let (names, true) = &self.counterparts[version] { names } else { &[] }
    }

    fn lines(&self, version: usize, recorded: &[Recorded]) -> Vec<Located> {
        let indexes = self.counterparts[version]
            .0
            .iter()
            .filter_map(|name| self.names.iter().position(|own| own == name));
        let lines = merged(indexes.map(|index| recorded.iter().flat_map(|set| set.located(index)).collect()));
        lines.into_iter().map(|line| Located { stands_in: true, ..line }).collect()
    }

    /// The base's readings that today's snapshots neither hold nor have been accepted without.
    pub fn unaccepted(
        &self,
        version: usize,
        accepted: &[Located],
        today: &Store,
        name: &str,
        exists: &dyn Fn(&str) -> bool,
    ) -> Vec<Located> {
        let names = &self.counterparts[version].0;
        let snapshot = |set: &String, name: &String| {
            Some(located(&self.suite, set, load(&self.store, set, name).ok()??))
        };
        let at_base =
            merged(names.iter().map(|name| {
                self.store.sets.keys().filter_map(|set| snapshot(set, name)).flatten().collect()
            }));
        let lines = self.lines(version, &self.base_readings);

        // Deleting a snapshot whose set is still there accepts nothing.
        let speaks =
            |set: &str| !exists(set) || names.iter().any(|name| today.has(set, name)) || today.has(set, name);
        let (kept, deleted): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| speaks(&line.set));
        let lines = [without(kept, &at_base), deleted].concat();

        let sets: BTreeSet<&str> = lines.iter().map(|line| &*line.set).collect();
        let is_rewritten = |set: &&str| {
            today.has(set, name) && today.read(set, name).ok() != self.store.read(set, name).ok()
        };
        let rewritten: BTreeSet<String> = sets.into_iter().filter(is_rewritten).map(Into::into).collect();
        let mut lines = without(lines, &without(accepted.to_vec(), &at_base));
        lines.retain(|line| !rewritten.contains(&*line.set));
        lines.into_iter().map(|line| Located { place: Place { line: None, ..line.place }, ..line }).collect()
    }

    /// Each of today's readings as the base's formula grades it, where that can read it.
    pub fn under_base(&self, version: usize, new: &[Located]) -> Vec<Option<Located>> {
        let mut by_place: HashMap<Place, VecDeque<Located>> = HashMap::new();
        self.lines(version, &self.todays_readings)
            .into_iter()
            .for_each(|line| by_place.entry(line.place.clone()).or_default().push_back(line));
        let stand_in = |one: &Located| {
            let before = by_place.get_mut(&one.place)?.pop_front()?;
            // The base's config may spell the reading otherwise, so only the outcomes are taken from it.
            let mut entry = one.entry.clone();
            for (name, observed, outcome) in &mut entry.values {
                *outcome = before
                    .entry
                    .values
                    .iter()
                    .find(|(own, seen, _)| own == name && seen == observed)?
                    .2
                    .clone();
            }
            Some(Located { entry, ..before })
        };
        new.iter().map(stand_in).collect()
    }
}
