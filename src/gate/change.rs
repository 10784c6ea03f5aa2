//! How one reading differs from its old line.

use crate::change_kind::ChangeKind;
use crate::edit::{Edit, edits_between, is_edited};
use crate::snapshot::{Line, Origin, ParsedLine};
use crate::unknowns_change::UnknownsChange;
use crate::value_change::{ValueChange, compare_values};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Place;
use engine::grade::Grade;

/// The lines that a change is between.
#[derive(Clone, Debug)]
enum Sides {
    OnlyNew(Line),
    OnlyOld(Line),
    Both { old: Line, new: Line },
}

impl Sides {
    /// Today's line, or the old line of a reading that was removed.
    fn latest(&self) -> &Line {
        match self {
            Self::OnlyNew(line) | Self::OnlyOld(line) | Self::Both { new: line, .. } => line,
        }
    }
}

/// One reading that differs from its old line under one version, or that has only an old or only a new line.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    /// Today's grade, or the old grade of a reading that was removed.
    pub grade: Grade,
    /// Whether this is an added reading that passes even if its grade is failed. Either the base's formula grades it
    /// the same way, or it is a try that an older snapshot could not hold.
    pub is_excused: bool,
    /// Whether it is excused for the second of those reasons.
    pub is_excused_later_try: bool,
    sides: Sides,
}

impl Change {
    fn new(kind: ChangeKind, sides: Sides) -> Self {
        Self { kind, grade: sides.latest().grade(), is_excused: false, is_excused_later_try: false, sides }
    }

    pub(crate) fn added(new: &Line) -> Self {
        Self::new(ChangeKind::Added, Sides::OnlyNew(new.clone()))
    }

    pub fn removed(old: &Line) -> Self {
        Self::new(ChangeKind::Removed, Sides::OnlyOld(old.clone()))
    }

    pub(crate) fn of_kind(kind: ChangeKind, old: &Line, new: &Line) -> Self {
        Self::new(kind, Sides::Both { old: old.clone(), new: new.clone() })
    }

    /// Compares two lines of the same reading. Returns `None` if nothing changed.
    pub(crate) fn between(old: &Line, new: &Line) -> Option<Self> {
        let kind = if is_edited(old, new) {
            ChangeKind::Edited
        } else if let Some(kind) = change_in_predictions(old, new) {
            kind
        } else if old.set() != new.set() {
            ChangeKind::Moved
        } else {
            return None;
        };
        Some(Self::of_kind(kind, old, new))
    }

    fn old_line(&self) -> Option<&Line> {
        match &self.sides {
            Sides::OnlyOld(old) | Sides::Both { old, .. } => Some(old),
            Sides::OnlyNew(_) => None,
        }
    }

    pub(crate) fn new_line(&self) -> Option<&Line> {
        match &self.sides {
            Sides::OnlyNew(new) | Sides::Both { new, .. } => Some(new),
            Sides::OnlyOld(_) => None,
        }
    }

    pub fn set(&self) -> &str {
        self.sides.latest().set()
    }

    /// The reading's set and its index there, which tell apart even the tries of one row. A removed reading has none.
    pub(crate) fn position(&self) -> Option<(&str, usize)> {
        self.new_line().map(|line| (line.set(), line.index()))
    }

    pub fn place(&self) -> Place {
        self.sides.latest().place()
    }

    /// The reading's id, inputs and values, from today's line if there is one.
    pub fn parsed_line(&self) -> ParsedLine {
        self.sides.latest().parse()
    }

    /// Why the version has no answer for the reading, if the run kept the cause.
    pub fn cause(&self) -> Option<&NoAnswer> {
        self.sides.latest().error_cause()
    }

    /// Whether the old line comes from the base branch, and not from a snapshot.
    pub fn is_against_base(&self) -> bool {
        self.old_line().is_some_and(|old| old.origin() != Origin::Snapshot)
    }

    /// The file that the reading used to be in, if that was another set.
    pub fn moved_from(&self) -> Option<&str> {
        self.old_line().filter(|old| old.set() != self.set()).map(|old| old.set_lines.place.file.as_str())
    }

    /// Whether the reading regressed, or was edited and is now a miss with a worse grade than before.
    pub(crate) fn is_for_the_worse(&self) -> bool {
        match self.kind {
            ChangeKind::Regressed => true,
            ChangeKind::Edited => {
                self.grade.is_miss() && self.old_line().is_some_and(|old| old.grade() < self.grade)
            }
            _ => false,
        }
    }

    /// How the values allowed for the reading's unknowns changed, if they did.
    pub fn unknowns(&self) -> Option<UnknownsChange> {
        match &self.sides {
            Sides::Both { old, new } if self.kind != ChangeKind::Edited => UnknownsChange::between(old, new),
            _ => None,
        }
    }

    /// The values that changed. If the reading was added or removed, or only its unknowns changed, that is all of them.
    pub fn values(&self) -> Vec<ValueChange> {
        let mut values = compare_values(self.old_line(), self.new_line());
        let only_unknowns_changed =
            self.unknowns().is_some() && values.iter().all(|value| value.kind().is_none());
        if !only_unknowns_changed {
            values.retain(|value| match self.kind {
                ChangeKind::Added | ChangeKind::Removed | ChangeKind::Edited => value.old != value.new,
                _ => value.kind().is_some(),
            });
        }
        values
    }

    /// How many bits more surprising an old reading has become. A new, removed or edited reading has no such figure.
    pub(crate) fn added_surprise(&self) -> Option<f64> {
        let Sides::Both { old, new } = &self.sides else { return None };
        if self.kind == ChangeKind::Edited || old.origin() == Origin::BaseFormula {
            return None;
        }
        let for_one_try: f64 = self.values().iter().filter_map(ValueChange::added_surprise).sum();
        let from_values = new.times() as f64 * for_one_try;
        let from_unknowns = self.unknowns().map_or(0.0, |unknowns| unknowns.new_bits() - unknowns.old_bits());
        Some(from_values + from_unknowns)
    }

    pub(crate) fn has_draws_or_unknowns(&self) -> bool {
        self.old_line().is_some_and(Line::has_draws_or_unknowns)
            || self.new_line().is_some_and(Line::has_draws_or_unknowns)
    }

    /// What was edited. This is empty for any other kind of change.
    pub fn edits(&self) -> Vec<Edit> {
        match &self.sides {
            Sides::Both { old, new } if self.kind == ChangeKind::Edited => edits_between(old, new),
            _ => Vec::new(),
        }
    }
}

/// Whether a reading that was not edited has regressed, improved or shifted.
fn change_in_predictions(old: &Line, new: &Line) -> Option<ChangeKind> {
    if old.values() == new.values() {
        return None;
    }
    let values = compare_values(Some(old), Some(new));
    let mut kinds: Vec<ChangeKind> = values.iter().filter_map(ValueChange::kind).collect();
    if let Some(unknowns) = UnknownsChange::between(old, new) {
        // An unknown that only this reading has can fit anything, so it claims less than the `random` that it replaces.
        let replaces_random =
            values.iter().any(ValueChange::is_no_longer_random) && unknowns.is_fitted_to_one_reading();
        kinds.push(if replaces_random { ChangeKind::Regressed } else { ChangeKind::Shifted });
    }
    [ChangeKind::Regressed, ChangeKind::Improved, ChangeKind::Shifted]
        .into_iter()
        .find(|kind| kinds.contains(kind))
}
