//! The rule: for each reading, what answers for it now is held against what answered for it then.

use super::change::Change;
use super::docket::{Coverage, Docket};
use super::kinds::ChangeKind;
use super::past::Past;
use super::ruling::{Ruling, Switch};
use crate::snapshot::{Basis, Line};
use std::collections::{BTreeMap, BTreeSet};

/// A ruling for each version that was judged. For a suite that is gone, one for each that was current.
pub(crate) fn judge(docket: &Docket) -> BTreeMap<String, Ruling> {
    let today: BTreeMap<&str, Vec<Line>> =
        docket.judged.iter().map(|version| (version.as_str(), docket.today.lines(version))).collect();
    let any_lines = today.values().next().map_or(&[][..], Vec::as_slice);
    let at_base = docket.base.iter().flat_map(|base| base.graded.versions().chain(base.regraded.versions()));
    let known: BTreeSet<&str> =
        today.keys().copied().chain(docket.accepted.versions()).chain(at_base).collect();
    let past =
        |version| (version, Past::of(docket, version, today.get(version).map_or(any_lines, Vec::as_slice)));
    let pasts = known.into_iter().map(past).collect();
    let hearing = Hearing { docket, today: &today, pasts };
    if docket.judged.is_empty() {
        return hearing
            .pasts
            .iter()
            .map(|(version, past)| {
                ((*version).to_owned(), hearing.removals(version, &past.left_over, Ruling::default()))
            })
            .collect();
    }
    docket.judged.iter().map(|version| (version.clone(), hearing.rule(version))).collect()
}

/// What a version's line for a reading is held against.
enum Against<'a> {
    /// The reading is new to the version.
    Nothing,
    /// Another current version answers for the reading, and is the one to be held to account.
    AnotherAnswers,
    Own(&'a Line),
    /// The version takes over from these, which were current and answered for the reading.
    Predecessors(Vec<&'a Line>),
}

struct Hearing<'a> {
    docket: &'a Docket,
    today: &'a BTreeMap<&'a str, Vec<Line>>,
    pasts: BTreeMap<&'a str, Past>,
}

fn answered(line: &Line) -> bool {
    line.ledger.is_current && !line.is_skipped()
}

