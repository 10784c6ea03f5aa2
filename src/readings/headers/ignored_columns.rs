//! Warnings about columns that the suite does not read, but that were probably meant to be read.

use crate::rows::{RowReader, is_word_for_try, split_number};
use engine::base::names::{fold_name, trim};
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use engine::schema::Field;

/// Warns that the ignored column `typed` may have been meant for this slot. There is no warning where that would
/// change no grade.
pub(crate) fn misspelt_column_warning(reader: &RowReader, slot: usize, typed: &str) -> Option<Problem> {
    let name = reader.slot_name(slot);
    if reader.is_derived(slot) {
        if fold_name(typed) != fold_name(name) {
            return None;
        }
        let message = format!(
            "the column {} is ignored, because `{name}` is an unknown, which theorycheck works out from the readings",
            quoted(typed)
        );
        return Some(Problem::new(message).into_warning());
    }
    let consequence = match reader.schema.inputs.get(slot) {
        Some(Field { default: Some(default), lookup: None, .. }) => {
            format!("`{name}` is taken as {}", default.brief())
        }
        _ if reader.tally_slot() == Some(slot) => "each row counts as one reading".to_owned(),
        _ if reader.field(slot).is_some() || name == "disputed" => format!("`{name}` is taken as blank"),
        _ => return None,
    };
    let problem = Problem::new(format!("the column {} is ignored, so {consequence}", quoted(typed)));
    Some(problem.help(format!("did you mean `{name}`?")).into_warning())
}

/// Warns of an ignored column if its name looks like that of a try, as `damage 50` and `attempt 2` do.
pub(crate) fn unread_try_warning(reader: &RowReader, name: &str) -> Option<Problem> {
    let output = match reader.numbered_slot(name) {
        Some(numbered) if reader.output_slots().contains(&numbered.slot) => numbered.slot,
        None if split_number(name).is_some_and(|(stem, _)| is_word_for_try(stem)) => {
            reader.output_slots().start
        }
        _ => return None,
    };
    let message = format!("the column {} is ignored", quoted(trim(name)));
    Some(warning_on_naming_tries(message, reader.slot_name(output)))
}

/// A warning with the advice to name the columns as tries of this output.
pub(super) fn warning_on_naming_tries(message: String, output: &str) -> Problem {
    let help = format!(
        "if it holds another try with the same inputs, name the columns `{output} 1`, `{output} 2` and so on"
    );
    Problem::new(message).help(help).into_warning()
}
