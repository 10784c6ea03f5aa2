//! How the values allowed for a reading's unknowns changed.

use crate::snapshot::{Detail, Line, are_same_bits};
use engine::grade::Allowance;

/// What the unknowns allowed before and after. A side is `None` where the reading is in no group of unknowns.
#[derive(Clone, Copy, Debug)]
pub struct UnknownsChange {
    pub old: Option<Allowance>,
    pub new: Option<Allowance>,
}

/// Whether the reading's groups are the same, but have gained or lost readings. They may then allow other values even
/// though the formula has not changed.
pub(crate) fn is_solved_from_other_readings(old: &Line, new: &Line) -> bool {
    match (old.allowance(), new.allowance()) {
        (Some(old), Some(new)) => old.groups_digest == new.groups_digest && old.readings != new.readings,
        _ => false,
    }
}

impl UnknownsChange {
    /// Returns `None` if nothing changed, or if the two lines cannot be compared on their unknowns.
    pub(crate) fn between(old: &Line, new: &Line) -> Option<Self> {
        let is_ungraded = |line: &Line| line.is_skipped() || line.is_disputed();
        if old.set_lines.detail < Detail::Full
            || is_ungraded(old)
            || is_ungraded(new)
            || is_solved_from_other_readings(old, new)
        {
            return None;
        }
        let change = Self { old: old.allowance(), new: new.allowance() };
        let has_changed = change.has_other_values() || !are_same_bits(change.old_bits(), change.new_bits());
        has_changed.then_some(change)
    }

    /// Whether the unknowns are now picked to suit this reading alone. They then claim no more than an `any` does.
    pub(crate) fn is_fitted_to_one_reading(&self) -> bool {
        self.new.is_some_and(|new| new.readings == 1 && new.bits > self.old_bits())
    }

    pub fn has_other_values(&self) -> bool {
        self.old.map(|old| old.values_digest) != self.new.map(|new| new.values_digest)
    }

    pub(crate) fn old_bits(&self) -> f64 {
        self.old.map_or(0.0, |old| old.bits)
    }

    pub(crate) fn new_bits(&self) -> f64 {
        self.new.map_or(0.0, |new| new.bits)
    }

    /// The reading's share of the surprise that the unknowns add, before and after.
    pub fn bits(&self) -> [f64; 2] {
        [self.old_bits(), self.new_bits()]
    }
}
