//! The rule: for each reading, what answers for it now is held against what answered for it then.

use super::change::Change;
use super::input::{Coverage, GateInput};
use super::kinds::ChangeKind;
use super::past::Past;
use super::ruling::{Ruling, Switch};
use super::unknowns::is_solved_from_other_readings;
use super::upgrade::excuse_later_tries;
use crate::snapshot::{Basis, Line, SetLines};
use std::collections::{BTreeMap, BTreeSet};

/// A ruling for each version that was judged. For a suite that is gone, one for each version of its past.
pub fn judge(input: &GateInput) -> BTreeMap<String, Ruling> {
    let today: BTreeMap<&str, Vec<Line>> =
        input.judged.iter().map(|version| (version.as_str(), input.today.lines(version))).collect();
    let any_lines = today.values().next().map_or(&[][..], Vec::as_slice);
    let at_base = input.base.iter().flat_map(|base| base.graded.versions().chain(base.regraded.versions()));
    let known: BTreeSet<&str> =
        today.keys().copied().chain(input.accepted.versions()).chain(at_base).collect();
    let past =
        |version| (version, Past::of(input, version, today.get(version).map_or(any_lines, Vec::as_slice)));
    let pasts = known.into_iter().map(past).collect();
    let both = ThenAndNow { input, today: &today, pasts };
    if input.judged.is_empty() {
        return both
            .pasts
            .iter()
            .map(|(version, past)| {
                ((*version).to_owned(), both.removals(version, &past.left_over, Ruling::default()))
            })
            .collect();
    }
    input.judged.iter().map(|version| (version.clone(), both.rule(version))).collect()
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

struct ThenAndNow<'a> {
    input: &'a GateInput,
    today: &'a BTreeMap<&'a str, Vec<Line>>,
    pasts: BTreeMap<&'a str, Past>,
}

