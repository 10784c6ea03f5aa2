//! The sets that are parts of one file: narrowing them down by the command line's flags, and keeping them apart.

use engine::base::names::caseless;
use engine::base::problem::Problem;
use readings::{Facts, Set};

/// Applies the flags to the sets. Of a file's several sets, `--sheet` and `--range` keep those that they name. If they
/// name none, the file is read once, as they say.
pub(crate) fn with_flags(sets: &[Set], flags: &Facts) -> Vec<Set> {
    let is_named = |set: &&Set| {
        let sheets = flags.sheet.as_ref().zip(set.facts.sheet.as_ref());
        sheets.is_none_or(|(flag, sheet)| caseless(flag) == caseless(sheet))
            && flags
                .range
                .is_none_or(|range| set.facts.range.is_some_and(|other| other.corner() == range.corner()))
    };
    let mut flagged = Vec::new();
    for parts in sets.chunk_by(|a, b| a.path == b.path) {
        if parts.iter().any(|set| is_named(&set)) {
            flagged.extend(parts.iter().filter(is_named).map(|set| set.clone().with_flags(flags)));
        } else {
            let mut set = Set { key: None, ..parts[0].clone() };
            set.facts.range = None;
            flagged.push(set.with_flags(flags));
        }
    }
    flagged
}

/// A range starts with its header, so two that start at one cell are the same table.
pub(super) fn check_ranges_differ(parts: &[Set]) -> Result<(), Problem> {
    for (index, set) in parts.iter().enumerate() {
        for earlier in parts[..index].iter().filter(|earlier| earlier.facts.sheet == set.facts.sheet) {
            if let Some((first, second)) = earlier.facts.range.zip(set.facts.range)
                && first.corner() == second.corner()
            {
                let message = format!(
                    "the config's ranges {first} and {second} start at the same cell, so its readings would be graded twice"
                );
                return Err(Problem::new(message).in_file(&set.name).help("remove one of them"));
            }
        }
    }
    Ok(())
}
