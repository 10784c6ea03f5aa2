//! What to say of the tables in a file that were not read.
//!
//! `reasons` are the errors that `read` gave. `noun` is what the file's format calls a grid: a sheet, or a table.

use super::selection::{ChosenTable, Needs};
use super::top::GridTop;
use crate::formats::what_is_there;
use crate::headers::across_slot;
use crate::rows::RowReader;
use crate::sets::{Set, TableName};
use engine::base::advice::advice;
use engine::base::names::{closest, fold_name};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::listed;

/// One shared column, such as `Level`, does not make a table of something else worth a warning.
const FEWEST_INPUTS_TO_LOOK_RELATED: usize = 2;

/// Whether a table that cannot be read may hold the suite's readings. It may if the user chose it, if it has an output
/// or a misspelling of one, or if it has every input.
pub(super) fn is_about_suite(set: &Set, top: &GridTop, reader: &RowReader) -> bool {
    if reader.across.is_some() {
        return set.facts.range.is_some() || top.known_name_count > 0;
    }
    let has_column = |slot: &usize| top.names.iter().any(|name| reader.slots_called(name).contains(slot));
    let needed: Vec<usize> =
        (0..reader.schema.inputs.len()).filter(|slot| reader.needs_column(*slot)).collect();
    let resembles_output = |name: &str| {
        closest(name, reader.schema.output_names()).is_some()
            || reader.schema.output_names().any(|output| is_short_for(name, output))
    };
    let is_like_output =
        |name: &String| reader.is_output(name) || (top.known_name_count > 0 && resembles_output(name));
    top.sideways_check.is_err()
        || top.names.iter().any(is_like_output)
        || (needed.len() >= FEWEST_INPUTS_TO_LOOK_RELATED && needed.iter().all(has_column))
}

/// Whether the name is the word with some letters left out, as `dmg` is of `damage`.
fn is_short_for(name: &str, word: &str) -> bool {
    let (name, word) = (fold_name(name), fold_name(word));
    let mut letters = word.chars();
    name.chars().count() > 2
        && name.chars().next() == word.chars().next()
        && name.chars().all(|letter| letters.any(|other| other == letter))
}

pub(super) fn unread_table_warning(set: &Set, table: &TableName, chosen: &[ChosenTable]) -> Problem {
    let message = format!(
        "the rows of {} are not read, because this looks like the header of another table: {}",
        table.range,
        table.headings()
    );
    let ranges = listed(chosen.iter().map(|chosen| chosen.range), "and");
    let help = format!(
        "if they are readings, correct or delete this row; if not, read just {ranges}, {}",
        advice("with --range or the set's `range`", "under “How the file is read”")
    );
    Problem::new(message).at(set.place().at(table.range.top)).help(help).into_warning()
}

/// For a file in which some other grid was read.
pub(crate) fn skipped_grid_warnings(noun: &str, reasons: Problems) -> Problems {
    let mut warnings = Problems::default();
    for mut reason in reasons.errors.listed {
        reason.0.message = format!("this {noun} is skipped, because {}", reason.0.message);
        warnings.push(reason.into_warning());
    }
    warnings
}

/// For a file in which no grid was read.
pub(crate) fn no_grid_errors(set: &Set, reader: &RowReader, noun: &str, reasons: Problems) -> Problems {
    if let Some(across) = &reader.across
        && let Err(problem) = across_slot(across, reader)
    {
        return problem.in_file(&set.name).into();
    }
    let mut errors = Problems::default();
    for mut reason in reasons.errors.listed {
        reason.0.message = format!("this {noun} cannot be read, because {}", reason.0.message);
        errors.push(reason);
    }
    if !errors.has_errors() || (set.facts.range.is_some() && reader.across.is_none()) {
        let needed = (0..reader.output_slots().end)
            .filter(|slot| reader.needs_column(*slot) || reader.output_slots().contains(slot));
        let names = listed(needed.map(|slot| format!("`{}`", reader.slot_name(slot))), "and");
        let message = match set.facts.range {
            Some(range) => format!("the range {range} does not hold a table with {names}"),
            None => format!("no {noun} in this file has the columns that the suite expects: {names}"),
        };
        errors.push(what_is_there(set, Problem::new(message)));
    }
    errors
}
