//! Reads the snapshots for the gate, and works out what `accept` would write.

use super::base::BaseSuite;
use super::record::{GradedSet, SetState};
use super::results::{Report, SetUpdates};
use super::store::{Store, Stored, Update};
use crate::gate::{self, Change, ChangeKind, Coverage, Docket};
use crate::plan::Subject;
use crate::snapshot::Ledger;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What `accept` would do, by set.
#[derive(Default)]
struct Updates(BTreeMap<String, Vec<Update>>);

impl Updates {
    fn add(&mut self, set: &str, update: Update) {
        self.0.entry(set.to_owned()).or_default().push(update);
    }

    /// Reports every line of a snapshot as removed, and has `accept` remove it.
    fn retire(&mut self, suite: &str, store: &Store, (set, version): (&str, &str), report: &mut Report) {
        let stored = store.load(set, version, None);
        let lines = stored.ledger().into_iter().flat_map(Ledger::lines);
        report.result_for(suite, version).ruling.record(lines.map(|line| Change::removed(&line)));
        self.add(set, store.update(set, version, None));
    }

    fn hand_over(self, suite: &str, report: &mut Report) {
        report.updates.extend(self.0.into_iter().map(|(set, updates)| SetUpdates {
            suite: suite.to_owned(),
            set,
            updates,
        }));
    }
}

/// Judges a suite that has snapshots or is on the base branch, and is no longer in the config.
pub(super) fn judge_gone_suite(suite: &str, store: &Store, base: Option<BaseSuite>, report: &mut Report) {
    if let Some(base) = base {
        let mut docket = Docket::default();
        docket.base = base.gather(&docket, None, &mut report.problems);
        for (version, ruling) in
            gate::judge(&docket).into_iter().filter(|(_, ruling)| !ruling.changed.is_empty())
        {
            report.result_for(suite, &version).ruling = ruling;
        }
    }
    let mut updates = Updates::default();
    for snapshot in store.all() {
        updates.retire(suite, store, snapshot, report);
    }
    updates.hand_over(suite, report);
}

/// One set, with its snapshots.
struct Case<'a> {
    key: &'a str,
    /// None for a set that is gone.
    graded: Option<&'a GradedSet>,
    stored: BTreeMap<&'a str, Stored>,
}

impl Case<'_> {
    fn today(&self, version: &str) -> Option<&Arc<Ledger>> {
        self.graded?.ledgers.iter().find(|ledger| ledger.version == version)
    }
}

pub(super) struct Guard<'a> {
    pub subject: &'a Subject,
    pub store: &'a Store,
    /// The versions that ran and are compared with something.
    pub judged: Vec<String>,
    pub sets: BTreeMap<Arc<str>, GradedSet>,
    pub base: Option<BaseSuite<'a>>,
    pub is_accepting: bool,
}