impl Hearing<'_> {
    fn own(&self, version: &str, reading: usize) -> Option<&Line> {
        self.pasts[version].answers[reading].as_ref()
    }

    /// The lines that answered for the reading then. The base speaks only where no snapshot does.
    fn answers_then(&self, reading: usize) -> Vec<&Line> {
        let mut lines: Vec<&Line> = self
            .pasts
            .values()
            .filter_map(|past| past.answers[reading].as_ref())
            .filter(|line| answered(line))
            .collect();
        let weightiest = lines.iter().map(|line| line.basis()).min();
        lines.retain(|line| Some(line.basis()) == weightiest);
        lines
    }

    /// Whether some current version answers for the reading that did not then.
    fn is_taken_over(&self, reading: usize) -> bool {
        self.today.iter().any(|(version, lines)| {
            answered(&lines[reading]) && !self.own(version, reading).is_some_and(answered)
        })
    }

    fn against(&self, version: &str, reading: usize, now: &Line) -> Against<'_> {
        let own = self.own(version, reading);
        let own_or_nothing = own.map_or(Against::Nothing, Against::Own);
        if !now.ledger.is_current {
            return own_or_nothing;
        }
        let mut then = self.answers_then(reading);
        let own_answer = own.filter(|own| answered(own));
        if now.is_skipped() && self.docket.current.len() > 1 {
            let is_newcomer = !own.is_some_and(|own| own.ledger.is_current);
            let is_anothers = if own_answer.is_some() {
                self.is_taken_over(reading)
            } else {
                is_newcomer && !then.is_empty()
            };
            return if is_anothers { Against::AnotherAnswers } else { own_or_nothing };
        }
        if then.is_empty() || then.iter().any(|line| line.ledger.version == version) {
            return own_or_nothing;
        }
        then.extend(own_answer);
        Against::Predecessors(then)
    }

    /// Whether the version was current already, as far as this reading's set knows.
    fn was_current(&self, version: &str, reading: usize, now: &Line) -> bool {
        match self.docket.accepted.get(version, now.set()) {
            Some(snapshot) => snapshot.is_current,
            None => self.own(version, reading).is_some_and(|own| own.ledger.is_current),
        }
    }

    fn change(&self, version: &str, reading: usize, now: &Line, against: &Against) -> Option<Change> {
        let olds = match against {
            Against::Nothing => return Some(Change::added(now)),
            Against::AnotherAnswers => return None,
            Against::Own(own) => std::slice::from_ref(own),
            Against::Predecessors(lines) => lines,
        };
        if let Some(worst) =
            olds.iter().filter_map(|old| Change::between(old, now)).min_by_key(|change| change.kind)
        {
            return Some(worst);
        }
        if olds[0].basis() == Basis::BaseFormula {
            let mut added = Change::added(now);
            added.is_excused = true;
            return Some(added);
        }
        // With no switch to show for it, a handover would leave the snapshots stale in silence.
        if matches!(against, Against::Predecessors(_)) && self.was_current(version, reading, now) {
            return Some(match self.own(version, reading) {
                Some(own) if own.is_skipped() => Change::of_kind(ChangeKind::Shifted, own, now),
                _ => Change::added(now),
            });
        }
        None
    }

    fn rule(&self, version: &str) -> Ruling {
        let (mut changes, mut predecessors) = (Vec::new(), BTreeSet::new());
        for (reading, now) in self.today[version].iter().enumerate().filter(|(_, now)| now.is_covered()) {
            let against = self.against(version, reading, now);
            changes.extend(self.change(version, reading, now, &against));
            if matches!(against, Against::Predecessors(_) | Against::AnotherAnswers)
                && !self.was_current(version, reading, now)
            {
                // The base's formula grades new readings even after a switch has been accepted.
                let then =
                    self.answers_then(reading).into_iter().filter(|line| line.basis() != Basis::BaseFormula);
                predecessors
                    .extend(then.map(|line| line.ledger.version.as_str()).filter(|name| *name != version));
            }
        }
        let mut ruling = Ruling { switch: self.switch(version, predecessors), ..Ruling::default() };
        ruling.record(changes.into_iter().filter(|change| !self.is_damaged(version, change.set())));
        self.removals(version, &self.left_over(version), ruling)
    }

    fn is_damaged(&self, version: &str, set: &str) -> bool {
        self.docket.damaged.iter().any(|damaged| damaged.0 == version && *damaged.1 == *set)
    }

    fn switch(&self, version: &str, predecessors: BTreeSet<&str>) -> Option<Switch> {
        let is_current = self.docket.current.contains(version);
        let mut snapshots = self
            .docket
            .accepted
            .under(version)
            .filter(|snapshot| self.docket.coverage(&snapshot.set) != Coverage::Outside);
        if predecessors.is_empty() && snapshots.all(|snapshot| snapshot.is_current == is_current) {
            None
        } else if is_current {
            Some(Switch::NowCurrent(predecessors.into_iter().map(String::from).collect()))
        } else {
            Some(Switch::NoLongerCurrent)
        }
    }

    /// A version's old lines that are gone. A current version also inherits those of one that it replaced
    /// and that is not judged itself, for each set where it has none of its own.
    fn left_over(&self, version: &str) -> Vec<Line> {
        let mut lines = self.pasts[version].left_over.clone();
        if !self.docket.current.contains(version) {
            return lines;
        }
        let is_replaced = |name: &str| !self.today.contains_key(name) && !self.docket.current.contains(name);
        for (_, past) in self.pasts.iter().filter(|(name, _)| is_replaced(name)) {
            let known: BTreeSet<&str> = lines.iter().map(Line::set).collect();
            let is_inherited = |line: &&Line| line.ledger.is_current && !known.contains(line.set());
            let inherited: Vec<Line> = past.left_over.iter().filter(is_inherited).cloned().collect();
            lines.extend(inherited);
        }
        lines
    }

    fn removals(&self, version: &str, left_over: &[Line], mut ruling: Ruling) -> Ruling {
        let is_gone = |line: &&Line| {
            self.docket.coverage(line.set()) == Coverage::Whole && !self.is_damaged(version, line.set())
        };
        let gone: Vec<&Line> = left_over.iter().filter(is_gone).collect();
        for lines in gone.chunk_by(|a, b| a.set() == b.set()) {
            if !self.would_rewrite(version, lines[0].set()) {
                ruling.beyond_accepting +=
                    lines.iter().filter(|line| line.basis() == Basis::BaseReading).count();
            }
        }
        ruling.record(gone.into_iter().map(Change::removed));
        ruling
    }

    /// Whether `accept` would write a snapshot of the set, which then has the last word.
    fn would_rewrite(&self, version: &str, set: &str) -> bool {
        match (self.docket.today.get(version, set), self.docket.accepted.get(version, set)) {
            (Some(today), Some(accepted)) => !today.is_same_as(accepted),
            (Some(today), None) => !today.is_empty(),
            (None, _) => false,
        }
    }
}