impl ThenAndNow<'_> {
    fn own(&self, version: &str, reading: usize) -> Option<&Line> {
        self.pasts[version].answers[reading].as_ref()
    }

    /// The lines that answered for the reading then. The base speaks only where no snapshot does.
    fn answers_then(&self, reading: usize) -> Vec<&Line> {
        let mut lines: Vec<&Line> = self
            .pasts
            .values()
            .filter_map(|past| past.answers[reading].as_ref())
            .filter(|line| line.answers())
            .collect();
        let weightiest = lines.iter().map(|line| line.basis()).min();
        lines.retain(|line| Some(line.basis()) == weightiest);
        lines
    }

    /// Whether some current version answers for the reading that did not then.
    fn is_taken_over(&self, reading: usize) -> bool {
        self.today.iter().any(|(version, lines)| {
            lines[reading].answers() && !self.own(version, reading).is_some_and(Line::answers)
        })
    }

    /// Whether a hidden input lets another current version explain the reading better than this one.
    fn is_explained_elsewhere(&self, reading: usize, now: &Line) -> bool {
        let grade = |line: &Line| line.entry().grade();
        now.straddles_applies()
            && self
                .today
                .values()
                .map(|lines| &lines[reading])
                .any(|other| other.answers() && grade(other) < grade(now))
    }

    /// Whether a current version, which skips the reading, leaves it to another and so loses nothing.
    fn leaves_to_another(&self, version: &str, reading: usize) -> bool {
        match self.own(version, reading) {
            Some(own) if own.answers() => self.is_taken_over(reading),
            Some(own) if own.set_lines.is_current => false,
            _ => !self.answers_then(reading).is_empty(),
        }
    }

    /// Whether the version only lacks a line for a reading that the others answer for as they did.
    fn is_catching_up(&self, version: &str, reading: usize, now: &Line, then: &[&Line]) -> bool {
        let still_answers = |line: &&Line| {
            self.today
                .get(line.set_lines.version.as_str())
                .map_or(self.input.current.contains(&line.set_lines.version), |lines| {
                    lines[reading].answers()
                })
        };
        self.was_current(version, reading, now)
            && !self.own(version, reading).is_some_and(Line::is_skipped)
            && then.iter().all(still_answers)
    }

    /// A version is held against its own past. A current one that did not answer for the reading then
    /// is also held against those that did.
    fn against(&self, version: &str, reading: usize, now: &Line) -> Against<'_> {
        let own = self.own(version, reading);
        let against_itself = own.map_or(Against::Nothing, Against::Own);
        if !now.set_lines.is_current {
            return against_itself;
        }
        if now.is_skipped() && self.input.current.len() > 1 {
            return if self.leaves_to_another(version, reading) {
                Against::AnotherAnswers
            } else {
                against_itself
            };
        }
        if own.is_none() && self.is_explained_elsewhere(reading, now) {
            return Against::AnotherAnswers;
        }
        let mut then = self.answers_then(reading);
        let answered_itself = then.iter().any(|line| line.set_lines.version == version);
        if then.is_empty() || answered_itself || self.is_catching_up(version, reading, now, &then) {
            return against_itself;
        }
        then.extend(own.filter(|own| !own.is_skipped()));
        Against::Predecessors(then)
    }

    /// Whether the version was current already, as far as this reading's set knows.
    fn was_current(&self, version: &str, reading: usize, now: &Line) -> bool {
        match self.input.accepted.get(version, now.set()) {
            Some(snapshot) => snapshot.is_current,
            None => self.own(version, reading).is_some_and(|own| own.set_lines.is_current),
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
        let mut is_outdated = false;
        for (reading, now) in self.today[version].iter().enumerate().filter(|(_, now)| now.is_covered()) {
            let against = self.against(version, reading, now);
            changes.extend(self.change(version, reading, now, &against));
            if let Against::Own(old) = against {
                is_outdated |= old.basis() == Basis::Accepted && is_solved_from_other_readings(old, now);
            }
            if matches!(against, Against::Predecessors(_) | Against::AnotherAnswers)
                && !self.was_current(version, reading, now)
            {
                // The base's formula grades new readings even after a switch has been accepted.
                let then =
                    self.answers_then(reading).into_iter().filter(|line| line.basis() != Basis::BaseFormula);
                predecessors
                    .extend(then.map(|line| line.set_lines.version.as_str()).filter(|name| *name != version));
            }
        }
        let mut ruling = Ruling {
            switch: self.switch(version, predecessors),
            is_outdated,
            accepted_rejections: self.input.accepted_rejections.get(version).cloned().unwrap_or_default(),
            base_rejections: self.base_rejections(version),
            ..Ruling::default()
        };
        changes.retain(|change| !self.is_damaged(version, change.set()));
        excuse_later_tries(&mut changes, &self.input.predates_tries);
        ruling.record(changes);
        ruling.weigh_surprise();
        self.removals(version, &self.left_over(version), ruling)
    }

    /// Under what stood in the version's place on the base branch: itself, or a current one that it replaces.
    fn base_rejections(&self, version: &str) -> BTreeSet<String> {
        let regraded = self.input.base.iter().flat_map(|base| base.regraded.all());
        let was_current = |lines: &SetLines| lines.is_current && !self.input.current.contains(&lines.version);
        let own = regraded.filter(|lines| {
            if lines.version == version {
                lines.is_current || !self.input.current.contains(version)
            } else {
                was_current(lines)
            }
        });
        own.flat_map(|lines| &lines.rejected).cloned().collect()
    }

    fn is_damaged(&self, version: &str, set: &str) -> bool {
        self.input.damaged.iter().any(|damaged| damaged.0 == version && *damaged.1 == *set)
    }

    fn switch(&self, version: &str, predecessors: BTreeSet<&str>) -> Option<Switch> {
        let is_current = self.input.current.contains(version);
        let mut snapshots = self
            .input
            .accepted
            .under(version)
            .filter(|snapshot| self.input.coverage(&snapshot.set) != Coverage::Outside);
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
        if !self.input.current.contains(version) {
            return lines;
        }
        let is_replaced = |name: &str| !self.today.contains_key(name) && !self.input.current.contains(name);
        for (_, past) in self.pasts.iter().filter(|(name, _)| is_replaced(name)) {
            let known: BTreeSet<&str> = lines.iter().map(Line::set).collect();
            let is_inherited = |line: &&Line| line.set_lines.is_current && !known.contains(line.set());
            let inherited: Vec<Line> = past.left_over.iter().filter(is_inherited).cloned().collect();
            lines.extend(inherited);
        }
        lines
    }

    fn removals(&self, version: &str, left_over: &[Line], mut ruling: Ruling) -> Ruling {
        let is_gone = |line: &&Line| {
            self.input.coverage(line.set()) == Coverage::Whole && !self.is_damaged(version, line.set())
        };
        let gone: Vec<&Line> = left_over.iter().filter(is_gone).collect();
        for lines in gone.chunk_by(|a, b| a.set() == b.set()) {
            if !self.input.is_accept_pending && !self.would_rewrite(version, lines[0].set()) {
                ruling.beyond_accepting +=
                    lines.iter().filter(|line| line.basis() == Basis::BaseReading).count();
            }
        }
        ruling.record(gone.into_iter().map(Change::removed).collect());
        ruling
    }

    /// Whether `accept` would write a snapshot of the set, which then has the last word.
    fn would_rewrite(&self, version: &str, set: &str) -> bool {
        match (self.input.today.get(version, set), self.input.accepted.get(version, set)) {
            (Some(today), Some(accepted)) => !today.is_same_as(accepted),
            (Some(today), None) => !today.is_empty(),
            (None, _) => false,
        }
    }
}
