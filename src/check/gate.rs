//! Today's lines against the snapshots: what changed, and what `accept` would write.

use super::base::StandIns;
use super::record::Recorded;
use super::{Report, SetUpdates, Subject, VersionReport};
use crate::base::problem::{Place, Problem, Problems};
use crate::base::wording::listed;
use crate::snapshot::{Change, Located, Outcome, Snapshot, Store, Update, classify, pair, render};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub(super) struct Gate<'a> {
    pub subject: &'a Subject,
    pub store: &'a Store,
    pub recorded: &'a [Recorded],
    pub stand_ins: Option<&'a StandIns>,
    pub accepting: bool,
}

/// One set under one version, where it is not just as its snapshot has it.
#[derive(Default)]
struct Difference {
    old: Vec<Located>,
    new: Vec<Located>,
    /// The versions that were current in this one's place.
    predecessors: Vec<String>,
    switched: bool,
    update: Option<(String, Update)>,
    problems: Problems,
    is_damaged: bool,
}

pub(super) fn located(suite: &str, set: &str, snapshot: Snapshot) -> Vec<Located> {
    let (key, place) = (Arc::<str>::from(set), Place::file(format!("fixtures/{suite}/{set}")));
    snapshot
        .entries
        .into_iter()
        .map(|entry| Located { set: key.clone(), place: place.clone(), entry, stands_in: false })
        .collect()
}

pub(super) fn load(store: &Store, set: &str, version: &str) -> Result<Option<Snapshot>, Problem> {
    store.read(set, version)?.map(|text| Snapshot::parse(&text, &store.name(set, version))).transpose()
}

/// Several versions' lines as one version's: each reading as the first that did not skip it.
pub(super) fn merged(versions: impl IntoIterator<Item = Vec<Located>>) -> Vec<Located> {
    let merge = |mut all: Vec<Located>, next: Vec<Located>| {
        for (partner, one) in pair(&all, &next).into_iter().zip(next) {
            match partner {
                Some(index) if all[index].entry.is(&Outcome::Skipped) => all[index] = one,
                Some(_) => {}
                None => all.push(one),
            }
        }
        all
    };
    versions.into_iter().reduce(merge).unwrap_or_default()
}

/// Reports the snapshots of these sets and versions as removed.
fn remove(
    suite: &str,
    store: &Store,
    gone: impl Iterator<Item = (String, String)>,
    report: &mut Report,
    updates: &mut Updates,
) {
    for (set, version) in gone {
        let entries = load(store, &set, &version)
            .ok()
            .flatten()
            .map(|snapshot| located(suite, &set, snapshot))
            .unwrap_or_default();
        let known = report
            .results
            .iter()
            .position(|result| result.suite() == Some(suite) && result.version == version);
        let index = known.unwrap_or_else(|| {
            report.results.push(VersionReport::gone(Some(suite.to_owned()), &version));
            report.results.len() - 1
        });
        report.results[index].record(entries.iter().filter_map(|old| classify(Some(old), None)).collect());
        updates.entry(set.clone()).or_default().push(store.update(&set, &version, None));
    }
}

type Updates = BTreeMap<String, Vec<Update>>;

fn all_in(store: &Store) -> impl Iterator<Item = (String, String)> {
    store
        .sets
        .iter()
        .flat_map(|(set, versions)| versions.iter().map(|version| (set.clone(), version.clone())))
}

fn hand_over(suite: &str, updates: Updates, report: &mut Report) {
    report.updates.extend(updates.into_iter().map(|(set, updates)| SetUpdates {
        suite: suite.to_owned(),
        set,
        updates,
    }));
}

pub(super) fn judge_gone_suite(suite: &str, store: &Store, report: &mut Report) {
    let mut updates = Updates::new();
    remove(suite, store, all_in(store), report, &mut updates);
    hand_over(suite, updates, report);
}

