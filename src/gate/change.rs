//! What became of one reading.

use super::kinds::ChangeKind;
use super::unknowns::UnknownsChange;
use crate::snapshot::{Basis, Detail, Entry, Line, Outcome};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Place;
use engine::grade::Grade;
use engine::odds::Claim;
use engine::schema::Cell;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug)]
enum Sides {
    New(Line),
    Old(Line),
    Both { old: Line, new: Line },
}

#[derive(Clone, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    pub grade: Grade,
    /// An added reading that the base's formula grades just the same, or a try that an older snapshot lacks.
    pub is_excused: bool,
    pub is_unread_try: bool,
    sides: Sides,
}

#[derive(Clone, Debug)]
pub struct ValueChange {
    pub name: String,
    pub observed: Cell,
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Input { name: String, old: Option<String>, new: Option<String> },
    Seen { name: String, old: Option<String>, new: Option<String> },
    Disputed,
    NoLongerDisputed,
}

impl Change {
    pub fn added(new: &Line) -> Self {
        Self {
            kind: ChangeKind::Added,
            grade: new.entry().grade(),
            is_excused: false,
            is_unread_try: false,
            sides: Sides::New(new.clone()),
        }
    }

    pub fn removed(old: &Line) -> Self {
        Self {
            kind: ChangeKind::Removed,
            grade: old.entry().grade(),
            is_excused: false,
            is_unread_try: false,
            sides: Sides::Old(old.clone()),
        }
    }

    pub(super) fn of_kind(kind: ChangeKind, old: &Line, new: &Line) -> Self {
        Self {
            kind,
            grade: new.entry().grade(),
            is_excused: false,
            is_unread_try: false,
            sides: Sides::Both { old: old.clone(), new: new.clone() },
        }
    }

    /// None where nothing changed.
    pub(super) fn between(old: &Line, new: &Line) -> Option<Self> {
        let kind = if is_edited(old, new) {
            Some(ChangeKind::Edited)
        } else if old.values() == new.values() {
            None
        } else {
            let values = value_changes(Some(old), Some(new));
            let mut kinds: Vec<_> = values.iter().filter_map(ValueChange::kind).collect();
            kinds.extend(UnknownsChange::between(old, new).map(|change| {
                let was_random = values.iter().any(ValueChange::drops_its_chances);
                if was_random && change.serves_one_reading() {
                    ChangeKind::Regressed
                } else {
                    ChangeKind::Shifted
                }
            }));
            [ChangeKind::Regressed, ChangeKind::Improved, ChangeKind::Shifted]
                .into_iter()
                .find(|kind| kinds.contains(kind))
        };
        let moved = (old.set() != new.set()).then_some(ChangeKind::Moved);
        Some(Self::of_kind(kind.or(moved)?, old, new))
    }

    fn old(&self) -> Option<&Line> {
        match &self.sides {
            Sides::Old(old) | Sides::Both { old, .. } => Some(old),
            Sides::New(_) => None,
        }
    }

    pub(super) fn new_line(&self) -> Option<&Line> {
        match &self.sides {
            Sides::New(new) | Sides::Both { new, .. } => Some(new),
            Sides::Old(_) => None,
        }
    }

    /// Today's line, or the old one of a reading that is gone.
    fn latest(&self) -> &Line {
        match &self.sides {
            Sides::New(line) | Sides::Old(line) | Sides::Both { new: line, .. } => line,
        }
    }

    pub fn set(&self) -> &str {
        self.latest().set()
    }

    /// Tells today's readings apart, even several tries of one row. None for a reading that is gone.
    pub(super) fn position(&self) -> Option<(&str, usize)> {
        self.new_line().map(|line| (line.set(), line.index()))
    }

    pub fn place(&self) -> Place {
        self.latest().place()
    }

    pub fn entry(&self) -> Entry {
        self.latest().entry()
    }

    /// Why the reading has no answer, if that was kept.
    pub fn cause(&self) -> Option<&NoAnswer> {
        self.latest().cause()
    }

    pub fn is_against_base(&self) -> bool {
        self.old().is_some_and(|old| old.basis() != Basis::Accepted)
    }

    /// The file that the reading was in, if that was another set.
    pub fn moved_from(&self) -> Option<&str> {
        self.old().filter(|old| old.set() != self.set()).map(|old| old.set_lines.place.file.as_str())
    }

    /// Whether it regressed, or was edited into a worse miss.
    pub(super) fn is_for_the_worse(&self) -> bool {
        match self.kind {
            ChangeKind::Edited => {
                self.grade.is_miss() && self.old().is_some_and(|old| old.entry().grade() < self.grade)
            }
            kind => kind == ChangeKind::Regressed,
        }
    }

    pub fn unknowns(&self) -> Option<UnknownsChange> {
        match &self.sides {
            Sides::Both { old, new } if self.kind != ChangeKind::Edited => UnknownsChange::between(old, new),
            _ => None,
        }
    }

    /// Those that changed; all of them for a reading that came or went, or of which only the unknowns changed.
    pub fn values(&self) -> Vec<ValueChange> {
        let mut values = value_changes(self.old(), self.new_line());
        if self.unknowns().is_some() && values.iter().all(|value| value.kind().is_none()) {
            return values;
        }
        values.retain(|value| match self.kind {
            ChangeKind::Added | ChangeKind::Removed | ChangeKind::Edited => value.old != value.new,
            _ => value.kind().is_some(),
        });
        values
    }

