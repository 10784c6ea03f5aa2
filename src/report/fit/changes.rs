//! What the best candidate changes: in the formula's text, and in the grades.

use engine::base::wording::counted;
use project::check::{ListedReading, ListedValue};
use research::compare::Fate;
use research::fit::{Alteration, Fit, Hunk};

/// A change that is supported by no more readings than this may only be fitting their mistakes.
const FEW_READINGS: u64 = 2;
/// That many misses cost about this many bits. A change that gains more gets no warning, since one row of
/// `successes` may stand for many tries.
const FEW_BITS: f64 = 60.0;

/// A value that the best candidate fixes or breaks.
pub struct RegradedValue<'a> {
    pub reading: &'a ListedReading,
    pub old: &'a ListedValue,
    pub new: &'a ListedValue,
}

pub fn regraded_values(fit: &Fit, fate: Fate) -> Vec<RegradedValue<'_>> {
    let mut values = Vec::new();
    for (before, after) in &fit.grades.moved {
        for (old, new) in before.values.iter().zip(&after.values) {
            if Fate::of(old.grade, new.grade) == Some(fate) {
                values.push(RegradedValue { reading: after, old, new });
            }
        }
    }
    values
}

/// Warns of a change for which the readings give little evidence.
pub fn warning(Alteration { name, from, to, support }: &Alteration) -> Option<String> {
    let support = support.as_ref()?;
    if support.may_be_luck {
        return Some(format!(
            "Warning: the change of {name} to {to} may only be following luck in the readings, which also allow {from}."
        ));
    }
    if support.readings <= FEW_READINGS && support.bits.is_none_or(|bits| bits < FEW_BITS) {
        let readings = counted(support.readings.max(1), "reading");
        return Some(format!(
            "Warning: the change of {name} to {to} is supported by only {readings}. Check for a recording mistake before you trust it."
        ));
    }
    None
}

/// Each line after its mark: `-`, `+` or a space. Lines are paired by their position, since `fit` keeps the layout.
pub fn diff_lines(hunk: &Hunk) -> Vec<String> {
    let before: Vec<&str> = hunk.before.lines().collect();
    let after: Vec<&str> = hunk.after.lines().collect();
    let marked = |mark: char, line: &str| format!("{mark} {}", line.trim_end());
    let mut lines = Vec::new();
    // In a run of changed lines, the new ones wait here until all the old ones have been listed.
    let mut added = Vec::new();
    for index in 0..before.len().max(after.len()) {
        let old = before.get(index);
        let new = after.get(index);
        if old == new {
            lines.append(&mut added);
            lines.extend(old.map(|line| marked(' ', line)));
        } else {
            lines.extend(old.map(|line| marked('-', line)));
            added.extend(new.map(|line| marked('+', line)));
        }
    }
    lines.append(&mut added);
    lines
}
