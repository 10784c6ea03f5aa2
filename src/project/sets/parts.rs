//! The sets that are parts of one file: narrowing them down by the command line's flags, and keeping them apart.

use engine::base::problem::Problem;
use readings::{Facts, Set, is_same_sheet};

/// Applies the flags to the sets. Of a file's several sets, `--sheet` and `--range` keep those that they name. If they
/// name none, they take the place of the config's sheet or range.
pub(crate) fn with_flags(sets: &[Set], flags: &Facts) -> Vec<Set> {
    let is_on_sheet = |set: &&Set| {
        flags
            .sheet
            .as_ref()
            .zip(set.facts.sheet.as_ref())
            .is_none_or(|(flag, sheet)| is_same_sheet(flag, sheet))
    };
    let is_at_range = |set: &&Set| {
        flags.range.is_none_or(|range| set.facts.range.is_some_and(|other| other.corner() == range.corner()))
    };
    let mut flagged = Vec::new();
    for parts in sets.chunk_by(|a, b| a.path == b.path) {
        let mut kept: Vec<Set> = parts.iter().filter(is_on_sheet).cloned().collect();
        if kept.is_empty() {
            kept.push(Set {
                key: None,
                facts: Facts { range: None, ..parts[0].facts.clone() },
                ..parts[0].clone()
            });
        }
        for on_one_sheet in kept.chunk_by(|a, b| a.facts.sheet == b.facts.sheet) {
            let named: Vec<&Set> = on_one_sheet.iter().filter(is_at_range).collect();
            let chosen = if named.is_empty() { vec![&on_one_sheet[0]] } else { named };
            flagged.extend(chosen.into_iter().map(|set| set.clone().with_flags(flags)));
        }
    }
    flagged
}

pub(super) fn check_ranges_are_apart(parts: &[Set]) -> Result<(), Problem> {
    for set in parts {
        if let Some(range) = set.facts.range
            && let Some(other) = set.facts.other_ranges.iter().find(|other| other.overlaps(range))
        {
            let message = format!(
                "the config's ranges {range} and {other} overlap, so some readings would be graded twice"
            );
            return Err(Problem::new(message).in_file(&set.name).help("shorten or remove one of them"));
        }
    }
    Ok(())
}