    /// How many bits more surprising an old reading has become. None for one that is new, gone or edited.
    pub(super) fn added_surprise(&self) -> Option<f64> {
        let Sides::Both { old, new } = &self.sides else { return None };
        if self.kind == ChangeKind::Edited || old.basis() == Basis::BaseFormula {
            return None;
        }
        let added = |value: ValueChange| {
            Some(value.new?.surprise(&value.observed)? - value.old?.surprise(&value.observed)?)
        };
        let of_values = new.times() as f64 * self.values().into_iter().filter_map(added).sum::<f64>();
        let [old_bits, new_bits] = self.unknowns().map_or([0.0; 2], |unknowns| unknowns.bits());
        Some(of_values + (new_bits - old_bits))
    }

    pub(super) fn has_draws_or_unknowns(&self) -> bool {
        self.old().into_iter().chain(self.new_line()).any(Line::has_draws_or_unknowns)
    }

    pub fn edits(&self) -> Vec<Edit> {
        let (Sides::Both { old, new }, ChangeKind::Edited) = (&self.sides, self.kind) else {
            return Vec::new();
        };
        let mut edits = Vec::new();
        if old.content() != new.content() || old.times() != new.times() || old.has_other_history(new) {
            let entries = [old.entry(), new.entry()];
            let inputs = entries.each_ref().map(|entry| entry.inputs.iter().cloned().collect());
            let seen = entries.each_ref().map(|entry| {
                entry.values.iter().map(|value| (value.name.clone(), value.observed.to_string())).collect()
            });
            edits.extend(differences(inputs).into_iter().map(|(name, old, new)| Edit::Input {
                name,
                old,
                new,
            }));
            edits.extend(differences(seen).into_iter().map(|(name, old, new)| Edit::Seen { name, old, new }));
        }
        match (old.is_disputed(), new.is_disputed()) {
            (false, true) => edits.push(Edit::Disputed),
            (true, false) => edits.push(Edit::NoLongerDisputed),
            _ => {}
        }
        edits
    }
}

fn is_edited(old: &Line, new: &Line) -> bool {
    // That is today's very row, however the base's config spells it.
    if old.basis() == Basis::BaseFormula {
        return false;
    }
    let is_written_alike = old.reading() == new.reading() && old.seen().eq(new.seen());
    old.is_disputed() != new.is_disputed()
        || (!is_written_alike
            && (old.times() != new.times() || old.content() != new.content() || old.has_other_history(new)))
}

fn differences([old, new]: [BTreeMap<String, String>; 2]) -> Vec<(String, Option<String>, Option<String>)> {
    let names: BTreeSet<&String> =
        old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect();
    names.into_iter().map(|name| (name.clone(), old.get(name).cloned(), new.get(name).cloned())).collect()
}

fn value_changes(old: Option<&Line>, new: Option<&Line>) -> Vec<ValueChange> {
    let detail = old.map_or(Detail::Full, |old| old.set_lines.detail);
    let [old, new] = [old, new].map(|side| side.map(|line| line.entry_cut_to(detail)));
    let outcome = |side: &Option<Entry>, name: &str| Some(side.as_ref()?.value(name)?.outcome.clone());
    let latest = new.as_ref().or(old.as_ref()).into_iter().flat_map(|entry| &entry.values);
    latest
        .map(|value| ValueChange {
            name: value.name.clone(),
            observed: value.observed.clone(),
            old: outcome(&old, &value.name),
            new: outcome(&new, &value.name),
        })
        .collect()
}

impl ValueChange {
    /// Whether the version says less than it did of how often the possible values come.
    pub fn withdraws_a_claim(&self) -> bool {
        let [old, new] = [&self.old, &self.new].map(|side| side.as_ref().and_then(Outcome::draws));
        old.zip(new).is_some_and(|(old, new)| new.claims_less_than(old))
    }

    /// Whether the value was drawn with chances, and is now not drawn at all.
    fn drops_its_chances(&self) -> bool {
        let [old, new] = [&self.old, &self.new].map(|side| side.as_ref().and_then(Outcome::draws));
        new.is_none() && old.is_some_and(|old| old.claim != Some(Claim::Nothing))
    }

    fn kind(&self) -> Option<ChangeKind> {
        if self.withdraws_a_claim() {
            return Some(ChangeKind::Regressed);
        }
        movement(&self.observed, self.old.as_ref()?, self.new.as_ref()?)
    }
}

fn movement(observed: &Cell, old: &Outcome, new: &Outcome) -> Option<ChangeKind> {
    Some(match (old.distance(observed), new.distance(observed)) {
        (Some(before), Some(after)) if after > before => ChangeKind::Regressed,
        (Some(before), Some(after)) if after < before => ChangeKind::Improved,
        (Some(_), Some(_)) => (old.predicted().map(Cell::code) != new.predicted().map(Cell::code)
            || old.draws() != new.draws())
        .then_some(ChangeKind::Shifted)?,
        _ if old == new => return None,
        // No longer skipped, and wrong: that must not pass for an improvement.
        (None, Some(_)) if *old == Outcome::Skipped && new.grade() == Grade::Failed => ChangeKind::Regressed,
        (None, Some(_)) => ChangeKind::Improved,
        (_, None) => ChangeKind::Regressed,
    })
}
