//! Whether the unknowns of a reading allow what they did.

use crate::snapshot::{Detail, Line, are_same_bits};
use engine::grade::Allowance;

/// A side is none where the reading is in no group.
#[derive(Clone, Copy, Debug)]
pub struct UnknownsChange {
    pub old: Option<Allowance>,
    pub new: Option<Allowance>,
}

/// Whether the groups are the same, but have gained or lost readings. What they allow may then differ under one formula.
pub(super) fn is_solved_from_other_readings(old: &Line, new: &Line) -> bool {
    let both = old.allowance().zip(new.allowance());
    both.is_some_and(|(old, new)| old.groups_digest == new.groups_digest && old.readings != new.readings)
}

impl UnknownsChange {
    /// None where nothing changed, or the two lines cannot show it.
    pub(super) fn between(old: &Line, new: &Line) -> Option<Self> {
        let is_set_aside = |line: &Line| line.is_skipped() || line.is_disputed();
        if old.set_lines.detail < Detail::Full
            || is_set_aside(old)
            || is_set_aside(new)
            || is_solved_from_other_readings(old, new)
        {
            return None;
        }
        let change = Self { old: old.allowance(), new: new.allowance() };
        let [old_bits, new_bits] = change.bits();
        (change.has_other_values() || !are_same_bits(old_bits, new_bits)).then_some(change)
    }

    /// Whether the unknowns are now picked to suit this reading alone. They then claim no more than an `any` does.
    pub(super) fn serves_one_reading(&self) -> bool {
        self.new.is_some_and(|new| new.readings == 1 && new.bits > self.bits()[0])
    }

    pub fn has_other_values(&self) -> bool {
        let digest = |side: Option<Allowance>| side.map(|allowance| allowance.values_digest);
        digest(self.old) != digest(self.new)
    }

    /// The reading's share of the surprise, before and after.
    pub fn bits(&self) -> [f64; 2] {
        [self.old, self.new].map(|side| side.map_or(0.0, |allowance| allowance.bits))
    }
}