impl Gate<'_> {
    fn suite(&self) -> &str {
        &self.subject.suite.name
    }

    pub fn judge(&self, report: &mut Report) {
        let subject = self.subject;
        let by_key: HashMap<&str, &Recorded> = self.recorded.iter().map(|set| (&*set.key, set)).collect();
        // Whether the run saw all there is of this set, so that what it did not see is gone.
        let speaks_for = |set: &str| {
            let holder = by_key
                .get(set)
                .or_else(|| by_key.get(set.rsplit_once('#')?.0).filter(|holder| holder.is_workbook));
            subject.condition.is_none()
                && holder.map_or(subject.has_all_sets, |holder| holder.is_covered && holder.is_sound)
        };
        let mut updates = Updates::new();
        for (index, version) in subject.versions.iter().enumerate().filter(|(_, version)| version.declared) {
            if report.results[index].not_run.is_some() || !subject.suite.snapshots {
                continue;
            }
            let gone =
                self.store.sets.keys().filter(|set| !by_key.contains_key(set.as_str())).collect::<Vec<_>>();
            let present = self
                .recorded
                .par_iter()
                .filter(|set| !set.is_workbook)
                .map(|set| (&*set.key, self.difference(index, &set.key, Some(set))));
            let differences: Vec<_> = present
                .chain(gone.par_iter().map(|set| (set.as_str(), self.difference(index, set, None))))
                .collect();
            let (mut old, mut new, mut predecessors, mut switched) =
                (Vec::new(), Vec::new(), BTreeSet::new(), false);
            let mut damaged = BTreeSet::new();
            for (set, difference) in differences {
                let is_covered = by_key.get(set).map_or(speaks_for(set), |set| set.is_covered);
                if is_covered {
                    report.problems.absorb(difference.problems);
                    predecessors.extend(difference.predecessors);
                    switched |= difference.switched;
                }
                damaged.extend(difference.is_damaged.then_some(set));
                old.extend(difference.old);
                new.extend(difference.new);
                let removal = (!by_key.contains_key(set) && is_covered && self.store.has(set, &version.name))
                    .then(|| (set.to_owned(), self.store.update(set, &version.name, None)));
                difference
                    .update
                    .or(removal)
                    .into_iter()
                    .for_each(|(set, update)| updates.entry(set).or_default().push(update));
            }
            if let Some(stand_ins) = self.stand_ins {
                let extra = stand_ins
                    .unaccepted(index, &old, self.store, &version.name, &|set| by_key.contains_key(set));
                let successor_of = stand_ins.predecessors(index).iter().filter(|_| !extra.is_empty());
                predecessors.extend(successor_of.cloned());
                old.extend(extra);
            }
            let mut changes = self.changes(index, &old, &new, &speaks_for, !predecessors.is_empty());
            changes.retain(|change| !damaged.contains(&*change.set));
            let result = &mut report.results[index];
            result.record(changes);
            result.switch = match (version.current, switched || !predecessors.is_empty()) {
                (_, false) => None,
                (true, _) if predecessors.is_empty() => Some(format!("{} is now current", version.name)),
                (true, _) => Some(format!(
                    "{} is now current, and is compared with {}, which was",
                    version.name,
                    listed(&predecessors, "and")
                )),
                (false, _) => Some(format!("{} is no longer current", version.name)),
            };
        }
        let is_declared = |name: &str| {
            subject.suite.snapshots && subject.suite.versions.iter().any(|version| version.name == name)
        };
        let is_not_run = |name: &str| {
            report.results.iter().any(|result| result.version == name && result.not_run.is_some())
        };
        let is_gone = |(set, version): &(String, String)| {
            let has_lost_its_set = is_not_run(version) && !by_key.contains_key(set.as_str());
            speaks_for(set) && (has_lost_its_set || (!is_declared(version) && subject.has_all_versions))
        };
        let gone: Vec<_> = all_in(self.store).filter(is_gone).collect();
        remove(self.suite(), self.store, gone.into_iter(), report, &mut updates);
        hand_over(self.suite(), updates, report);
    }

    fn changes(
        &self,
        version: usize,
        old: &[Located],
        new: &[Located],
        speaks_for: &dyn Fn(&str) -> bool,
        is_successor: bool,
    ) -> Vec<Change> {
        let partners = pair(old, new);
        let mut is_left = vec![true; old.len()];
        partners.iter().flatten().for_each(|index| is_left[*index] = false);
        let shares_readings =
            is_successor && self.subject.suite.versions.iter().filter(|version| version.current).count() > 1;
        let under_base =
            self.stand_ins.map(|stand_ins| stand_ins.under_base(version, new)).unwrap_or_default();
        let mut changes = Vec::new();
        for (index, (one, partner)) in
            new.iter().zip(partners).enumerate().filter(|(_, (one, _))| !one.entry.is(&Outcome::Uncovered))
        {
            // Among several current versions, what this one skips is another's to answer for.
            if shares_readings
                && one.entry.is(&Outcome::Skipped)
                && partner.is_some_and(|old_one| old[old_one].entry.content == one.entry.content)
            {
                continue;
            }
            changes.extend(match (partner, under_base.get(index).and_then(Option::as_ref)) {
                (Some(partner), _) => classify(Some(&old[partner]), Some(one)),
                (None, Some(before)) => classify(Some(before), Some(one))
                    .or_else(|| Some(Change { excused: true, ..classify(None, Some(one))? })),
                (None, None) => classify(None, Some(one)),
            });
        }
        let left = old.iter().zip(is_left).filter(|(one, is_left)| *is_left && speaks_for(&one.set));
        changes.extend(left.filter_map(|(one, _)| classify(Some(one), None)));
        changes
    }

    /// `recorded` is none for a set that is gone.
    fn difference(&self, index: usize, set: &str, recorded: Option<&Recorded>) -> Difference {
        let version = &self.subject.versions[index];
        let mut difference = Difference::default();
        let Some(stored) = difference.problems.keep(self.store.read(set, &version.name)) else {
            return Difference { is_damaged: true, ..difference };
        };
        let lines = recorded.map_or(&[][..], |recorded| recorded.texts(index));
        let is_partial = self.subject.condition.is_some();
        let wants_text = recorded.is_some_and(|recorded| recorded.is_covered)
            && !is_partial
            && (stored.is_some() || self.accepting);
        let mut text = wants_text
            .then(|| render(set, &version.name, version.current, lines.iter().map(String::as_str).collect()));
        if text.is_some() && text == stored && self.stand_ins.is_none() {
            return difference;
        }
        let own = match stored
            .as_deref()
            .map(|text| Snapshot::parse(text, &self.store.name(set, &version.name)))
            .transpose()
        {
            Ok(own) => own,
            Err(problem) => {
                // Writing it afresh is the mend, unless that would lose what this run cannot replace.
                let is_mended =
                    self.accepting && !is_partial && !stored.as_deref().is_some_and(Snapshot::is_newer);
                text = text.filter(|_| is_mended);
                difference.problems.keep(if is_mended { Ok(()) } else { Err(problem) });
                difference.is_damaged = true;
                None
            }
        };
        let was_current = own.as_ref().map(|own| own.current);
        difference.switched = was_current.is_some_and(|was_current| was_current != version.current);
        difference.new = recorded.map(|recorded| recorded.located(index)).unwrap_or_default();
        difference.old = own.map(|own| located(self.suite(), set, own)).unwrap_or_default();
        let predecessors =
            if version.current && was_current != Some(true) { self.predecessors(set) } else { Vec::new() };
        if is_partial && self.accepting && !difference.is_damaged {
            let is_current = was_current.unwrap_or(version.current && predecessors.is_empty());
            text = partial_lines(&difference.old, &difference.new)
                .map(|lines| render(set, &version.name, is_current, lines));
        }
        let is_due = recorded.is_some_and(|recorded| recorded.is_sound)
            && self.accepting
            && text != stored
            && (stored.is_some() || !lines.is_empty());
        difference.update = text
            .filter(|_| is_due)
            .map(|text| (set.to_owned(), self.store.update(set, &version.name, Some(text))));
        if !predecessors.is_empty() {
            let (names, entries): (Vec<_>, Vec<_>) = predecessors.into_iter().unzip();
            (difference.predecessors, difference.old) = (names, merged(entries));
        }
        difference
    }

    /// The versions that this set's snapshots call current and the config no longer does, with their lines.
    fn predecessors(&self, set: &str) -> Vec<(String, Vec<Located>)> {
        let is_current = |name: &str| {
            self.subject.suite.versions.iter().any(|version| version.current && version.name == name)
        };
        let others = self.store.sets.get(set).into_iter().flatten().filter(|name| !is_current(name));
        let was_current = |name: &String| {
            Some((name.clone(), load(self.store, set, name).ok()?.filter(|snapshot| snapshot.current)?))
        };
        others
            .filter_map(was_current)
            .map(|(name, snapshot)| (name, located(self.suite(), set, snapshot)))
            .collect()
    }
}

/// The covered readings as they are now, and the rest as they were; none if nothing is covered.
fn partial_lines<'a>(old: &'a [Located], new: &'a [Located]) -> Option<Vec<&'a str>> {
    let mut kept: Vec<Option<&str>> = old.iter().map(|one| Some(one.entry.text.as_str())).collect();
    for (one, partner) in new.iter().zip(pair(old, new)).filter(|(one, _)| !one.entry.is(&Outcome::Uncovered))
    {
        partner.into_iter().for_each(|index| kept[index] = None);
        kept.push(Some(&one.entry.text));
    }
    (kept.len() > old.len()).then(|| kept.into_iter().flatten().collect())
}