impl Guard<'_> {
    fn coverage(&self, set: &str) -> Coverage {
        let workbook = || self.sets.get(set.rsplit_once('#')?.0).filter(|holder| holder.is_workbook);
        let (is_narrowed, own) = (self.subject.condition.is_some(), self.sets.get(set));
        let coverage = match own.or_else(workbook) {
            Some(holder) => holder.coverage(),
            None if self.subject.has_all_sets => Coverage::Whole,
            None => Coverage::Outside,
        };
        match (coverage, own) {
            (Coverage::Whole, Some(_)) if is_narrowed => Coverage::Part,
            (Coverage::Whole, _) if !is_narrowed => Coverage::Whole,
            (_, None) => Coverage::Outside,
            (coverage, Some(_)) => coverage,
        }
    }

    /// None for a set that is just as its snapshots have it, which is most sets on most days.
    fn case<'a>(&'a self, key: &'a str) -> Option<Case<'a>> {
        let mut case = Case { key, graded: self.sets.get(key), stored: BTreeMap::new() };
        if !self.subject.suite.snapshots {
            return Some(case);
        }
        let is_graded = matches!(self.coverage(key), Coverage::Whole);
        for version in &self.judged {
            let like = if is_graded { case.today(version) } else { None };
            let stored = self.store.load(key, version, like.map(|like| &**like));
            case.stored.insert(version, stored);
        }
        if self.base.is_none() && case.stored.values().all(|stored| matches!(stored, Stored::Same(_))) {
            return None;
        }
        // Another version may have been current when it was accepted.
        for version in
            self.store.sets.get(key).into_iter().flatten().filter(|version| !self.judged.contains(version))
        {
            case.stored.insert(version, self.store.load(key, version, None));
        }
        Some(case)
    }

    /// Writing a damaged snapshot afresh is the mend, unless that would lose what this run cannot replace.
    fn mends_damage(&self) -> bool {
        self.is_accepting && self.subject.condition.is_none()
    }

    fn update(&self, case: &Case, version: &str, current: &BTreeSet<String>) -> Option<Update> {
        let stored = case.stored.get(version)?;
        let Some(today) = case.today(version) else {
            let is_gone = self.coverage(case.key) == Coverage::Whole && !matches!(stored, Stored::Absent);
            return is_gone.then(|| self.store.update(case.key, version, None));
        };
        if case.graded?.state != SetState::Sound {
            return None;
        }
        let lines = match stored {
            Stored::Same(_) | Stored::Unreadable(_) => return None,
            Stored::Absent if today.is_empty() => return None,
            Stored::Damaged(_) if !self.mends_damage() => return None,
            _ if self.subject.condition.is_none() => today.clone(),
            _ => {
                // A switch is accepted only for a whole set.
                let mut others = case.stored.values().filter_map(Stored::ledger);
                let has_predecessor =
                    others.any(|other| other.is_current && !current.contains(&other.version));
                let is_current =
                    stored.ledger().map_or(today.is_current && !has_predecessor, |own| own.is_current);
                let lines = Ledger { is_current, ..gate::partly_accepted(stored.ledger(), today)? };
                if stored.ledger().is_some_and(|own| own.is_same_as(&lines)) {
                    return None;
                }
                Arc::new(lines)
            }
        };
        Some(self.store.update(case.key, version, Some(lines)))
    }

    fn enter(&self, case: Case, docket: &mut Docket, report: &mut Report) {
        for ledger in case.graded.iter().flat_map(|set| &set.ledgers) {
            docket.today.insert(ledger.clone());
        }
        for (version, stored) in case.stored {
            let problem = match stored {
                Stored::Absent => continue,
                Stored::Same(ledger) | Stored::Other(ledger) => {
                    docket.accepted.insert(ledger);
                    continue;
                }
                Stored::Damaged(_) if self.mends_damage() => None,
                Stored::Damaged(problem) | Stored::Unreadable(problem) => Some(problem),
            };
            docket.damaged.insert((version.to_owned(), case.key.into()));
            if self.coverage(case.key) != Coverage::Outside
                && self.judged.iter().any(|judged| judged == version)
            {
                report.problems.extend(problem);
            }
        }
    }

    fn docket(&self, updates: &mut Updates, report: &mut Report) -> Docket {
        let current = self
            .subject
            .suite
            .versions
            .iter()
            .filter(|version| version.current)
            .map(|version| version.name.clone())
            .collect();
        let mut docket = Docket { judged: self.judged.clone(), current, ..Docket::default() };
        let present = self.sets.values().filter(|set| !set.is_workbook).map(|set| &*set.key);
        let keys: BTreeSet<&str> = present.chain(self.store.sets.keys().map(String::as_str)).collect();
        let cases: Vec<Case> = keys.par_iter().filter_map(|key| self.case(key)).collect();
        for case in cases {
            if self.is_accepting {
                for update in
                    self.judged.iter().filter_map(|version| self.update(&case, version, &docket.current))
                {
                    updates.add(case.key, update);
                }
            }
            self.enter(case, &mut docket, report);
        }
        docket.base =
            self.base.and_then(|base| base.gather(&docket, Some(self.subject), &mut report.problems));
        let at_base = docket.base.iter().flat_map(|base| base.graded.all()).map(|ledger| &*ledger.set);
        docket.coverage = keys
            .into_iter()
            .chain(at_base)
            .map(|key| (key.into(), self.coverage(key)))
            .filter(|(_, coverage)| *coverage != Coverage::Whole)
            .collect();
        docket
    }

    pub fn judge(&self, report: &mut Report) {
        let (suite, mut updates) = (&self.subject.suite, Updates::default());
        if !self.judged.is_empty() {
            for (version, mut ruling) in gate::judge(&self.docket(&mut updates, report)) {
                if !suite.snapshots {
                    // There is nothing to add them to, and their failures count as they are.
                    ruling.counts.added = 0;
                    ruling.changed.retain(|change| change.kind != ChangeKind::Added);
                }
                report.result_for(&suite.name, &version).ruling = ruling;
            }
        }
        for (set, version) in self.store.all().filter(|(set, _)| self.coverage(set) == Coverage::Whole) {
            let is_declared = suite.snapshots && suite.versions.iter().any(|own| own.name == version);
            let is_not_run =
                report.results.iter().any(|result| result.version == version && result.not_run.is_some());
            if (is_not_run && !self.sets.contains_key(set)) || (!is_declared && self.subject.has_all_versions)
            {
                updates.retire(&suite.name, self.store, (set, version), report);
            }
        }
        updates.hand_over(&suite.name, report);
    }
}
