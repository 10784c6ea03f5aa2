//! Puts a suite's lines and snapshots before the gate.

use super::base::BaseSuite;
use super::compared_set::ComparedSet;
use super::record::GradedSet;
use super::results::Report;
use super::store::{Store, Stored};
use super::updates::{Acceptance, Updates};
use gate::Seniority;

use crate::plan::Subject;
use gate::snapshot::SetLines;
use gate::{self, ChangeKind, Coverage, GateInput};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Judges a suite that has snapshots or is on the base branch, and is no longer in the config.
pub(super) fn judge_gone_suite(
    suite: &str,
    store: &Store,
    base: Option<BaseSuite>,
    is_accept_pending: bool,
    report: &mut Report,
) {
    if let Some(base) = base {
        let mut input = GateInput { is_accept_pending, ..GateInput::default() };
        input.base = base.gather(&input, None, &Seniority::default(), &mut report.problems);
        for (version, ruling) in
            gate::judge(&input).into_iter().filter(|(_, ruling)| !ruling.changed.is_empty())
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

pub(super) struct Guard<'a> {
    pub subject: &'a Subject,
    pub store: &'a Store,
    /// The versions that ran and are compared with something.
    pub judged: Vec<String>,
    pub sets: BTreeMap<Arc<str>, GradedSet>,
    pub base: Option<BaseSuite<'a>>,
    pub is_accepting: bool,
    /// Empty where no version has unknowns.
    pub seniority: Seniority,
}

impl Guard<'_> {
    fn coverage(&self, set: &str) -> Coverage {
        let is_narrowed = self.subject.condition.is_some();
        if let Some(own) = self.sets.get(set) {
            return if is_narrowed && own.coverage() == Coverage::Whole {
                Coverage::Part
            } else {
                own.coverage()
            };
        }
        // The set is not here. It is gone if the run would have found it: a sheet, in its workbook.
        let workbook =
            set.rsplit_once('#').and_then(|(file, _)| self.sets.get(file)).filter(|file| file.is_workbook);
        let is_gone =
            workbook.map_or(self.subject.has_all_sets, |workbook| workbook.coverage() == Coverage::Whole);
        if is_gone && !is_narrowed { Coverage::Whole } else { Coverage::Outside }
    }

    /// None for a set that is just as its snapshots have it, which is most sets on most days.
    fn compared<'a>(&'a self, key: &'a str) -> Option<ComparedSet<'a>> {
        let mut set = ComparedSet {
            key,
            coverage: self.coverage(key),
            graded: self.sets.get(key),
            stored: BTreeMap::new(),
        };
        if !self.subject.suite.snapshots {
            return Some(set);
        }

        for version in &self.judged {
            let like = if set.coverage == Coverage::Whole { set.today(version) } else { None };
            let stored = self.store.load(key, version, like.map(|like| &**like));
            set.add(version, stored);
        }
        if self.base.is_none() && set.stored.values().all(|stored| matches!(stored, Stored::Same(_))) {
            return None;
        }
        // Another version may have been current when it was accepted.
        for version in
            self.store.sets.get(key).into_iter().flatten().filter(|version| !self.judged.contains(version))
        {
            set.add(version, self.store.load(key, version, None));
        }
        Some(set)
    }

    fn enter(&self, set: ComparedSet, input: &mut GateInput, report: &mut Report) {
        for set_lines in set.graded.iter().flat_map(|set| &set.by_version) {
            input.today.insert(set_lines.clone());
        }
        for (version, stored) in set.stored {
            let problem = match stored {
                Stored::Absent => continue,
                Stored::Same(set_lines) | Stored::Other(set_lines) => {
                    input.accepted.insert(set_lines);
                    continue;
                }
                // Writing it afresh is the mend, unless that would lose what `--where` leaves out.
                Stored::Damaged(_) if self.is_accepting && self.subject.condition.is_none() => None,
                Stored::Damaged(problem) | Stored::Unreadable(problem) => Some(problem),
            };
            input.damaged.insert((version.to_owned(), set.key.into()));
            if set.coverage != Coverage::Outside && self.judged.iter().any(|judged| judged == version) {
                report.problems.extend(problem);
            }
        }
    }

    fn accepted_rejections(&self, compared: &[ComparedSet]) -> BTreeMap<String, BTreeSet<String>> {
        let keys: BTreeSet<&str> = compared.iter().map(|set| set.key).collect();
        let unchanged =
            self.sets.values().filter(|set| !keys.contains(&*set.key)).flat_map(|set| &set.by_version);
        let mut rejections: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for lines in
            compared.iter().flat_map(|set| set.stored.values().filter_map(Stored::set_lines)).chain(unchanged)
        {
            rejections.entry(lines.version.clone()).or_default().extend(lines.rejected.iter().cloned());
        }
        rejections
    }

    fn input(&self, updates: &mut Updates, report: &mut Report) -> GateInput {
        let current = self
            .subject
            .suite
            .versions
            .iter()
            .filter(|version| version.current)
            .map(|version| version.name.clone())
            .collect();
        let mut input = GateInput { judged: self.judged.clone(), current, ..GateInput::default() };
        let present = self.sets.values().filter(|set| !set.is_workbook).map(|set| &*set.key);
        let keys: BTreeSet<&str> = present.chain(self.store.sets.keys().map(String::as_str)).collect();
        let compared: Vec<ComparedSet> = keys.par_iter().filter_map(|key| self.compared(key)).collect();
        input.accepted_rejections = self.accepted_rejections(&compared);
        for set in compared {
            if self.is_accepting {
                let acceptance = Acceptance {
                    store: self.store,
                    current: &input.current,
                    versions: &self.judged,
                    is_partial: self.subject.condition.is_some(),
                    has_all_sets: self.subject.has_all_sets,
                };
                for version in &self.judged {
                    if let Some(Some(update)) = report.problems.keep(acceptance.update(&set, version)) {
                        updates.add(set.key, update);
                    }
                }
            }
            self.enter(set, &mut input, report);
        }
        input.base = self
            .base
            .and_then(|base| base.gather(&input, Some(self.subject), &self.seniority, &mut report.problems));
        if let Some(base) = &input.base {
            let known: BTreeSet<&str> = base.graded.all().map(|set_lines| &*set_lines.set).collect();
            let is_pending = |set_lines: &Arc<SetLines>| {
                !set_lines.is_empty()
                    && !known.contains(&*set_lines.set)
                    && !self.store.sets.contains_key(&*set_lines.set)
            };
            input.is_accept_pending = input.today.all().any(is_pending);
        }
        let at_base = input.base.iter().flat_map(|base| base.graded.all()).map(|set_lines| &*set_lines.set);
        input.coverage = keys
            .into_iter()
            .chain(at_base)
            .map(|key| (key.into(), self.coverage(key)))
            .filter(|(_, coverage)| *coverage != Coverage::Whole)
            .collect();

        input
    }

    pub fn judge(&self, report: &mut Report) {
        let (suite, mut updates) = (&self.subject.suite, Updates::default());
        if !self.judged.is_empty() {
            let input = self.input(&mut updates, report);
            let rulings = if suite.snapshots || self.base.is_some_and(|base| base.suite.snapshots) {
                gate::judge_suite(input)
            } else {
                gate::judge_without_snapshots(&input)
            };
            for (version, mut ruling) in rulings {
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
            // The gate never sees these snapshots, since no version of theirs was graded.
            let has_lost_its_set = is_not_run && !self.sets.contains_key(set);
            let has_lost_its_version = !is_declared && self.subject.has_all_versions;
            if has_lost_its_set || has_lost_its_version {
                updates.retire(&suite.name, self.store, (set, version), report);
            }
        }
        updates.hand_over(&suite.name, report);
    }
}
